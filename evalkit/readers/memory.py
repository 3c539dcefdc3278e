"""Peers and models that are given as Python lists and dictionaries."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import Any

from evalkit.errors import InputError, notify
from evalkit.readers.listing import Column, Listing, Row, from_columns, from_rows
from evalkit.texts import Texts

SOLE_SYSTEM = "system"

_MANY_WORDS = 5


def check_text(text: object, place: str) -> str:
    if not isinstance(text, str):
        raise InputError(
            f"{place} is {reprlib.repr(text)}, not a text: give a string ('' for an empty summary)"
        )
    return text


def _items(given: object, place: str) -> list[Any]:
    """An ordered collection as a list. A DataFrame would give its columns' names."""
    if (
        isinstance(given, str | bytes | Set | Mapping | os.PathLike)
        or not isinstance(given, Iterable)
        or hasattr(given, "columns")
    ):
        raise InputError(
            f"{place} is {reprlib.repr(given)}, a {type(given).__name__}: give a list of texts"
        )
    return given if isinstance(given, list) else list(given)


def _all_texts(items: list[Any]) -> bool:
    return all(issubclass(kind, str) for kind in set(map(type, items)))


def text_list(given: object, place: str) -> list[str]:
    items = _items(given, place)
    if not _all_texts(items):
        for at, item in enumerate(items):
            check_text(item, f"{place}[{at}]")
    return items


def _id(key: object, place: str) -> str:
    if not isinstance(key, str | Integral):
        raise InputError(
            f"{place} has the key {key!r}: name systems, topics and authors by strings"
        )
    return str(key)


def peers_in_memory(peers: object) -> Listing:
    """A list of texts, `{system: [texts]}` or `{system: {topic: text}}`."""
    if not isinstance(peers, Mapping):
        return _lists({SOLE_SYSTEM: ("peers", peers)})
    places = {_id(system, "peers"): (f"peers[{system!r}]", peers[system]) for system in peers}
    if len(places) < len(peers):
        raise InputError("peers names one system twice, as a number and as a string: keep one")
    for place, given in places.values():
        if isinstance(given, str | os.PathLike):
            raise InputError(
                f"{place} is one text or path: give peers as {{system: [texts]}}, as "
                "{system: {topic: text}}, or as a list of pathlib.Path"
            )
    by_topic = [isinstance(given, Mapping) for _, given in places.values()]
    if by_topic and not any(by_topic):
        return _lists(places)
    if not all(by_topic):
        raise InputError(
            "peers mixes forms: give every system a list, or every system a dictionary"
        )
    rows = (
        (system, _id(topic, place), check_text(text, here := f"{place}[{topic!r}]"), here)
        for system, (place, given) in places.items()
        for topic, text in given.items()
    )
    return from_rows("peers", "memory", rows)


def _column(name: str, place: str, given: object, items: list[Any]) -> Column:
    if items and all(map(_names_a_file, items)):
        raise InputError(
            f"{place} holds names of files, such as {items[0]!r}, where a list holds texts: "
            "give their folder, or a list of pathlib.Path"
        )
    index = getattr(given, "index", None)
    return Column(name, place, len(items), len(items), index if hasattr(index, "equals") else None)


def _names_a_file(text: object) -> bool:
    looks_so = isinstance(text, str) and ("." in text or os.sep in text)
    return looks_so and os.path.isfile(str(text))  # noqa: PTH113 (Path raises on a long text)


def _lists(systems: dict[str, tuple[str, object]]) -> Listing:
    lists = {system: text_list(given, place) for system, (place, given) in systems.items()}
    columns = [_column(system, *systems[system], texts) for system, texts in lists.items()]
    return from_columns("peers", "memory", columns, Texts(list(chain(*lists.values()))))


def models_in_memory(models: object, side: str = "models") -> Listing:
    """A list or `{topic: ...}` of one text, several, or `{author: text}`. Sources are alike."""
    if isinstance(models, Mapping):
        topics = ((_id(topic, side), f"{side}[{topic!r}]", models[topic]) for topic in models)
        return from_rows(side, "memory", _model_rows(topics))
    items = _items(models, side)
    columns = [_column("", side, models, items)]
    if _all_texts(items):
        return from_columns(side, "memory", columns, Texts(items))
    topics = ((str(at + 1), f"{side}[{at}]", item) for at, item in enumerate(items))
    return replace(from_rows(side, "memory", _model_rows(topics)), columns=columns)


def _model_rows(topics: Iterable[tuple[str, str, object]]) -> Iterator[Row]:
    for topic, place, given in topics:
        for author, text in topic_models(given, place):
            yield author, topic, text, place


def topic_models(given: object, place: str) -> list[tuple[str, str]]:
    """The authors and texts in one text, several, or `{author: text}`."""
    if isinstance(given, Mapping) and "text" in given:
        raise InputError(f"{place} is a record, where {{author: text}} is meant: give its text")
    if isinstance(given, Mapping):
        found = [(_id(key, place), check_text(given[key], f"{place}[{key!r}]")) for key in given]
    elif isinstance(given, str | bytes) or not isinstance(given, Iterable):
        found = [("", check_text(given, place))]
    else:
        found = [("", text) for text in text_list(given, place)]
    if len(found) >= _MANY_WORDS and all(text.isascii() and " " not in text for _, text in found):
        notify(
            "a topic's list of models holds single words: if they are one text's tokens, join them"
        )
    if not found:
        raise InputError(f"{place} holds no model: give at least one text")
    return found
