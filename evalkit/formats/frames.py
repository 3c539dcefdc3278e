"""Tables that come in columns, as records: Parquet, and data frames or anything like them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from numbers import Number
from types import NoneType
from typing import Any

lazy import pandas as pd
lazy import pyarrow as pa
lazy from pyarrow import parquet

from evalkit.errors import InputError
from evalkit.formats.batches import BATCH, Batch, Records, header_names
from evalkit.formats.files import PathLike, reading
from evalkit.formats.literals import JsonNumber

_FRAME_BATCH = 16 * BATCH  # a slice of a frame is slow to make


def parquet_records(path: PathLike) -> Records:
    return Records(str(path), _parquet_batches(path))


def _parquet_batches(path: PathLike) -> Iterator[Batch]:
    try:
        # With a buffer, a large row group is read a piece at a time. A name is never a URL.
        with reading(path), pa.OSFile(str(path)) as raw:
            file = parquet.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
            names, start = header_names(file.schema_arrow.names, str(path)), 1
            for batch in file.iter_batches(BATCH, use_threads=False):
                columns = dict(zip(names, batch.columns, strict=True))
                rows = range(start, start := start + len(batch))
                yield _batch(columns, slice(None), rows)
    except pa.ArrowException as error:
        raise InputError(f"{path} cannot be read as Parquet ({error}): save it again") from error


def frame_records(frame: Any, name: str) -> Records:
    """From pandas, Polars, Arrow, a `Dataset`, `{name: cells}` or a list of records."""
    if isinstance(frame, list | tuple) and all(isinstance(row, Mapping) for row in frame):
        keys = dict.fromkeys(key for row in frame for key in row)
        frame = {key: [row.get(key) for row in frame] for key in keys}
    labels = getattr(frame, "column_names", getattr(frame, "columns", None))
    if isinstance(frame, Mapping) or (labels is None and hasattr(frame, "keys")):
        labels = frame.keys()
    if labels is None or not hasattr(frame, "__len__") or hasattr(frame, "to_frame"):
        raise InputError(f"{name} is a {type(frame).__name__}: give a path or a data frame")
    names = header_names(list(map(str, labels)), name)
    columns = {title: frame[label] for title, label in zip(names, labels, strict=True)}
    for level in getattr(getattr(frame, "index", None), "names", ()):
        if level is not None:
            columns.setdefault(str(level), frame.index.get_level_values(level))
    for title, column in columns.items():
        if isinstance(column, str | Mapping) or hasattr(column, "column_names"):
            raise InputError(f"{name}[{title!r}] is no column: give one table, such as one split")
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"the columns of {name} differ in length: give a cell for each row")
    rows = range(1, max(lengths, default=0) + 1)
    pieces = (slice(at, at + _FRAME_BATCH) for at in range(0, len(rows), _FRAME_BATCH))
    batches = (_batch(columns, at, rows[at]) for at in pieces)
    return Records(name, batches, about=getattr(frame, "attrs", {}))


def _batch(columns: Mapping[str, Any], piece: slice, rows: range) -> Batch:
    def cells(name: str, kept: type = NoneType) -> Sequence[Any]:
        found = _as_list(getattr(columns[name], "iloc", columns[name])[piece])
        kinds = set(map(type, found))
        if kinds == {int}:
            return list(map(JsonNumber, map(str, found)))
        return found if kinds <= {str, NoneType} or kinds == {kept} else list(map(plain, found))

    return Batch(list(columns), cells, rows, floats=partial(cells, kept=float))


def _as_list(cells: Any) -> Any:
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(cells, method):
            return getattr(cells, method)()
    return cells


def plain(value: Any) -> Any:
    """A value as JSON would give it. A whole number that became a float is whole again."""
    if value is None or type(value) in (str, bool):
        return value
    if isinstance(value, float):
        spelt = repr(float(value)).removesuffix(".0")
        return None if math.isnan(value) else JsonNumber(spelt)
    if (inner := _as_list(value)) is not value:
        return plain(inner)
    if isinstance(value, Number):
        return JsonNumber(value)
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return None if pd.isna(value) else value
