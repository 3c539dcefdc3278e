"""The texts in one field of a record: a text, a list of them, a chat, or `{author: text}`."""

import re
import reprlib
from typing import Any

from evalkit.errors import InputError, some
from evalkit.formats.literals import JsonNumber, parsed
from evalkit.readers.listing import Side
from evalkit.readers.lookalikes import check_not_tokens, is_token, names_ids

# Keys that name a part of a record, and so no author.
_TEXT_KEY = re.compile(
    r"(?i)(\w+_)?(text|summary|content|message|output|response|answer|completion|prediction"
    r"|reference|target)s?"
)
_OTHER_KEY = re.compile(r"(?i)title|lang(uage)?|error|type|name|author|source|document|article")
_OBJECT = r"b['\"]|np\.str_\(|array\(\[|[A-Z]\w+\(\w+="  # as Python prints one
_CONTAINER = r"[\[{(]+(?:\S+, )?'(?:[^'\\]|\\.)*'(?:[,:]|\s+['.])"
_UNREADABLE = re.compile(rf"(?s)(?:[\[{{(]*(?:{_OBJECT})|{_CONTAINER}).*['\"\])}}]")
# How a string starts that may be more than a text.
ODD_START = re.compile(rf"[\[({{]|{_OBJECT}")
_ASSISTANT, _USER = {"assistant", "model", "gpt", "ai"}, {"user", "human"}
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking")


def texts_in(cell: Any, side: Side, place: str) -> list[tuple[str, str]]:
    """Each text after its author, who is mostly "". A peer is one text at most."""
    found = _texts(cell, side, place)
    if side == "peers" and len(found) > 1:
        raise InputError(
            f"{place} holds {len(found):,} texts, where a peer is one: join them, or choose one by "
            "adding .0 to the field's name"
        )
    return found


def _texts(cell: Any, side: Side, place: str) -> list[tuple[str, str]]:
    match value := parsed(cell):
        case None:
            return []
        case JsonNumber():
            raise InputError(f"{place} holds a number, not a text: check the field, or quote it")
        case str() if not _UNREADABLE.fullmatch(value):
            return [("", value)]
        case [*messages] if messages and all(map(_role, messages)):
            return _chat(messages, side, place)
        case [*parts] if any(map(_is_thought, parts)):
            return _texts(_spoken(parts), side, place)
        case list():
            found = [each for item in value for each in _texts(item, side, place)]
            check_not_tokens([text for _, text in found], place)
            return found
        case dict() if _role(value):
            return _chat([value], side, place)
        case dict():
            return _in_object(value, side, place)
    raise InputError(f"{place} is {reprlib.repr(value)}, not a text: give the text alone")


def _in_object(fields: dict[str, Any], side: Side, place: str) -> list[tuple[str, str]]:
    # Parquet gives every object the keys of all the others.
    fields = {key: value for key, value in fields.items() if value is not None}
    if "text" in fields or not fields:
        return _texts(fields.get("text"), side, place)
    if len(fields) == 1 and _TEXT_KEY.fullmatch(key := min(fields)):
        return _texts(fields[key], side, place)
    are_names = not any(_TEXT_KEY.match(k) or _OTHER_KEY.match(k) or names_ids(k) for k in fields)
    are_texts = {type(text) is str and (is_token(text), "") for text in fields.values()}
    if side != "peers" and are_names and len(are_texts) == 1 and False not in are_texts:
        return list(fields.items())
    raise InputError(
        f"{place} is a record with the keys {some(fields, 8)}: choose its text by adding one to "
        f"the field's name, as in .{next(filter(_TEXT_KEY.match, fields), min(fields))}"
    )


def _role(message: Any) -> str:
    if isinstance(message, dict) and ("role" in message or message.keys() >= {"from", "value"}):
        return str(message.get("role") or message.get("from")).lower()
    return ""


def _chat(messages: list[dict[str, Any]], side: Side, place: str) -> list[tuple[str, str]]:
    """A summary is the assistant's last message, and the sources are the user's messages."""
    role, roles = ("user", _USER) if side == "sources" else ("assistant", _ASSISTANT)
    if not (said := [message for message in messages if _role(message) in roles]):
        raise InputError(f"{place} is a chat with no message by the {role}: check the field")
    found = []
    for message in said if side == "sources" else said[-1:]:
        content = message.get("content", message.get("parts", message.get("value")))
        found += _texts(_spoken(content) if isinstance(content, list) else content, side, place)
    return found


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and bool(part.get("thought") or part.get("type") in _THOUGHTS)


def _spoken(content: list[Any]) -> str:
    """The parts of one message, of which thoughts and calls of tools are no text."""
    parts = [part if isinstance(part, dict) else {"text": part} for part in content]
    return "\n".join(str(p["text"]) for p in parts if p.get("text") and not _is_thought(p))
