"""The sheets of an Excel or OpenDocument workbook."""

import logging
import re
import zipfile
import zlib
from contextlib import suppress
from functools import reduce
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.formats import unsupported
from kgstore.files.options import FileOptions
from kgstore.files.table import NOTE_CELLS, Row, Shape, Table, find_start, report_titles

MAX_CELLS = 100_000_000
_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')

log = logging.getLogger(__name__)


def read_workbook(path: Path, options: FileOptions, shape: Shape) -> list[Table]:
    """The sheet that is named, or else every visible one with a known header, or else the only table."""
    sheets = _sheets(path, options)
    starts = {
        name: find_start([list(map(str, c)) for _, c in rows[:50]], shape) for name, rows in sheets.items()
    }
    known = [name for name, (_, is_header) in starts.items() if is_header]
    wide = [name for name, rows in sheets.items() if len(rows[0][1]) > NOTE_CELLS and name not in known]
    chosen = known or wide or list(sheets)
    if (known and wide and shape.width) or (not known and len(chosen) > 1):
        fix = options.remedy("Give each table a header with known column names", "--sheet NAME")
        raise InputError(f"{path} has the sheets {', '.join(map(repr, sheets))}. Which is meant? {fix}")
    tables = []
    for name, rows in sheets.items():
        if name in chosen:
            place, start = f"{path}, sheet {name}, row", starts[name][0]
            report_titles(place, rows[:start])
            tables.append(Table.of_rows(place, rows[start:], literal=False))
        else:
            log.warning("%s: skipped the sheet %r, which has no known header.", path, name)
    return tables


def _sheets(path: Path, options: FileOptions) -> dict[str, list[Row]]:
    file = streams.whole(path)
    try:
        if zipfile.is_zipfile(file):
            _check_archive(path, zipfile.ZipFile(file), len(file.getbuffer()))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if options.sheet is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        elif not (names := [s.name for s in sheets if s.name.casefold() == options.sheet.casefold()]):
            raise InputError(f"{path} has no sheet {options.sheet!r}. It has {', '.join(book.sheet_names)}.")
        found = {
            name: rows
            for name in names
            if (rows := _rows(book.get_sheet_by_name(name, load_merged_cells=True)))
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError):
        raise InputError(
            f"{unsupported(path)} If it is a workbook, it is damaged or has a password."
        ) from None
    if not found:
        raise InputError(f"{path} is empty.")
    return found


def _check_archive(path: Path, archive: zipfile.ZipFile, size: int) -> None:
    """A sheet is held as a full rectangle, so one stray cell in its far corner would fill the memory."""
    streams.check_size(path, size, sum(member.file_size for member in archive.infolist()), streams.MAX_WHOLE)
    for name in archive.namelist():
        with archive.open(name) as member:
            corner = _CORNER.search(member.read(streams.BLOCK))
        if corner:
            letters, row = corner[1].decode(), int(corner[2])
            if row * reduce(lambda n, letter: 26 * n + ord(letter) - ord("A") + 1, letters, 0) > MAX_CELLS:
                raise InputError(
                    f"{path} has a sheet that reaches {letters}{row}, which is over {MAX_CELLS:,} cells. "
                    "Delete the rows and columns beyond the table."
                )


def _rows(sheet: CalamineSheet) -> list[Row]:
    """A cell that is merged down several rows holds for each of them."""
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (first, column), (last, _) in sheet.merged_cell_ranges:
            if first >= top and 0 <= column - left < sheet.width:
                for cells in rows[first - top + 1 : last - top + 1]:
                    cells[column - left] = rows[first - top][column - left]
    return [(n, cells) for n, cells in enumerate(rows, top + 1) if any(str(cell).strip() for cell in cells)]
