"""`evalkit.write_report`: one HTML file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from evalkit.campaign import Campaign
from evalkit.errors import InputError, check_whole, notify, some
from evalkit.explanations.rescoring import check_same, checkable, settings_behind
from evalkit.formats.files import PathLike
from evalkit.names import Names
from evalkit.output import check_not_input, replacing
from evalkit.report.page.agreement import agreement
from evalkit.report.page.ranking import columns
from evalkit.report.page.rendering import Page
from evalkit.report.page.summaries import MOST_TOPICS, summaries
from evalkit.report.standings import leading_measure
from evalkit.scoring.batch import Models, Peers, Pyramids, TextOptions, read_with, score_campaign
from evalkit.scoring.scores import Scores
from evalkit.scoring.settings import Settings
from evalkit.scoring.stored import Stored, read_scores
from evalkit.stats.arrays import mean
from evalkit.stats.levels import METHODS
from evalkit.study.choices import choose, kept_systems
from evalkit.study.pairing import line_up
from evalkit.study.plan import Plan

MOST_MEASURES = 60
MOST_BYTES = 14_800_000  # of the page: the texts get what the rest leaves


def write_report(
    scores: Stored | None = None,
    *,
    output: PathLike,
    human: Stored | Sequence[Stored] | None = None,
    data: object = None,
    peers: Peers | None = None,
    models: Models | None = None,
    sources: Models | None = None,
    pyramids: Pyramids | None = None,
    measure: str | None = None,
    measures: Names | None = None,
    judgments: Names | None = None,
    levels: Names | None = None,
    methods: Names = METHODS,
    constant_topics: str = "skip",
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    max_topics: int = MOST_TOPICS,
    title: str = "Summary evaluation",
    command: str | None = None,
    **options: Unpack[TextOptions],
) -> None:
    """Write a report of `scores`, which is `Scores`, a DataFrame or a path.

    `human` adds correlations. `peers` with `models` or `pyramids` adds the marked texts; those
    are scored here if there are no `scores`. `command` is shown as what made the page. The other
    keywords are the options of `evalkit report`.
    """
    judged = human if isinstance(human, list | tuple) else [human]
    check_not_input(output, [scores, data, peers, models, sources, pyramids, *judged])
    if str(output).lower().endswith((".csv", ".json", ".md", ".tex", ".pdf", ".png", ".svg")):
        raise InputError(f"{output}: a report is an HTML page, so end its name in .html")
    check_whole("max_topics", max_topics, 1, 100_000)
    resamples, seed = options.get("resamples"), options.get("seed")
    if scores is not None:  # they are then the page's own, and may differ from a signature's
        options |= {"resamples": None, "seed": None}
    given, texts = None if scores is None else read_scores(scores), None
    if peers is not None or data is not None:
        campaign, rest = read_with(data, peers, models, sources, pyramids, options)
        texts = campaign, settings_behind(given, campaign, rest)
    elif any(value is not None for value in (models, sources, pyramids, *options.values())):
        raise InputError("models, pyramids and settings serve to mark the texts: give --peers too")
    table, by_topic = _tables(given, texts)
    table, leader = _with_measures(table, measures, measure)
    table = table.resampled(resamples, seed)
    plan = Plan(levels, methods, constant_topics, table.resamples, table.seed)

    agreed = None
    if human is not None:
        study = line_up(
            table, human, judgments=judgments, systems=systems, exclude=exclude, authors=authors
        )
        if levels is None and not study.by_system.issuperset(study.judgments):
            plan = replace(plan, levels=["system", "summary"])
        agreed = agreement(study, plan, leader)
    kept = kept_systems(table.systems, systems, exclude)
    table, by_topic = table.only_systems(kept), (by_topic or table).only_systems(kept)
    table, leader = _with_measures(table, None, leader)
    board = columns(table, leader, authors)
    leading = board[list(table.columns).index(leader)]
    page = Page(title, command, table, board, leading, table.how_averaged, agreed)
    if texts is not None:
        room = MOST_BYTES - len(page.to_html().encode(errors="replace"))
        packed = summaries(*texts, by_topic, leading.standing, max_topics, room)
        page = replace(
            page, texts=replace(packed, notes=[*packed.notes, *_checks(given, packed.measures)])
        )
    with replacing(output) as file:
        file.write(page.to_html())


def _tables(
    table: Scores | None, texts: tuple[Campaign, Settings] | None
) -> tuple[Scores, Scores | None]:
    """The table to show, and with texts one that has a row for each summary.

    Texts that give the means in a table without topics supply its missing rows.
    """
    if texts is None:
        if table is None:
            raise InputError("there is nothing to report: give scores, or --peers to score")
        return table, None
    if table is not None and table.topics:
        return table, table
    scored = score_campaign(*texts, progress=True)
    if table is None:
        return scored, scored
    if absent := [system for system in table.systems if system not in scored.systems]:
        raise InputError(
            f"{table.name} has means for systems that are not among the peers, {some(absent)}: "
            "give the peers that were scored"
        )
    scored = replace(scored.only_systems(table.systems), name=table.name)
    common = {name: scored.columns[of] for name, of in checkable(table, scored).items()}
    names = [f"system {system}" for system in table.systems]
    for name, values in common.items():
        check_same(table, name, table.columns[name][:, 0], mean(values, 1).astype(float), names)
    if len(common) == len(table.columns):
        table = replace(scored, columns=common, kinds=table.kinds, signature=table.signature)
    return table, replace(scored, columns=common, kinds=table.kinds) if common else scored


def _checks(table: Scores | None, measures: Sequence[str]) -> list[str]:
    """What the page can say about its texts and the table that it was given."""
    if table is None:
        return []
    if checked := checkable(table, measures):
        return [f"The texts here give the table's scores in {some(checked, 3)}."]
    notify(note := f"The texts were not checked against {table.name}, which has other metrics.")
    return [note]


def _with_measures(
    table: Scores, measures: Names | None, measure: str | None
) -> tuple[Scores, str]:
    """The table with the chosen columns that have scores, and the one that leads."""
    names = choose("measure", measures, table.columns)
    if measure is not None:
        names.append(leader := leading_measure(table, measure))
    filled = {n: table.columns[n] for n in names if not np.isnan(table.columns[n]).all()}
    if not filled:
        raise InputError(f"{table.name} has no scores in {some(names)}: choose other measures")
    if len(filled) > MOST_MEASURES:
        raise InputError(
            f"{table.name} has {len(filled):,} measures, and a report shows up to "
            f"{MOST_MEASURES}: choose some with --measures"
        )
    table = replace(table, columns=filled)
    return table, leading_measure(table, None if measure is None else leader)
