"""A file as a stream of bytes or text, unpacked and decoded, within the limits on its size."""

import gzip
import io
import unicodedata
import zlib
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import webencodings

from kgstore.errors import InputError
from kgstore.files.options import NO_OPTIONS, FileOptions

MAX_LINE = 1_000_000  # characters
MAX_STREAMED = 20 * 10**9  # bytes, unpacked
MAX_WHOLE = 10**9  # bytes, of a format that must be held in memory to be parsed
MAX_EXPANSION = 200  # N-Quads, the most repetitive of real files, unpack to about 40 times their size
ANY_EXPANSION = 8 * 10**6  # bytes that may come from an archive however small
BLOCK = 2**16
GZIP = b"\x1f\x8b"


def suffix(path: Path) -> str:
    """The file's format suffix, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def tidy(text: str) -> str:
    """One spelling for texts that look the same: macOS splits accents, and the web has no-break spaces."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def check_size(path: Path, packed: int, unpacked: int, limit: int) -> None:
    if unpacked > limit:
        raise InputError(f"{path} holds more than {limit / 10**9:g} GB. Split it into several files.")
    if unpacked > max(ANY_EXPANSION, MAX_EXPANSION * packed):
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which is the limit. "
            "Check that it is the right file, and that its rows are not one row repeated."
        )


def blocks(path: Path, limit: int = MAX_STREAMED) -> Generator[bytes, None, None]:
    try:
        check_size(path, size := path.stat().st_size, size, limit)
        if not (path.is_file() or path.is_dir()):
            raise InputError(f"{path} is a pipe or a device, which can be read only once. Save it as a file.")
        with path.open("rb") as file:
            packed = file.peek(len(GZIP)).startswith(GZIP) or path.suffix.lower() == ".gz"
            stream = gzip.GzipFile(fileobj=file) if packed else file
            while block := stream.read(BLOCK):
                check_size(path, file.tell(), stream.tell(), limit)
                yield block
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def whole(path: Path) -> io.BytesIO:
    return io.BytesIO(b"".join(blocks(path, MAX_WHOLE)))


def texts(path: Path, options: FileOptions, limit: int = MAX_STREAMED) -> Generator[str, None, None]:
    """The text, a block at a time."""
    if not (encoding := webencodings.lookup(options.encoding)):
        raise InputError(f"Unknown encoding {options.encoding!r}. Try utf-8, cp1252 or shift_jis.")
    line = 1
    try:
        for text in webencodings.iter_decode(blocks(path, limit), encoding, errors="strict")[0]:
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                fix = options.remedy("Remove it, or save the file as UTF-8", "--encoding utf-16")
                raise InputError(f"{path}, line {line}: a NUL character, which text does not hold. {fix}")
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        fix = options.remedy("Save it as UTF-8", "its encoding, such as --encoding cp1252 for Excel's CSV")
        raise InputError(f"{path}, line {line}: not {error.encoding.upper()} text. {fix}") from None


def open_text(path: Path, options: FileOptions, *, newline: str | None = None) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(_Encoded(texts(path, options))), "utf-8", newline=newline)


def lines(path: Path, options: FileOptions, *, newline: str | None = None) -> Generator[str, None, None]:
    with open_text(path, options, newline=newline) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"{path}, line {number}: longer than {MAX_LINE:,} characters.")
            yield line


def filled_lines(path: Path, options: FileOptions = NO_OPTIONS) -> Iterator[tuple[int, str]]:
    return ((n, line.rstrip("\n")) for n, line in enumerate(lines(path, options), 1) if line.strip())


class _Encoded(io.RawIOBase):
    """Blocks of text as a file, so that `io` splits the lines and parsers can pull from it."""

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts, self._rest = filter(None, texts), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._texts, "").encode())
        size = min(len(rest), len(buffer))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
