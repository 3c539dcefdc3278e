"""A listing: the peers, models or sources as they were given, before the sides are joined."""

import io
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, filterfalse
from typing import Literal
lazy import unicodedata

import numpy as np

from evalkit.arrays import Bools, Ints, owners, ranges
from evalkit.errors import InputError, counted
from evalkit.texts import Texts

Side = Literal["peers", "models", "sources"]
Row = tuple[str, str, str, str]  # system or author, topic, text, and the place that it came from


@dataclass(frozen=True)
class Column:
    """Lines, rows or a list's items, each the summary of the topic with its number."""

    name: str
    place: str
    length: int
    filled: int  # the length less any blank lines at the end, which an editor may have added
    # Its table's other columns, with the first cells of those that may name the topics.
    others: Mapping[str, set[str]] = field(default_factory=dict)
    ids: Mapping[str, Ints] = field(default_factory=dict)  # a hash of every cell of those


@dataclass(frozen=True)
class Listing:
    """A row for each text. `name` and `topic` index `names` and `topics`.

    It has `columns` if only their order ties the texts to topics, which are then 1, 2, ...
    """

    source: str
    layout: str
    names: Sequence[str]
    name: Ints
    topics: Sequence[str]
    topic: Ints
    texts: Texts
    place: Callable[[int], str]  # of a text, by its number in `texts`
    columns: Sequence[Column] = ()
    numbers: Ints | None = None  # of its rows in `texts`, if that holds other sides too

    @property
    def text(self) -> Ints:
        return np.arange(len(self.name)) if self.numbers is None else self.numbers

    def only(self, rows: Bools) -> Listing:
        return replace(self, name=self.name[rows], topic=self.topic[rows], numbers=self.text[rows])


class Numbering(dict[str, int]):
    """Numbers names from 0, in the order in which they first come."""

    def add(self, names: Sequence[str]) -> Ints:
        before = len(self)
        self.update(zip(dict.fromkeys(filterfalse(self.__contains__, names)), count(before)))
        if len(self) == before + len(names):
            return np.arange(before, len(self))
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))


def composed(name: str) -> str:
    """`café` is one name, whether its accent is part of the letter or, as on macOS, follows it."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def from_rows(source: str, layout: str, rows: Iterable[Row]) -> Listing:
    names: dict[str, int] = {}
    topics: dict[str, int] = {}
    name, topic = array("q"), array("q")
    places = io.StringIO()  # only a message needs one, and a million strings are heavy

    def texts() -> Iterator[str]:
        for owner, subject, text, place in rows:
            name.append(names.setdefault(composed(owner), len(names)))
            topic.append(topics.setdefault(composed(subject), len(topics)))
            places.write(place + "\0")
            yield text

    store = Texts.gather(texts())
    columns = list(names), np.asarray(name), list(topics), np.asarray(topic)
    return Listing(source, layout, *columns, store, lambda row: places.getvalue().split("\0")[row])


def merged(source: str, parts: Iterable[Listing]) -> Listing:
    rows = (
        (part.names[part.name[row]], part.topics[part.topic[row]], text, part.source)
        for part in parts
        for row, text in enumerate(part.texts.take(part.text))
    )
    return from_rows(source, "mixed", rows)


def from_columns(source: str, layout: str, columns: Sequence[Column], texts: Texts) -> Listing:
    topics = numbered_topics(common_length(columns, layout))
    lengths = np.array([column.length for column in columns])
    column, topic = owners(lengths), ranges(0, lengths)

    def place(row: int) -> str:
        return f"{columns[column[row]].place}, {_unit(layout)} {topic[row] + 1}"

    names = [column.name for column in columns]
    return Listing(source, layout, names, column, topics, topic, texts, place, columns)


def numbered_topics(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def _unit(layout: str) -> str:
    return {"lines": "line", "records": "row"}.get(layout, "item")


def unequal(columns: Sequence[Column], layout: str) -> str | None:
    """Names two columns that cannot be of the same topics, if there are any."""
    short = min(columns, key=lambda column: column.length)
    long = max(columns, key=lambda column: column.filled)
    if long.filled <= short.length:
        return None
    first, second = sorted([short, long], key=columns.index)
    length = counted(first.length, _unit(layout))
    return f"{first.place} has {length} but {second.place} has {second.length:,}"


def common_length(columns: Sequence[Column], layout: str) -> int:
    if problem := unequal(columns, layout):
        raise InputError(
            f"{problem}: each {_unit(layout)} is one topic's summary, so give both the same "
            "number, with a blank one for an empty summary"
        )
    return min(column.length for column in columns)
