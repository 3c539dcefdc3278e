"""A listing: the peers or the models as they were given, before the two sides are joined."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalkit.arrays import Ints, owners, ranges
from evalkit.errors import InputError, counted
from evalkit.texts import Texts

Side = Literal["peers", "models"]
Row = tuple[str, str, str, str]  # system or author, topic, text, and the place that it came from


@dataclass(frozen=True)
class Listing:
    """A row for each text. `name` and `topic` index `names` and `topics`."""

    source: str
    layout: str
    names: Sequence[str]
    name: Ints
    topics: Sequence[str]
    topic: Ints
    texts: Texts
    place: Callable[[int], str]
    by_position: bool = (
        False  # the topics are 1, 2, ...: only the order ties them to the other side
    )


def from_rows(source: str, layout: str, rows: Iterable[Row]) -> Listing:
    names: dict[str, int] = {}
    topics: dict[str, int] = {}
    name, topic, places = array("q"), array("q"), []

    def texts() -> Iterator[str]:
        for owner, subject, text, place in rows:
            name.append(names.setdefault(owner, len(names)))
            topic.append(topics.setdefault(subject, len(topics)))
            places.append(place)
            yield text

    store = Texts.gather(texts())
    columns = list(names), np.asarray(name), list(topics), np.asarray(topic)
    return Listing(source, layout, *columns, store, places.__getitem__)


def from_columns(
    source: str, layout: str, columns: Sequence[tuple[str, str, int]], texts: Texts
) -> Listing:
    """Texts that are matched by position. A column is its name, its place and its length."""
    check_same_length([(place, length) for _, place, length in columns], layout)
    lengths = np.array([length for _, _, length in columns])
    names = [name for name, _, _ in columns]
    column, topic = owners(lengths), ranges(0, lengths)
    distinct = list(dict.fromkeys(names))
    name = np.array([distinct.index(name) for name in names])[column]

    def place(row: int) -> str:
        return f"{columns[column[row]][1]}, {_unit(layout)} {topic[row] + 1}"

    topics = numbered_topics(int(lengths[0]))
    return Listing(source, layout, distinct, name, topics, topic, texts, place, by_position=True)


def numbered_topics(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def _unit(layout: str) -> str:
    return "line" if layout == "lines" else "item"


def check_same_length(columns: Sequence[tuple[str, int]], layout: str) -> None:
    (first, expected), unit = columns[0], _unit(layout)
    for other, length in columns:
        if length != expected:
            raise InputError(
                f"{first} has {counted(expected, unit)} but {other} has {length:,}: each {unit} is "
                f"one topic's summary, so give both the same number (a blank one counts)"
            )
