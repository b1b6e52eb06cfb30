"""Lines and rows of a text file, each with its line number."""

import csv
import gzip
import logging
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from kgstore.errors import InputError

MAX_LINE = 1_000_000  # characters
DELIMITERS = "\t|;,"  # rarest in ordinary text first
Row = tuple[int, list[str]]

csv.field_size_limit(MAX_LINE)
log = logging.getLogger(__name__)


def suffix(path: Path) -> str:
    """The file's format suffix, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as stream:
            for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise InputError(f"{path}, line {number}: longer than {MAX_LINE:,} characters.")
                if "\0" in line:
                    raise UnicodeError
                yield line
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((n, line.rstrip("\n")) for n, line in enumerate(lines(path), 1) if line.strip())


def delimiter_of(path: Path, delimiters: str = DELIMITERS) -> str | None:
    """The delimiter that most of the first lines hold, or None for a file of one column."""
    sample = [line for _, line in islice(filled_lines(path), 200)]

    def steadiness(delimiter: str) -> int:
        widths = Counter(len(next(csv.reader([line], delimiter=delimiter))) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {delimiter: steadiness(delimiter) for delimiter in delimiters}
    enough = max(0.8 * max(scores.values()), len(sample) / 3, 1)
    return next((delimiter for delimiter, score in scores.items() if score >= enough), None)


def rows(path: Path, delimiter: str | None) -> Iterator[Row]:
    """The rows that are not blank, with the space around each cell removed."""
    if delimiter is None:
        split: Iterator[Row] = ((n, [line]) for n, line in filled_lines(path))
    elif delimiter in ",;":
        split = _quoted_rows(path, delimiter)
    else:
        split = ((n, _split_line(line, delimiter)) for n, line in enumerate(lines(path), 1))
    for number, cells in split:
        stripped = list(map(str.strip, cells))
        if any(stripped):
            yield number, stripped


def _quoted_rows(path: Path, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines(path), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: broken quoting ({error}).") from None


def _split_line(line: str, delimiter: str) -> list[str]:
    """Dumps with tabs or pipes quote nothing (`"Weird Al" Yankovic`), and spreadsheets do."""
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=delimiter, strict=True))
        except csv.Error:
            pass
    return line.split(delimiter)


def table(path: Path, delimiter: str | None) -> list[Row]:
    """Rows of one width, without any title above them. A ragged row is refused."""
    found = list(rows(path, delimiter))
    if not found:
        raise InputError(f"{path} is empty.")
    widths = Counter(len(cells) for _, cells in found if len(cells) > 1)
    if not widths:
        return found
    width = widths.most_common(1)[0][0]
    titles = next((i for i, (_, cells) in enumerate(found) if sum(map(bool, cells)) > 1), 0)
    for number, cells in found[:titles]:
        log.warning("%s, line %d: skipped as a title: %.60s", path, number, "".join(cells))
    found = found[titles:]
    for number, cells in found:
        if len(cells) != width:
            raise InputError(
                f"{path}, line {number}: {len(cells)} fields where the other rows have {width}, "
                f"separated by {delimiter!r}. Mend the row, or quote a field that holds the separator."
            )
    while width > 1 and not any(cells[width - 1] for _, cells in found):
        width -= 1  # a separator at the end of every line
    return found if width == len(found[0][1]) else [(n, cells[:width]) for n, cells in found]


def column(header: Sequence[str], names: Sequence[str]) -> int | None:
    """The position of the first of `names` in the header, in any letter case."""
    folded = [cell.casefold() for cell in header]
    return next((folded.index(name.casefold()) for name in names if name.casefold() in folded), None)
