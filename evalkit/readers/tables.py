"""Texts in records: a side in files of its own, or every side in the columns of one table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.batches import Records, find_column
from evalkit.formats.records import read_records
from evalkit.names import listed
from evalkit.readers.listing import Listing, Side, numbered_topics
from evalkit.readers.locations import Asked, Location
from evalkit.readers.lookalikes import names_ids
from evalkit.readers.memory import index_labels
from evalkit.readers.table_pass import TablePass, TextField, TextTable

_HINT = "; --topic-field, --system-field and --text-field name other fields"


def record_listing(where: Location) -> Listing:
    """One side, with a text in each record. An empty text is an empty summary."""
    side, asked = where.side, where.asked
    text, topic = asked.text_field or "text", asked.topic_field or "topic"
    usual = {"peers": ["system"], "models": ["author", "system"], "sources": []}[side]
    # Where the records are the peers' too, their systems did not write the models.
    repeats = where.shared and side != "peers"
    names = [] if repeats else [asked.system_field] if asked.system_field and usual else usual
    required = [text, asked.topic_field, asked.system_field if side == "peers" else None]

    def table(owner: str, path: str) -> TextTable:
        records = read_records(path, [*filter(None, required)], [topic, *names], _HINT)
        named_by = next(filter(records.first.has, names), None)
        field = TextField(side, text, "" if named_by else owner, named_by, repeats)
        return TextTable(records, [field], topic if records.first.has(topic) else None)

    gathered = TablePass(str(where), skips_empty=False)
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
    # A shell's `--peers *.txt` makes the second file a table.
    hint = "" if required else "; to give several files, repeat the option or name their folder"
    records = read_records(data, required, [*every, topic, system], hint)
    has = records.first.has
    if not records.first.names:
        raise InputError(f"{records.name} has no rows: give a table with texts")
    columns = {side: list(filter(has, names[side])) for side in names}
    if not any(columns.values()):
        raise InputError(
            f"name the columns of {records.name} in --peers, and in --models or --sources: "
            f"choose from {some(records.first.fields(), 40)}{hint * bool(every)}"
        )
    _check_distinct(columns, records)
    # Elsewhere a column named `system` is more likely a prompt.
    is_long = said.system_field or (
        len(columns.get("peers", ())) < 2 and has(topic) and has(system)
    )
    fields = [
        TextField(side, name, name if len(found) > 1 else "", repeats=bool(is_long))
        if side != "peers"
        else TextField(
            side, name, name * (len(found) > 1 or not is_long), system if is_long else None
        )
        for side, found in columns.items()
        for name in found
    ]
    labels = None if has(topic) else index_labels(data, records.name, bool(is_long))
    if not has(topic) and len(columns.get("peers", ())) == 1 and not (labels and is_long):
        _check_rows_are_topics(records, [*columns.get("models", ()), *columns.get("sources", ())])
    if is_long and not (has(topic) or labels):
        notify(f"each row of {records.name} is a topic: if systems share them, give --topic-field")
    elif not (has(topic) or labels):
        _notify_ids(records)
    gathered = TablePass(records.name, skips_empty=True)
    read = gathered.read([TextTable(records, fields, topic if has(topic) else None, labels)])
    _report_empty(gathered.empty, records.name)
    sides: dict[Side, list[object]] = {side: [read[side]] if side in read else [] for side in given}
    for side, texts in given.items():
        if paths := [Path(name) for name in names[side] if not has(name)]:
            sides[side].append(paths)
        elif not names[side]:
            sides[side].append(texts)
    return sides


def _check_rows_are_topics(records: Records, against: list[str]) -> None:
    """Where an id comes again with the same models or sources, its rows are one topic's systems."""
    batch = records.first
    texts = list(zip(*(map(str, batch.field(name)) for name in against), strict=True))
    for name in filter(names_ids, batch.names) if texts else ():
        ids = list(map(str, batch.column(name)))
        # A collection may hold a few articles twice.
        if 1 < len(set(ids)) == len(set(zip(ids, texts, strict=True))) < 0.9 * len(ids):
            raise InputError(
                f"{records.name} has several rows for one {name}, which would each count as a "
                f"topic: give --topic-field {name}, and --system-field for what tells them apart"
            )


def _notify_ids(records: Records) -> None:
    """Ids that are numbers could be taken for the rows' own, as by a table of judgments."""
    for name in filter(names_ids, records.first.names):
        ids = list(map(str, records.first.column(name)))
        if all(map(str.isdecimal, ids)) and ids != numbered_topics(len(ids)):
            notify(
                f"the topics are the rows of {records.name}, from 1: to name them by {name}, "
                "give --topic-field"
            )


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


def _report_empty(empty: Counter[str], table: str) -> None:
    if empty := +empty:
        counts = some([f"{count:,} in {name}" for name, count in empty.items()], 20)
        notify(f"{table} has {counted(empty.total(), 'empty cell')}, left out as missing: {counts}")
