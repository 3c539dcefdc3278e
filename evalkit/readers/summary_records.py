"""Peers or models in a file of records."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.records import JsonNumber, read_records
from evalkit.readers.listing import Row, Side
from evalkit.readers.memory import check_text, topic_models

_HINT = "; --topic-field, --system-field and --text-field name other fields"
# A list of texts in a cell of a table, as JSON, Python or NumPy writes it.
_STRING = "|".join(rf"{quote}(?>(?:[^{quote}\\]|\\.)*){quote}" for quote in "'\"")
_LIST = re.compile(rf"\[\s*(?>(?:(?:{_STRING})[\s,]*+)+)\]")


@dataclass(frozen=True)
class Fields:
    """The names of the records' fields. None leaves the usual name."""

    topic: str | None = None
    system: str | None = None
    text: str | None = None
    both_sides: bool = False  # the same records hold the peers and the models, in two fields


def record_rows(path: str, owner: str, side: Side, fields: Fields) -> Iterator[Row]:
    """`owner` is the system or author of records that name none."""
    topic_field, text_field = fields.topic or "topic", fields.text or "text"
    required = [text_field]
    if fields.topic or not fields.both_sides:
        required.append(topic_field)
    if fields.system and side == "peers":
        required.append(fields.system)
    usual = ["system"] if side == "peers" else ["author", "system"]
    name_fields = [fields.system] if fields.system else usual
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
        if side == "models" and fields.both_sides:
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
    return topic_models(value if side == "models" else check_text(value, place), place)


def _id(record: dict[str, Any], field: str, place: str) -> str:
    value = record[field]
    if not (isinstance(value, str) and (name := value.strip())):
        raise InputError(f"{place}: {field} is {value!r}; give it a name or a number")
    return name
