"""One pass over the records of some tables, which gathers the texts in their fields."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

import numpy as np

from evalkit.arrays import Ints
from evalkit.errors import InputError
from evalkit.formats.batches import Batch, Records
from evalkit.readers.cell_texts import ODD_START, texts_in
from evalkit.readers.listing import Column, Listing, Numbering, Side, composed
from evalkit.readers.lookalikes import names_ids
from evalkit.texts import Texts

# An empty cell, and how R, pandas, Excel and databases write one. Excel's errors have no text
# either: it saves `#NAME?` for a summary that starts with a dash.
_MISSING = {"", "NA", "nan", "NaN", "<NA>", "#N/A", "NULL", "#NAME?", "#VALUE!", "#REF!", "#ERROR!"}


@dataclass(frozen=True)
class TextField:
    """A field of texts. They are by the `owner`, or by whom the field `named_by` says, or both."""

    side: Side
    name: str
    owner: str
    named_by: str | None = None
    repeats: bool = False  # whether each system's record gives its topic's texts again


@dataclass(frozen=True)
class TextTable:
    records: Records
    fields: Sequence[TextField]
    topic_field: str | None
    labels: Sequence[str] | None = None  # without a field for the topics; else they are 1, 2, ...


class TablePass:
    """Passes once over some tables, and puts the texts of all their sides in one store."""

    def __init__(self, source: str, skips_empty: bool) -> None:
        self.source, self.skips_empty = source, skips_empty
        self.empty: Counter[str] = Counter()
        self._topics = Numbering()
        self._names: dict[Side, Numbering] = defaultdict(Numbering)
        self._rows: dict[Side, list[Any]] = {}  # name, topic, text, table and line, by text
        self._tables: list[Records] = []
        self._columns: list[Column] = []
        self._seen: set[int] = set()
        self._stored = 0

    def read(self, tables: Iterable[TextTable]) -> dict[Side, Listing]:
        store = Texts.gather(chain.from_iterable(chain.from_iterable(map(self._texts, tables))))
        topics = list(self._topics)
        columns = self._columns if len(self._columns) == len(self._tables) else []
        return {side: self._listing(side, topics, store, columns) for side in list(self._rows)}

    def _listing(
        self, side: Side, topics: list[str], store: Texts, columns: list[Column]
    ) -> Listing:
        name, topic, text, table, number = np.hstack(self._rows.pop(side))
        tables = [f"{records.name}, {records.unit}" for records in self._tables]

        def place(stored: int) -> str:
            row = text.searchsorted(stored)
            return f"{tables[table[row]]} {number[row]}"

        names = list(self._names[side])
        return Listing(
            self.source, "records", names, name, topics, topic, store, place, columns, text
        )

    def _texts(self, table: TextTable) -> Iterator[Sequence[str]]:
        records, count, filled = table.records, 0, 0
        self._tables.append(records)
        for field in table.fields:
            self._rows.setdefault(field.side, [np.zeros((5, 0), np.int32)])
        used: set[TextField] = set()
        is_by_position = not (table.topic_field or table.labels or self.skips_empty)
        hashes = {name: array("q") for name in records.first.names if names_ids(name)}
        for batch in records.batches:
            for name in hashes if is_by_position else ():
                hashes[name].extend(map(hash, map(str, batch.field(name))))
            start, count = count, count + len(batch.numbers)
            if table.topic_field:
                names = _ids(records, batch, table.topic_field)
            else:
                names = list(map(str, (table.labels or range(1, count + 1))[start:count]))
            topics = self._topics.add(names)
            for field in table.fields:
                rows, owners, texts = self._cells(records, batch, field, topics)
                found = np.empty((5, len(texts)), np.int32)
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
            is_shared = any(field.repeats for field in table.fields)  # and so in the peers' order
            others = {} if is_shared else _other_columns(records.first, table.fields)
            ids = {name: np.asarray(cells) for name, cells in hashes.items() if cells}
            self._columns.append(Column("", records.name, count, filled, others, ids))

    def _cells(
        self, records: Records, batch: Batch, field: TextField, topics: Ints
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
            if type(cell) is str and not ODD_START.match(cell):
                found = [("", cell)]
            else:
                place = f"{records.name}, {records.unit} {batch.numbers[row]}: {field.name}"
                if cell is None and not self.skips_empty:
                    raise InputError(f"{place} is None, not a text: give '' for an empty summary")
                found = texts_in(cell, field.side, place) or [("", "")]
            if self.skips_empty:
                found = [each for each in found if each[1].strip() not in _MISSING]
                self.empty[field.name] += not found
            owner = owners[row if field.named_by else 0]
            for author, text in found:
                kept.append(row)
                names.append(author or (owner if len(found) == 1 else ""))
                texts.append(text)
        return np.array(kept, np.int64), names, texts


def _other_columns(batch: Batch, fields: Sequence[TextField]) -> dict[str, set[str]]:
    names = [name for name in batch.names if all(name != field.name for field in fields)]
    return {name: set(map(str, batch.column(name) if names_ids(name) else ())) for name in names}


def _are_plain(cells: Sequence[Any]) -> bool:
    """Whether each is a text as it stands, which spares a look at each."""
    if set(map(type, cells)) != {str}:
        return False
    is_short = min(map(len, cells)) <= max(map(len, _MISSING))
    return not (is_short or any(map(ODD_START.match, cells)) or any(map(str.isspace, cells)))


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
