"""A table with a topic in each record: `topic`, `documents`, and maybe `query` and `models`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.batches import no_field
from evalkit.formats.literals import JsonNumber, parsed
from evalkit.formats.records import read_records
from evalkit.readers.documents import unwrap
from summarizers.corpus import Topic


def holds_topics(table: object, topic_field: str) -> bool:
    """Whether its records are whole topics. If not, each must be a document in the field `text`."""
    hint = "; give --sources to name the column of documents"
    records = read_records(table, optional=["documents", "text"], hint=hint)
    first = records.first
    if first.names and not (first.has("documents") or first.has("text")):
        raise no_field(records.name, ["documents", "text"], first.fields(), hint)
    return first.has("documents") and first.has(topic_field)


def read_topic_records(table: object, topic_field: str) -> Iterator[Topic]:
    records = read_records(table, [topic_field, "documents"], ["query", "models", "title", "type"])
    places: dict[str, str] = {}
    for line, record in records.rows:
        place = f"{records.name}, {line}"
        if not (isinstance(record[topic_field], str) and (name := record[topic_field].strip())):
            raise InputError(f'{place}: "{topic_field}" is not an id; give it one')
        if places.setdefault(name, line) != line:
            raise InputError(
                f"{records.name}: topic {name} is both {places[name]} and {line}; keep one"
            )
        if record.get("documents") is None:
            raise InputError(f"{place}: no field documents; give the topic its texts")
        query, title, kind = (
            _text(record.get(key) or "", key, place) for key in ("query", "title", "type")
        )
        yield Topic(
            name,
            query,
            tuple(_document(each, place) for each in _listed(parsed(record["documents"]))),
            title=title,
            question_type=kind.strip().lower(),
            models=_models(parsed(record.get("models")), place),
        )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Any, key: str, place: str) -> str:
    if isinstance(value, JsonNumber) or not isinstance(value, str):
        raise InputError(f'{place}: "{key}" holds {value!s:.40} where text belongs; give text')
    return value


def _document(value: Any, place: str) -> Document:
    fields = value if isinstance(value, dict) and "text" in value else {"text": value}
    paragraphs = unwrap(_text(fields["text"], "documents", place))
    return Document(paragraphs, str(fields.get("name") or ""), _date(fields.get("date"), place))


def _date(value: Any, place: str) -> datetime | None:
    if not value:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    raise InputError(f"{place}: cannot read the date {value!s:.40}; write it as 2024-03-31")


def _models(value: Any, place: str) -> Mapping[str, str]:
    pairs = value.items() if isinstance(value, dict) else enumerate(_listed(value), 1)
    return {str(author): text for author, text in pairs if _text(text, "models", place).strip()}
