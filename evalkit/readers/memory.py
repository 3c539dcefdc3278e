"""Peers and models that are given as Python lists and dictionaries."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import chain, repeat
from numbers import Integral
from typing import Any

from evalkit.errors import InputError
from evalkit.formats.records import is_table
from evalkit.output import paths_in
from evalkit.readers.listing import Column, Listing, Row, Side, composed, from_columns, from_rows
from evalkit.readers.lookalikes import check_not_path, check_not_tokens
from evalkit.texts import Texts
lazy from evalkit.formats.literals import parsed

SOLE_SYSTEM = "system"
_LIST_STARTS = ("['", '["', "('", '("', "[np.str_(")  # as a list comes back from a CSV file


def check_text(text: object, place: str) -> str:
    if not isinstance(text, str):
        raise InputError(
            f"{place} is {reprlib.repr(text)}, not a text: give a string ('' for an empty summary)"
        )
    return text


def one_text(text: object, place: str) -> str:
    """A text that is given by itself, where the name of a file could be mistaken for one."""
    return check_not_path(check_text(text, place), place)


def index_labels(table: object, place: str, repeats: bool = False) -> list[str] | None:
    """The topics that a pandas index names. One that only counts the rows from 0 names none."""
    index: Any = getattr(table, "index", None)
    if not hasattr(index, "equals"):
        return None
    if not (index.is_unique or repeats):
        raise InputError(
            f"the index of {place} names its topics, and has {index[index.duplicated()][0]} "
            "twice: give each row a label of its own, as .reset_index(drop=True) does"
        )
    labels = index.tolist()
    if index.name is None and labels == list(range(len(labels))):
        return None
    return ["-".join(map(_label, each)) if type(each) is tuple else _label(each) for each in labels]


def _label(label: object) -> str:
    return composed(str(label).removesuffix(".0") if isinstance(label, float) else str(label))


def by_label(given: Mapping[Side, object]) -> Mapping[Side, object]:
    """Where a Series has labels, every Series as `{topic: ...}`, and every list in its order."""
    peers = given.get("peers")
    systems = peers if isinstance(peers, Mapping) else {}
    parts: dict[str, Any] = {f"peers[{system!r}]": texts for system, texts in systems.items()}
    parts |= {side: texts for side, texts in given.items() if side != "peers" or not systems}
    series = {
        p: index_labels(v, p)
        for p, v in parts.items()
        if hasattr(v, "to_frame") and hasattr(v, "index")
    }
    from_zero = any(isinstance(v, Mapping) and (0 in v or "0" in v) for v in parts.values())
    if not (any(series.values()) or (series and from_zero)):
        return given
    first = next(iter(series))
    labels = {p: found or list(map(str, range(len(parts[p])))) for p, found in series.items()}
    for place, texts in parts.items():
        if isinstance(texts, str | os.PathLike) and _holds_lines(texts):
            raise InputError(
                f"{first} is a Series with labels, and the lines of {texts} have none: give "
                ".tolist() to match them by position"
            )
        if isinstance(texts, str | os.PathLike | Mapping) or paths_in(texts):
            continue
        topics, items = labels.get(place, labels[first]), as_list(texts, place)
        if len(items) != len(topics):
            raise InputError(
                f"{first} has {len(topics):,} items but {place} has {len(items):,}: give both the "
                "same number, or make both Series, which are matched by their labels"
            )
        parts[place] = dict(zip(topics, items, strict=True))
    if systems:
        parts["peers"] = {system: parts[f"peers[{system!r}]"] for system in systems}
    elif isinstance(parts.get("peers"), Mapping):
        parts["peers"] = {SOLE_SYSTEM: parts["peers"]}
    return {side: parts[side] for side in given}


def _holds_lines(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(path) and not is_table(path)  # noqa: PTH113


def as_list(given: object, place: str) -> list[Any]:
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
    items = as_list(given, place)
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
    if hasattr(peers, "columns"):
        raise InputError("peers is a table: give it as data=, and the names of columns as peers=")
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
        (system, _id(topic, place), one_text(text, here := f"{place}[{topic!r}]"), here)
        for system, (place, given) in places.items()
        for topic, text in given.items()
    )
    return from_rows("peers", "memory", rows)


def _column(name: str, place: str, items: list[Any]) -> Column:
    if items and all(map(_names_a_file, items)):
        raise InputError(
            f"{place} holds names of files, such as {items[0]!r}, where a list holds texts: "
            "give their folder, or a list of pathlib.Path"
        )
    return Column(name, place, len(items), len(items))


def _names_a_file(text: object) -> bool:
    looks_so = isinstance(text, str) and ("." in text or os.sep in text)
    return looks_so and os.path.isfile(str(text))  # noqa: PTH113 (Path raises on a long text)


def _lists(systems: dict[str, tuple[str, object]]) -> Listing:
    lists = {system: text_list(given, place) for system, (place, given) in systems.items()}
    columns = [_column(system, systems[system][0], texts) for system, texts in lists.items()]
    return from_columns("peers", "memory", columns, Texts(list(chain(*lists.values()))))


def models_in_memory(models: object, side: str = "models") -> Listing:
    """A list or `{topic: ...}` of one text, several, or `{author: text}`. Sources are alike."""
    if isinstance(models, Mapping):
        topics = ((_id(topic, side), f"{side}[{topic!r}]", models[topic]) for topic in models)
        return from_rows(side, "memory", _model_rows(topics))
    items = as_list(models, side)
    columns = [_column("", side, items)]
    if _all_texts(items) and not any(map(str.startswith, items, repeat(_LIST_STARTS))):
        return from_columns(side, "memory", columns, Texts(items))
    topics = ((str(at + 1), f"{side}[{at}]", item) for at, item in enumerate(items))
    return replace(from_rows(side, "memory", _model_rows(topics)), columns=columns)


def _model_rows(topics: Iterable[tuple[str, str, object]]) -> Iterator[Row]:
    for topic, place, given in topics:
        for author, text in topic_models(given, place):
            yield author, topic, text, place


def topic_models(given: object, place: str) -> list[tuple[str, str]]:
    """The authors and texts in one text, several, or `{author: text}`."""
    if isinstance(given, str) and given.startswith(_LIST_STARTS):
        spelt = parsed(given)
        given = [text for text in spelt if text is not None] if isinstance(spelt, list) else given
    if isinstance(given, Mapping) and "text" in given:
        raise InputError(f"{place} is a record, where {{author: text}} is meant: give its text")
    if isinstance(given, Mapping):
        found = [(_id(key, place), one_text(given[key], f"{place}[{key!r}]")) for key in given]
    elif isinstance(given, str | bytes) or not isinstance(given, Iterable):
        found = [("", one_text(given, place))]
    else:
        check_not_tokens(texts := text_list(given, place), place)
        found = [("", check_not_path(text, place)) for text in texts]
    if not found:
        raise InputError(f"{place} holds no text: give at least one")
    return found
