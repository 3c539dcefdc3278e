"""Texts in records: a side in files of its own, or every side in the columns of one table."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

from evalkit.arrays import Ints
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.batches import Batch, Records, find_column
from evalkit.formats.literals import OPENINGS
from evalkit.formats.records import read_records
from evalkit.names import listed
from evalkit.readers.cell_texts import texts_in
from evalkit.readers.listing import Column, Listing, Numbering, Side, composed
from evalkit.readers.locations import Asked, Location
from evalkit.readers.memory import index_labels
from evalkit.texts import Texts

_HINT = "; --topic-field, --system-field and --text-field name other fields"


@dataclass(frozen=True)
class _Field:
    """A field of texts. They are by the `owner`, or by whom the field `named_by` says, or both."""

    side: Side
    name: str
    owner: str
    named_by: str | None = None
    repeats: bool = False  # whether each system's record gives its topic's texts again


@dataclass(frozen=True)
class _Table:
    records: Records
    fields: Sequence[_Field]
    topic_field: str | None
    labels: Sequence[str] | None = None  # without a field for the topics; else they are 1, 2, ...


def record_listing(where: Location) -> Listing:
    """One side, with a text in each record. An empty text is an empty summary."""
    side, asked = where.side, where.asked
    text, topic = asked.text_field or "text", asked.topic_field or "topic"
    usual = {"peers": ["system"], "models": ["author", "system"], "sources": []}[side]
    # Where the records are the peers' too, their systems did not write the models.
    repeats = where.shared and side != "peers"
    names = [] if repeats else [asked.system_field] if asked.system_field and usual else usual
    required = [text, asked.topic_field, asked.system_field if side == "peers" else None]

    def table(owner: str, path: str) -> _Table:
        records = read_records(path, [*filter(None, required)], [topic, *names], _HINT)
        named_by = next(filter(records.first.has, names), None)
        field = _Field(side, text, "" if named_by else owner, named_by, repeats)
        return _Table(records, [field], topic if records.first.has(topic) else None)

    gathered = _Gathering(str(where), skips_empty=False)
    return gathered.read(table(*file) for file in where.owners())[side]


def table_sides(
    data: object, given: Mapping[Side, object], asked: Mapping[Side, Asked]
) -> dict[Side, list[object]]:
    """For each side, the listing of its columns in a table, and whatever else it was given as."""
    names = {side: _column_names(texts) for side, texts in given.items()}
    every = list(chain(*names.values()))
    said = next((asked[side] for side in names if names[side]), Asked())
    topic, system = said.topic_field or "topic", said.system_field or "system"
    required = [name for name in every if not os.path.exists(name)]  # noqa: PTH110
    required += filter(None, [said.topic_field, said.system_field])
    records = read_records(data, required, [*every, topic, system])
    has = records.first.has
    if not records.first.names:
        raise InputError(f"{records.name} has no rows: give a table with texts")
    columns = {side: list(filter(has, names[side])) for side in names}
    if not any(columns.values()):
        raise InputError(
            f"name the columns of {records.name} in --peers, and in --models or --sources: "
            f"choose from {some(records.first.fields(), 40)}"
        )
    _check_distinct(columns, records)
    # Elsewhere a column named `system` is more likely a prompt.
    is_long = said.system_field or (
        len(columns.get("peers", ())) < 2 and has(topic) and has(system)
    )
    fields = [
        _Field(side, name, name if len(found) > 1 else "", repeats=bool(is_long))
        if side != "peers"
        else _Field(side, name, name * (len(found) > 1 or not is_long), system if is_long else None)
        for side, found in columns.items()
        for name in found
    ]
    labels = None if has(topic) else index_labels(data, records.name, bool(is_long))
    gathered = _Gathering(records.name, skips_empty=True)
    read = gathered.read([_Table(records, fields, topic if has(topic) else None, labels)])
    _report_empty(read, gathered.empty, records.name)
    sides: dict[Side, list[object]] = {side: [read[side]] if side in read else [] for side in given}
    for side, texts in given.items():
        if paths := [Path(name) for name in names[side] if not has(name)]:
            sides[side].append(paths)
        elif not names[side]:
            sides[side].append(texts)
    return sides


def _column_names(given: object) -> list[str]:
    """A string is a comma-separated list. What is not made of strings names no column."""
    if isinstance(given, str):
        return listed(given)
    is_list = isinstance(given, Iterable) and not isinstance(given, Mapping)
    items = list(given) if is_list else [given]  # type: ignore[call-overload]
    return listed(map(str, items)) if all(isinstance(item, str | int) for item in items) else []


def _check_distinct(columns: Mapping[Side, list[str]], records: Records) -> None:
    peers = [find_column(name, records.first.names) for name in columns.get("peers", ())]
    for side, names in columns.items():
        for name in names:
            if peers.count(find_column(name, records.first.names)) > (side == "peers"):
                raise same_field(records.name, name, side)


def same_field(table: str, name: str, side: str) -> InputError:
    return InputError(
        f"the field {name} of {table} is given both as peers and as {side}, so each text would "
        "be scored against itself: name a field for each"
    )


def _report_empty(read: dict[Side, Listing], empty: Counter[str], table: str) -> None:
    """Count the empty cells aloud, and drop the peers that have nothing to be scored against."""
    if empty := +empty:
        counts = some([f"{count:,} in {name}" for name, count in empty.items()], 20)
        notify(f"{table} has {counted(empty.total(), 'empty cell')}, left out as missing: {counts}")
    for side in ("models", "sources") if "peers" in read else ():
        if side in read and len(read[side].topic):
            peers = read["peers"]
            kept = np.bincount(read[side].topic, minlength=len(peers.topics))[peers.topic] > 0
            if lost := [peers.topics[at] for at in np.unique(peers.topic[~kept]).tolist()]:
                notify(f"left out for lack of {side}: {counted(len(lost), 'topic')}, {some(lost)}")
                read["peers"] = peers.only(kept)


class _Gathering:
    """Passes once over some tables, and puts the texts of all their sides in one store."""

    def __init__(self, source: str, skips_empty: bool) -> None:
        self.source, self.skips_empty = source, skips_empty
        self.empty: Counter[str] = Counter()
        self._topics = Numbering()
        self._names: dict[Side, Numbering] = defaultdict(Numbering)
        self._rows: dict[Side, list[Ints]] = {}  # name, topic, text, table and line, by text
        self._tables: list[Records] = []
        self._columns: list[Column] = []
        self._seen: set[int] = set()
        self._stored = 0

    def read(self, tables: Iterable[_Table]) -> dict[Side, Listing]:
        store = Texts.gather(chain.from_iterable(chain.from_iterable(map(self._texts, tables))))
        topics = list(self._topics)
        columns = self._columns if len(self._columns) == len(self._tables) else []
        return {side: self._listing(side, topics, store, columns) for side in self._rows}

    def _listing(
        self, side: Side, topics: list[str], store: Texts, columns: list[Column]
    ) -> Listing:
        name, topic, text, table, number = np.hstack(self._rows[side])
        tables = [f"{records.name}, {records.unit}" for records in self._tables]

        def place(stored: int) -> str:
            row = text.searchsorted(stored)
            return f"{tables[table[row]]} {number[row]}"

        names = list(self._names[side])
        return Listing(
            self.source, "records", names, name, topics, topic, store, place, columns, text
        )

    def _texts(self, table: _Table) -> Iterator[Sequence[str]]:
        records, count, filled = table.records, 0, 0
        self._tables.append(records)
        for field in table.fields:
            self._rows.setdefault(field.side, [np.zeros((5, 0), np.int64)])
        used: set[_Field] = set()
        for batch in records.batches:
            start, count = count, count + len(batch.numbers)
            if table.topic_field:
                names = _ids(records, batch, table.topic_field)
            else:
                names = list(map(str, (table.labels or range(1, count + 1))[start:count]))
            topics = self._topics.add(names)
            for field in table.fields:
                rows, owners, texts = self._cells(records, batch, field, topics)
                found = np.empty((5, len(texts)), np.int64)
                found[0], found[1] = self._names[field.side].add(owners), topics[rows]
                found[2] = np.arange(self._stored, self._stored + len(texts))
                found[3], found[4] = len(self._tables) - 1, np.asarray(batch.numbers)[rows]
                self._rows[field.side].append(found)
                self._stored += len(texts)
                last = next((at for at in reversed(range(len(texts))) if texts[at].strip()), None)
                if last is not None:
                    used.add(field)
                    filled = max(filled, start + int(rows[last]) + 1)
                yield texts
        for field in set(table.fields) - used if self.skips_empty else ():
            raise InputError(f"{records.name} has no text in {field.name}: leave that field out")
        if not (table.topic_field or table.labels):
            read = {field.name for field in table.fields}
            others = [name for name in records.first.names if name not in read]
            others *= not any(field.repeats for field in table.fields)  # one file has one order
            self._columns.append(Column("", records.name, count, filled, others))

    def _cells(
        self, records: Records, batch: Batch, field: _Field, topics: Ints
    ) -> tuple[Ints, list[str], Sequence[str]]:
        """The row, owner and text of each text in a field. One owner stands for all."""
        cells, rows = batch.field(field.name), np.arange(len(topics))
        owners = _ids(records, batch, field.named_by) if field.named_by else [field.owner]
        if field.named_by and field.owner:
            owners = [f"{name}-{field.owner}" for name in owners]
        if field.repeats:
            keys = (hash((t, field, str(c))) for t, c in zip(topics.tolist(), cells, strict=True))
            fresh = [key not in self._seen and not self._seen.add(key) for key in keys]  # type: ignore[func-returns-value]
            cells, rows = list(compress(cells, fresh)), rows[fresh]
        if _are_plain(cells):
            return rows, owners, cells
        kept, names, texts = [], [], []
        for row, cell in zip(rows.tolist(), cells, strict=True):
            if type(cell) is str and cell[:1] not in OPENINGS:
                found = [("", cell)]
            else:
                place = f"{records.name}, {records.unit} {batch.numbers[row]}: {field.name}"
                if cell is None and not self.skips_empty:
                    raise InputError(f"{place} is None, not a text: give '' for an empty summary")
                found = texts_in(cell, field.side, place) or [("", "")]
            if self.skips_empty:
                found = [each for each in found if each[1].strip()]
                self.empty[field.name] += not found
            owner = owners[row if field.named_by else 0]
            for author, text in found:
                kept.append(row)
                names.append(author or (owner if len(found) == 1 else ""))
                texts.append(text)
        return np.array(kept, np.int64), names, texts


def _are_plain(cells: Sequence[Any]) -> bool:
    """Whether each is a text as it stands, which spares a look at each."""
    if set(map(type, cells)) != {str}:
        return False
    firsts = {cell[:1] for cell in cells}
    return firsts.isdisjoint(OPENINGS) and "" not in firsts and not any(map(str.isspace, cells))


def _ids(records: Records, batch: Batch, field: str) -> list[str]:
    cells = batch.field(field)
    if not set(map(type, cells)) <= {str}:
        cells = ["" if isinstance(c, list | dict | None) else str(c) for c in cells]
    if "" in (names := list(map(str.strip, cells))):
        row = names.index("")
        raise InputError(
            f"{records.name}, {records.unit} {batch.numbers[row]}: {field} is "
            f"{batch.field(field)[row]!r:.40}; give it a name or a number"
        )
    return names if "".join(names).isascii() else list(map(composed, names))
