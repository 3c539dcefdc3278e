"""`evalkit.write_report`: one HTML file that needs nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, Unpack

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign
from evalkit.errors import InputError, check_whole, some
from evalkit.explanations.rescoring import Rescoring, checkable, rescoring
from evalkit.formats.files import PathLike
from evalkit.names import Names
from evalkit.output import check_output, replacing
from evalkit.report.page.agreement import agreement
from evalkit.report.page.explaining import explaining
from evalkit.report.page.extremes import excerpts, extremes
from evalkit.report.page.joined import Joined
from evalkit.report.page.length import WORDS, words_in
from evalkit.report.page.ranking import boards
from evalkit.report.page.rendering import Page
from evalkit.report.page.selection import MOST_TOPICS, select
from evalkit.report.page.summaries import summaries
from evalkit.report.standings import leading_measure
from evalkit.scoring.batch import Models, Peers, Pyramids, TextOptions, read_with, score_campaign
from evalkit.scoring.scores import Scores
from evalkit.scoring.stored import Stored, read_judgments, read_scores
from evalkit.stats.arrays import mean
from evalkit.study.choices import choose, kept_systems
from evalkit.study.merging import turned
from evalkit.study.pairing import line_up
from evalkit.study.plan import Plan
lazy from evalkit.neural.checker import Judge, Pair

_OF_JUDGMENTS = ("topic_field", "system_field", "encoding")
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
    methods: Names | None = None,
    constant_topics: str = "skip",
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    max_topics: int = MOST_TOPICS,
    title: str = "Summary evaluation",
    command: str | None = None,
    **options: Unpack[TextOptions],
) -> None:
    """Write a report of `scores`, which is `Scores`, a DataFrame or a path.

    `human` adds correlations. A campaign, given as to `score`, adds the marked texts; it is scored
    here if there are no `scores`. Neural findings come from the cache, unless `metrics` names their
    metric. `command` is shown as what made the page. The other keywords are the options of
    `evalkit report`.
    """
    check_output(output, [scores, data, peers, models, sources, pyramids, human])
    if str(output).lower().endswith((".csv", ".json", ".md", ".tex", ".pdf", ".png", ".svg")):
        raise InputError(f"{output}: a report is an HTML page, so end its name in .html")
    check_whole("max_topics", max_topics, 1, 100_000)
    resamples, seed = options.get("resamples"), options.get("seed")
    if scores is not None:  # they are then the page's own, and may differ from a signature's
        options |= {"resamples": None, "seed": None}
    elif callable(judge := options.get("checker")):
        options["checker"] = _asked_once(judge)
    marking = [value for key, value in options.items() if key not in _OF_JUDGMENTS]
    given, texts = None if scores is None else read_scores(scores), None
    if peers is not None or data is not None:
        campaign, rest = read_with(data, peers, models, sources, pyramids, options)
        texts = campaign, rescoring(given, campaign, rest)
    elif any(value is not None for value in (models, sources, pyramids, *marking)):
        raise InputError("models, sources and settings serve to mark the texts: give --peers too")
    judged = [] if human is None else _judgments(human, options, shared=texts is not None)
    whole, by_topic, *judged = turned([*_tables(given, texts), *judged], lower_is_better)
    whole, study = whole.resampled(resamples, seed), None
    if judged:  # whose systems the user may name too
        chosen = _with_measures(whole, measures, measure)[0]
        study = line_up(
            chosen, judged, judgments=judgments, systems=systems, exclude=exclude, authors=authors
        )
    kept = set(study.systems) if study else kept_systems(whole.systems, systems, exclude)
    whole, by_topic = whole.only_systems(kept), by_topic.only_systems(kept)
    table, leader = _with_measures(whole, measures, measure)
    by_topic = by_topic.only([name for name in table if name in by_topic.columns] or by_topic)

    if study and levels is None and not study.by_system.issuperset(study.judgments):
        levels = ["system", "summary"]
    plan = Plan(levels, methods, constant_topics, table.resamples, table.seed)
    worst = extremes(by_topic)

    def page_with(words: Floats | None, excerpts: dict[str, str]) -> Page:
        board = boards(table, leader, authors, words)
        leading = board[table.measures.index(leader)]
        agreed = agreement(study, plan, leader, table.systems) if study else None
        return Page(title, command, table, board, leading, agreed, worst, excerpts)

    words = whole.columns.get(WORDS)
    if texts is None:
        page = page_with(words, {})
    else:
        joined, again = Joined(by_topic, texts[0]), texts[1].for_marks(texts[0].inputs)
        selection = select(joined, table.standing(leader), worst, max_topics, MOST_BYTES)
        with explaining(selection, again.settings) as topics:
            if words is None and table.topics:
                words = words_in(joined, again.settings)
            page = page_with(words, excerpts(worst, joined, again.settings.analysis))
            room = MOST_BYTES - len(page.to_html().encode(errors="replace"))
            page = replace(page, texts=summaries(selection, topics, again, given, room))
    with replacing(output) as file:
        file.write(page.to_html())


def _judgments(
    human: Stored | Sequence[Stored], options: Mapping[str, Any], shared: bool
) -> list[Scores]:
    """Where the named fields are the texts' too, the judgments need not have them."""
    try:
        return read_judgments(human, **{key: options.get(key) for key in _OF_JUDGMENTS})
    except InputError:
        if not shared:
            raise
        return read_judgments(human, encoding=options.get("encoding"))


def _asked_once(judge: Judge) -> Judge:
    """Scoring and marking put the same questions, which an LLM may answer otherwise, at a price."""
    answers: dict[Pair, float] = {}

    @wraps(judge)
    def remembering(pairs: list[Pair]) -> Sequence[float]:
        if all(pair in answers for pair in pairs):
            return [answers[pair] for pair in pairs]
        answers.update(zip(pairs, given := list(judge(pairs)), strict=False))
        return given

    return remembering


def _tables(
    table: Scores | None, texts: tuple[Campaign, Rescoring] | None
) -> tuple[Scores, Scores]:
    """The table to show, and one that has a row for each summary if any can be had.

    Texts that give the means in a table without topics supply its missing rows.
    """
    if table is not None and (table.topics or texts is None):
        return table, table
    if texts is None:
        raise InputError("there is nothing to report: give scores, or --peers to score")
    campaign, again = texts
    # The cache is asked topic by topic, for findings. It may lack some, so it gives no table.
    metrics = tuple(name for name in again.settings.metrics if name not in again.cached)
    scored = score_campaign(campaign, replace(again.settings, metrics=metrics), progress=True)
    if table is None:
        return scored, scored
    if absent := [system for system in table.systems if system not in scored.systems]:
        raise InputError(
            f"{table.name} has means for systems that are not among the peers, {some(absent)}: "
            "give the peers that were scored"
        )
    scored = replace(scored.only_systems(table.systems), name=table.name)
    names = [f"system {system}" for system in table.systems]
    common = {
        name: scored[ours]
        for name, ours in checkable(table, scored).items()
        if again.agrees(table, name, table[name][:, 0], mean(scored[ours], 1).astype(float), names)
    }
    if len(common) == len(table.columns):
        table = replace(scored, columns=common, kinds=table.kinds, signature=table.signature)
    return table, replace(scored, columns=common, kinds=table.kinds) if common else scored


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
