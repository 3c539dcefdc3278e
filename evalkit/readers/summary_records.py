"""Peers, models or sources in a file of records."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.records import JsonNumber, read_records
from evalkit.readers.listing import Row, Side
from evalkit.readers.locations import Location
from evalkit.readers.memory import check_text, topic_models

_HINT = "; --topic-field, --system-field and --text-field name other fields"
# A list of texts in a cell of a table, as JSON, Python or NumPy writes it.
_STRING = "|".join(rf"{quote}(?>(?:[^{quote}\\]|\\.)*){quote}" for quote in "'\"")
_LIST = re.compile(rf"\[\s*(?>(?:(?:{_STRING})[\s,]*+)+)\]")


def record_rows(where: Location) -> Iterator[Row]:
    return chain.from_iterable(_file_rows(where, *file) for file in where.owners())


def _file_rows(where: Location, owner: str, path: str) -> Iterator[Row]:
    """`owner` is the system or author of records that name none."""
    side, fields = where.side, where.asked
    topic_field, text_field = fields.topic_field or "topic", fields.text_field or "text"
    required = [text_field]
    if fields.topic_field or not where.shared:
        required.append(topic_field)
    if fields.system_field and side == "peers":
        required.append(fields.system_field)
    usual = {"peers": ["system"], "models": ["author", "system"], "sources": ["document"]}[side]
    name_fields = [fields.system_field] if fields.system_field else usual
    optional = {topic_field, *name_fields}
    present, name_field = None, None
    repeated: set[tuple[str, int]] = set()
    records = read_records(path, required, optional, _HINT)
    for number, (at, record) in enumerate(records.rows, 1):
        place = f"{path}, {at}"
        if present is None:
            present = optional.intersection(record)
            name_field = next((field for field in name_fields if field in present), None)
        elif odd := present ^ optional.intersection(record):
            raise InputError(f"{place}: only some records have {min(odd)}; give it in all")
        topic = _id(record, topic_field, place) if topic_field in present else str(number)
        name = _id(record, name_field, place) if name_field else owner
        text = record[text_field]
        if records.delimiter and _LIST.fullmatch(text):
            text = _listed(text, place)
        if side != "peers" and where.shared:
            # Each system's record repeats the topic's models, which that system did not write.
            if (key := (topic, hash(str(text)))) in repeated:
                continue
            repeated.add(key)
            name = ""
        if type(text) is str:
            yield name, topic, text, place
        else:
            for author, model in _several(text, side, f"{place}: {text_field}"):
                yield author, topic, model, place


def _listed(cell: str, place: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes that only JSON has
            return [ast.literal_eval(string) for string in re.findall(_STRING, cell)]
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{place} holds a list that cannot be read: save it as JSON") from error


def _several(value: object, side: Side, place: str) -> list[tuple[str, str]]:
    """The authors and texts in a field that is not one text, which only models may have."""
    if JsonNumber in map(type, value if isinstance(value, list) else [value]):
        raise InputError(f"{place} holds a number, not a text; put it in quotes")
    return topic_models(value if side != "peers" else check_text(value, place), place)


def _id(record: dict[str, Any], field: str, place: str) -> str:
    value = record[field]
    if not (isinstance(value, str) and (name := value.strip())):
        raise InputError(f"{place}: {field} is {value!r}; give it a name or a number")
    return name
