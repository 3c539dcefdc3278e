"""Pyramids and presence labels as plain tables, which people can correct in a spreadsheet.

What a sheet cannot show, such as where each contributor stands in its model, is kept as JSON in the
column `details`. Where a person changed another cell, that cell wins.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from evalkit.errors import InputError, notify
from evalkit.formats import cells
from evalkit.formats.files import PathLike
from evalkit.formats.records import read_records
from evalkit.formats.sheets import sheet_bytes
from pyramid.scus import SCU, Annotation, Contributor, Model, Part, Pyramid, join_models

_SCU_COLUMNS = ("topic", "uid", "scu", "weight", "models", "comment", "details")
_LABEL_COLUMNS = ("topic", "system", "annotator", "peer", "present", *_SCU_COLUMNS[1:])
_MOST_WEIGHT = 1_000
_UNKNOWN_PEER = "unknown"  # unmarked words, so that no score is given that needs them counted


class AnnotatedPeer(NamedTuple):
    """One person's annotation of a peer. `annotator` is empty where none is named."""

    system: str
    topic: str
    annotator: str
    annotation: Annotation


def scu_table(pyramids: Mapping[str, Pyramid], path: PathLike) -> bytes:
    """A row for each SCU, in the format of the path's suffix."""
    rows = (
        [topic, *visible, _json(details)]
        for topic, pyramid in pyramids.items()
        for visible, details in _scu_rows(pyramid)
    )
    return sheet_bytes([_SCU_COLUMNS, *rows], path)


def label_table(peers: Iterable[AnnotatedPeer], path: PathLike) -> bytes:
    """A row for each peer and SCU, in the format of the path's suffix."""
    rows: list[Sequence[str | int]] = [_LABEL_COLUMNS]
    known: dict[str, list[Pyramid]] = defaultdict(list)  # a topic's annotators may differ in theirs
    for system, topic, annotator, annotation in peers:
        pyramid = annotation.pyramid
        if is_new := pyramid not in known[topic]:
            known[topic].append(pyramid)
        once = {"unmatched": list(map(astuple, annotation.unmatched))}
        version = known[topic].index(pyramid)
        for scu, (visible, details) in zip(pyramid.scus, _scu_rows(pyramid), strict=True):
            marks = list(map(astuple, annotation.found.get(scu.uid, ())))
            more = (details if is_new else {}) | once | {"marks": marks, "version": version}
            present = int(scu.uid in annotation.found)
            rows.append([topic, system, annotator, annotation.text, present, *visible, _json(more)])
            once = {}
    return sheet_bytes(rows, path)


def _scu_rows(pyramid: Pyramid) -> Iterator[tuple[list[str | int], dict[str, Any]]]:
    once = {"pyramid": astuple(replace(pyramid, scus=()))[:3]}
    for scu in pyramid.scus:
        visible: list[str | int] = [scu.uid, scu.label, scu.weight, len(pyramid.models)]
        yield [*visible, scu.comment], once | {"contributors": list(map(astuple, scu.contributors))}
        once = {}


def _json(details: Mapping[str, Any]) -> str:
    kept = {key: value for key, value in details.items() if value}
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":")) if kept else ""


@dataclass(frozen=True)
class _Row:
    """A row of either table."""

    place: str
    fields: Mapping[str, Any]
    pyramid: Pyramid | None
    contributors: Mapping[str, tuple[Contributor, ...]]  # the SCU's, its marks and the unmatched
    version: int

    def text(self, column: str) -> str:
        return "" if (cell := self.fields.get(column)) is None else str(cell)

    def name(self, column: str) -> str:
        return cells.ids(column, [self.text(column)], lambda _: self.place)[0]

    def whole(self, column: str, least: int = 1, most: int = _MOST_WEIGHT) -> int | None:
        if not (text := self.text(column).strip()):
            return None
        with suppress(ValueError):
            if (number := float(text)).is_integer() and least <= number <= most:
                return int(number)
        raise InputError(
            f"{self.place}: {column} is {text[:40]!r}; give a whole number from {least} to {most:,}"
        )

    @property
    def words(self) -> str:
        return " ".join(self.text("scu").split())

    @property
    def uid(self) -> int | None:
        return self.whole("uid", 0, 10**15)

    @property
    def weight(self) -> int:
        return self.whole("weight") or len(self.contributors["contributors"]) or 1


def _rows(table: object, required: Sequence[str]) -> Iterator[_Row]:
    records = read_records(table, required, _LABEL_COLUMNS, name="the table of SCUs")
    for at, fields in records.rows:
        place = f"{records.name}, {at}"
        try:
            details = json.loads(fields.get("details") or "{}")
            pyramid = None
            if "pyramid" in details:
                text, header, models = details["pyramid"]
                placed = (Model(str(name), int(start), int(end)) for name, start, end in models)
                pyramid = Pyramid(str(text), header and str(header), tuple(placed), ())
            kinds = ("contributors", "marks", "unmatched")
            found = {kind: tuple(map(_contributor, details.get(kind, ()))) for kind in kinds}
            row = _Row(place, fields, pyramid, found, int(details.get("version", 0)))
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{place}: details was changed; restore it, or empty it") from error
        if isinstance(fields["scu"], list | dict):
            raise InputError(f"{place}: scu is not one text; give a row for each SCU")
        if row.text("scu").strip():
            yield row


def _contributor(saved: Any) -> Contributor:
    label, parts, comment = saved
    spans = tuple(Part(str(words), int(start), int(end)) for words, start, end in parts)
    return Contributor(str(label), spans, str(comment))


def read_scu_table(table: object) -> dict[str, Pyramid]:
    """Each topic's pyramid, from rows with `topic`, `scu` and perhaps `weight`."""
    topics: dict[str, list[_Row]] = defaultdict(list)
    for row in _rows(table, ["topic", "scu"]):
        if "present" in row.fields:
            raise InputError(f"{row.place} is a peer's label: give a table with each SCU once")
        topics[row.name("topic")].append(row)
    return {topic: _pyramid(rows) for topic, rows in topics.items()}


def _pyramid(rows: Sequence[_Row]) -> Pyramid:
    pyramid = next((row.pyramid for row in rows if row.pyramid), None)
    stated = max(row.whole("models") or 0 for row in rows)
    is_rebuilt = pyramid is None or stated not in (0, len(pyramid.models))
    if pyramid is None or is_rebuilt:  # the SCUs themselves stand for the models
        if any(row.contributors["contributors"] for row in rows):
            notify(
                f"{rows[0].place}: this topic's models are gone from the details, so a writer of "
                "one is now scored like any system"
            )
        numbers = range(stated or max(row.weight for row in rows))
        texts = ("\n".join(row.text("scu") for row in rows if row.weight > at) for at in numbers)
        pyramid = join_models((f"SCUs {at}", text) for at, text in enumerate(texts, 1))
    free = count(max(row.uid or 0 for row in rows) + 1)
    scus: dict[int, SCU] = {}
    for row in rows:
        uid = next(free) if row.uid is None or row.uid in scus else row.uid
        found = _contributors(row, pyramid, is_rebuilt)
        scus[uid] = SCU(uid, row.text("scu"), found, row.text("comment"))
    return replace(pyramid, scus=tuple(scus.values()))


def _contributors(row: _Row, pyramid: Pyramid, is_rebuilt: bool) -> tuple[Contributor, ...]:
    """As many as the row's weight. An added one is the label, in a model that has none yet."""
    saved, label = row.contributors["contributors"], row.text("scu")
    kept = [] if is_rebuilt else list(saved[: row.weight])
    for model in pyramid.models:
        if len(kept) < row.weight and not any(map(model.holds, kept)):
            start = pyramid.text.find(label, model.start, model.end)
            span = (model.start, model.end - 1) if start < 0 else (start, start + len(label))
            words = saved[len(kept)].label if len(kept) < len(saved) else label
            kept.append(replace(Contributor.at(pyramid.text, [span]), label=words))
    if len(kept) < row.weight:
        raise InputError(
            f"{row.place}: the weight is {row.weight}, but the topic has {len(pyramid.models)} "
            "models; lower it"
        )
    return tuple(kept)


def read_label_table(table: object) -> list[AnnotatedPeer]:
    """From rows with `topic`, `system`, `scu` and `present`: one for each peer and SCU."""
    groups: dict[tuple[str, int], list[_Row]] = defaultdict(list)
    for row in _rows(table, ["topic", "system", "scu", "present"]):
        groups[row.name("topic"), row.version].append(row)
    return [peer for (topic, _), rows in groups.items() for peer in _annotated(topic, rows)]


def _annotated(topic: str, rows: Sequence[_Row]) -> Iterator[AnnotatedPeer]:
    scus: dict[str | int, _Row] = {}
    peers: dict[tuple[str, str], dict[str | int, _Row]] = defaultdict(dict)
    for row in rows:
        first = scus.setdefault(key := row.words if row.uid is None else row.uid, row)
        if (first.words, first.weight) != (row.words, row.weight):
            raise InputError(f"{first.place} and {row.place} differ in one SCU: make them alike")
        if row.contributors["contributors"]:
            scus[key] = row
        peer = peers[row.name("system"), row.text("annotator").strip()]
        if (other := peer.setdefault(key, row)) is not row:
            raise InputError(f"{other.place} and {row.place} label one SCU twice: keep one")
    pyramid = _pyramid(list(scus.values()))
    for (system, annotator), labels in peers.items():
        for key in scus.keys() - labels.keys():
            raise InputError(
                f"system {system} has no row for the SCU of {scus[key].place}: label every SCU of "
                f"topic {topic} for each peer"
            )
        annotation = _annotation(pyramid, [labels[key] for key in scus])
        yield AnnotatedPeer(system, topic, annotator, annotation)


def _annotation(pyramid: Pyramid, rows: Sequence[_Row]) -> Annotation:
    unmatched: list[Contributor] = []
    found, is_countable = {}, True
    for scu, row in zip(pyramid.scus, rows, strict=True):
        unmatched += row.contributors["unmatched"]
        marks = row.contributors["marks"]
        if cells.marks("present", [row.name("present")], lambda _, row=row: row.place)[0]:  # type: ignore[misc]
            found[scu.uid] = marks or (Contributor(scu.label, ()),)
            is_countable &= bool(marks)
        else:
            unmatched += marks
    text = next(filter(None, (row.text("peer") for row in rows)), "")
    text = text or (_UNKNOWN_PEER if found or "peer" not in rows[0].fields else "")
    # An SCU that nobody marked in the text may be any of the units that were left unmatched.
    return Annotation(pyramid, text, found, tuple(unmatched) if is_countable else ())
