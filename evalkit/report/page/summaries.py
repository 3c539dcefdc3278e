"""The section of texts: as many topics as there is room for, checked against their scores."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import numpy as np
from markupsafe import Markup

from evalkit.errors import notify, some
from evalkit.explanations.marks import LONG_RUN
from evalkit.explanations.rescoring import Rescoring, checkable
from evalkit.progress import progress_bar
from evalkit.report.page.explaining import PackedTopic
from evalkit.report.page.ranking import described, plain
from evalkit.report.page.selection import Selection
from evalkit.scoring.scores import Scores
from evalkit.scoring.signature import signature_of
from evalkit.stats.arrays import mean

_BYTES_OF_A_SCORE = 20


@dataclass(frozen=True)
class PackedTexts:
    topics: list[Markup]
    data: dict[str, object]  # what the scripts need before they unpack a topic
    notes: list[str]
    left_out: list[str]
    signature: str


def summaries(
    selection: Selection,
    offered: Iterable[PackedTopic],
    again: Rescoring,
    given: Scores | None,
    room: int,
) -> PackedTexts:
    """As many topics as fit in `room` bytes. `given` is the user's table, if there was one."""
    table = selection.joined.table
    kept = dict(sorted(_fitting(selection, offered, room)))
    topics = list(kept.values())
    unmarked = [again.differing(table, one.name, one.systems, one.scores) for one in topics]
    differing = dict.fromkeys(name for names in unmarked for name in names)
    notes = list(selection.remarks(len(kept)))
    notes += again.about_uncached(measure for one in topics for measure in one.uncached)
    if differing:
        notes.append(
            f"{again.about_differing(table, differing)} Marks are left out where they differ."
        )
    rescored = {kind.name: None for one in topics for kind in one.scores}
    checked = checkable(given or (), rescored)
    if given is not None and topics and not checked:
        notes.append(f"The texts were not checked: they give no measure of {given.name}.")
    for note in notes:
        notify(note)
    if same := [name for name, ours in checked.items() if ours not in differing]:
        notes.append(f"The texts here give the table's scores in {some(same, 3)}.")
    data = _data(table, kept) | {"differing": unmarked}
    data |= {"opening": selection.opening(list(kept)), "language": again.settings.language or ""}
    left_out = [name for column, name in enumerate(table.topics) if column not in kept]
    signature = signature_of(again.settings)
    return PackedTexts([one.json for one in topics], data, notes, left_out, signature)


def _fitting(
    selection: Selection, offered: Iterable[PackedTopic], room: int
) -> Iterator[tuple[int, PackedTopic]]:
    table = selection.joined.table
    with progress_bar(len(selection.topics), "topics") as advance:
        for column, topic in zip(selection.topics, offered, strict=True):
            scores = len(table.systems) * len({*table, *(kind.name for kind in topic.scores)})
            room -= len(topic.json.encode(errors="replace")) + _BYTES_OF_A_SCORE * scores + 100
            if room < 0:
                return
            yield column, topic
            advance(1)


def _data(table: Scores, kept: dict[int, PackedTopic]) -> dict[str, object]:
    """Scores are the table's, and those of the marks where it has none."""
    topics, place = kept.values(), {system: at for at, system in enumerate(table.systems)}
    values = {name: table[name][:, list(kept)] for name in table}
    kinds = {
        name: described(table.kinds[name], mean(table[name], 1).astype(float)) for name in table
    }
    for at, topic in enumerate(topics):
        for kind, own in topic.scores.items():
            if kind.name not in values:
                values[kind.name] = np.full((len(place), len(kept)), np.nan)
                kinds[kind.name] = described(kind, own)
            if kind.name not in table.columns:
                values[kind.name][[place[system] for system in topic.systems], at] = own
    views = {view.name: view for topic in topics for view in topic.views}.values()
    return {
        "topics": [topic.name for topic in topics],
        "partial": len(kept) < len(table.topics),
        "views": list(map(asdict, views)),
        "described": list(kinds.values()),
        "values": [(name, list(map(plain, own.T.tolist()))) for name, own in values.items()],
        "longRun": LONG_RUN,
    }
