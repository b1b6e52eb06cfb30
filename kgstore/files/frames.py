"""Parquet files, and pandas and Polars frames."""

from pathlib import Path
from typing import Any

import polars as pl

from kgstore.errors import InputError
from kgstore.files import streams
from kgstore.files.table import Column, Table, check_extent


def read_parquet(path: Path) -> Table:
    file = streams.whole(path)
    try:
        scan = pl.scan_parquet(file)
        check_extent(path, scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        return frame_table(scan.collect(), f"{path}, row")
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{path} is a damaged Parquet file: {str(error).splitlines()[0][:200]}") from None


def is_frame(source: object) -> bool:
    return isinstance(source, pl.DataFrame) or hasattr(source, "itertuples")


def frame_table(frame: Any, place: str = "Frame, row") -> Table:
    if isinstance(frame, pl.DataFrame):
        columns = list(map(_column, frame.get_columns()))
    else:  # pandas keeps whole numbers as floats where one is missing
        frame = frame.reset_index() if all(frame.index.names) else frame
        columns = [Column.of(str(name), cells.tolist()) for name, cells in frame.convert_dtypes().items()]
    return Table(place, pl.int_range(1, len(frame) + 1, dtype=pl.UInt32, eager=True), columns)


def _column(series: pl.Series) -> Column:
    """Ids are text or whole numbers, and there may be millions, so those make no Python objects."""
    whole = series.dtype.is_integer()
    if not whole and series.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return Column.of(series.name, series.to_list())
    return Column(series.name, series.cast(pl.String).fill_null(""), series if whole else None, literal=True)
