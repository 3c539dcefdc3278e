"""JSON and JSON Lines as records."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, repeat
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.batches import BATCH, Batch, Records
from evalkit.formats.files import PathLike, suffix
from evalkit.formats.literals import JSON

LINE_SUFFIXES = (".jsonl", ".ndjson", ".jl")


def parse_json(text: str, path: PathLike, line: int | None = None) -> Any:
    """A whole file's text, or one `line` of it."""
    try:
        return JSON.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {line or error.lineno}, column {error.colno}"
        raise InputError(f"{path}, {place}: not valid JSON ({error.msg}); mend it") from error
    except KeyError as error:
        place = f"{path}, line {line}" if line else str(path)
        raise InputError(f"{place}: an object has the key {error} twice; keep one") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply: give flat records") from error


def json_records(path: PathLike, first: str, lines: Iterator[str]) -> Records:
    """`first` is the first of the `lines` that is not blank."""
    is_array = re.match(r'\[\s*(?!")', first)  # of records, whatever the suffix
    if _is_a_record(first, path) or (suffix(path) in LINE_SUFFIXES and not is_array):
        return Records(str(path), _line_batches(path, lines), "line")
    whole = parse_json("\n".join(lines), path)
    about: dict[str, Any] = {}
    if isinstance(whole, dict):
        about, whole = whole, _records_in(whole) or [whole]
    elif not isinstance(whole, list):
        raise InputError(f"{path} holds one value: give a list of records")
    numbers = range(1, len(whole) + 1)
    batches = [_batch(whole, numbers, f"{path}, record")] if whole else []
    return Records(str(path), iter(batches), "record", about=about)


def _is_a_record(line: str, path: PathLike) -> bool:
    try:
        opening = parse_json(line, path)
    except InputError:
        return False
    return isinstance(opening, dict) and not (
        _records_in(opening) if suffix(path) == ".json" else "rows" in opening
    )


def _records_in(whole: dict[str, Any]) -> list[Any] | None:
    """The records of an object that wraps them, or that has a key for each column, as in pandas."""
    for key in ("rows", "data"):
        if isinstance(rows := whole.get(key), list) and all(isinstance(r, dict) for r in rows):
            return rows
    match whole:
        case {"columns": [*names], "data": [*rows]} if all(  # pandas's `split`
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    columns = [list(c.values()) if isinstance(c, dict) else c for c in whole.values()]
    keys = {tuple(column) for column in whole.values() if isinstance(column, dict)}
    if {*map(type, columns)} == {list} and len({*map(len, columns)}) == 1 and len(keys) < 2:
        return [dict(zip(whole, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return None


def _line_batches(path: PathLike, lines: Iterable[str]) -> Iterator[Batch]:
    start = 1
    for some in batched(lines, BATCH, strict=False):
        numbers: Sequence[int] = range(start, start := start + len(some))
        try:  # one call takes half the time of a call for each line
            items = JSON.decode(f"[{','.join(some)}]")
        except ValueError, KeyError, RecursionError:
            items = []
        if len(items) != len(some):
            filled = {at: line for at, line in zip(numbers, some, strict=True) if line.strip()}
            numbers, items = list(filled), [parse_json(filled[at], path, at) for at in filled]
        if items:
            yield _batch(items, numbers, f"{path}, line")


def _batch(items: list[Any], numbers: Sequence[int], place: str) -> Batch:
    kinds = set(map(type, items))
    if kinds <= {str, list}:  # bare texts, or each topic's list of them
        return Batch(["text"], lambda name: items, numbers)
    if kinds != {dict}:
        odd = next(at for at, item in enumerate(items) if not isinstance(item, dict))
        raise InputError(f"{place} {numbers[odd]}: not an object; give one with named fields")
    names = list(dict.fromkeys(chain.from_iterable(items)))
    return Batch(names, lambda name: list(map(dict.get, items, repeat(name))), numbers, items)
