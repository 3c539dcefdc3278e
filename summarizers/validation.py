"""Cross-validation: every topic is summarised by a system that never trained on it."""

import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
lazy from pandas import DataFrame
lazy from sklearn.model_selection import KFold

from evalkit.errors import InputError, check_choice, counted
from evalkit.formats.files import PathLike
from evalkit.names import listed
from evalkit.progress import progress_bar
from evalkit.scoring.batch import score
from evalkit.scoring.scores import Scores
from evalkit.scoring.signature import parse_signature
from evalkit.tables import Table
from summarizers.corpora import CorpusOptions, corpus_inputs, read_corpus
from summarizers.corpus import Corpus, Topic, language_of
from summarizers.running import check_peer_files, notify_about, summaries_by_topic, write_peers
from summarizers.stages import showing_stages
from summarizers.summarizer import Summarizer
from summarizers.systems import KAUR_SYSTEMS, make_system, name_of
from summarizers.targets import with_models

FORMAT_VERSION = 1  # of the table's JSON form

Systems = str | Sequence[str | Summarizer] | Mapping[str, str | Summarizer]


@dataclass(frozen=True)
class CrossValidation:
    """The held-out summaries by system and topic, their scores, and each topic's fold."""

    summaries: Mapping[str, Mapping[str, str]]
    scores: Scores
    folds: Mapping[str, int]
    measures: Sequence[str]

    def table(self) -> Table:
        """The mean over all topics, and the sample standard deviation of the folds' means."""
        rows = [
            (system, measure, *self._spread(system, measure))
            for system in self.summaries
            for measure in self.measures
        ]
        columns, signature = ["system", "measure", "mean", "sd", "folds"], self.scores.signature
        about = {"format": FORMAT_VERSION, "signature": signature}
        return Table(columns, rows, [f"Signature: {signature}"], about)

    def means(self) -> DataFrame:
        """`table` as a DataFrame."""
        table = self.table()
        return DataFrame(list(table.rows), columns=list(table.columns))

    def _spread(self, system: str, measure: str) -> tuple[float, float, int]:
        values = self.scores[measure][self.scores.systems.index(system)]
        scored = ~np.isnan(values)  # a topic may lack a pyramid
        folds = np.array([self.folds[topic] for topic in self.scores.topics])
        means = [values[scored & (folds == fold)].mean() for fold in np.unique(folds[scored])]
        sd = float(np.std(means, ddof=1)) if len(means) > 1 else math.nan
        return float(values[scored].mean()), sd, len(means)


def crossval(
    corpus: object = None,
    systems: Systems = tuple(KAUR_SYSTEMS),
    *,
    folds: int = 10,
    seed: int = 0,
    measures: str | Sequence[str] | None = None,
    max_words: int | None = None,
    peers: PathLike | None = None,
    progress: bool = True,
    **settings: Any,
) -> CrossValidation:
    """Cross-validate systems over a corpus's topics.

    `settings` are the options of `read_corpus`, and those of `evalkit.score`.

    The table has `measures`, or else all those of `metrics`, or else `rouge-su4-f`.
    `max_words` is both the budget and the scorer's limit. `peers` is a folder for the summaries.
    """
    if settings.get("signature"):  # these decide the summaries as well as their scores
        signed = parse_signature(settings["signature"])[0]
        max_words, seed = max_words or signed["max_words"], seed or signed["seed"]
        settings["language"] = settings.get("language") or signed.get("language")
    estimators = _named(systems, seed)
    reading = {
        name: settings.pop(name) for name in CorpusOptions.__optional_keys__ & settings.keys()
    }
    topics = with_models(read_corpus(corpus, max_words=max_words, **reading))
    fold_of = assign_folds(topics, folds, seed)
    if peers is not None:
        check_peer_files(peers, estimators, topics, corpus_inputs(corpus, reading))
    if not {"metrics", "signature"} & {name for name, value in settings.items() if value}:
        measures = measures or ["rouge-su4-f"]
        settings["metrics"] = [re.sub("-[rpf]$", "", measure) for measure in listed(measures)]
    models = {topic.name: topic.models for topic in topics}
    settings |= {"max_words": max_words, "seed": seed, "language": language_of(topics)}
    if all(topic.sentences for topic in topics):  # for the metrics that read the sources
        settings["sources"] = {topic.name: _sources(topic) for topic in topics}
    scored = partial(score, models=models, progress=progress, **settings)

    # A mistake in the settings or the models should show now, not after minutes of training.
    with warnings.catch_warnings(action="ignore"):
        known = scored(peers={"trial": dict.fromkeys(models, "trial")}).measures
    shown = listed(measures or known)
    for measure in shown:
        check_choice("measure", measure, known)

    summaries = held_out_summaries(topics, estimators, folds=folds, seed=seed, progress=progress)
    if peers is not None:
        for name, own in summaries.items():
            write_peers(peers, name, own)
    return CrossValidation(summaries, scored(peers=summaries), fold_of, shown)


def held_out_summaries(
    topics: Corpus, systems: Systems, *, folds: int = 10, seed: int = 0, progress: bool = True
) -> dict[str, dict[str, str]]:
    """Each system's summary of each topic, from a copy trained on the other folds."""
    estimators, fold_of = _named(systems, seed), assign_folds(topics, folds, seed)
    summaries: dict[str, dict[str, str]] = {name: {} for name in estimators}
    with (
        progress_bar(folds * len(estimators), "folds", progress) as advance,
        showing_stages(progress),
        warnings.catch_warnings(record=True) as raised,
    ):
        # Folds outermost, so that a system which cannot train on this corpus says so early.
        for fold in range(folds):
            test = [topic for topic in topics if fold_of[topic.name] == fold]
            training = [topic for topic in topics if fold_of[topic.name] != fold]
            for name, estimator in estimators.items():
                try:
                    trained = make_system(estimator).fit(training)
                    summaries[name] |= summaries_by_topic(trained, test)
                except InputError as error:
                    raise InputError(f"{name}, fold {fold + 1}: {error}") from error
                advance(1)
        for name, own in summaries.items():
            notify_about(estimators[name], topics, own)
    for warning in {str(each.message): each for each in raised}.values():  # once, not once a fold
        warnings.warn(warning.message, stacklevel=2)
    return {name: {at.name: own[at.name] for at in topics} for name, own in summaries.items()}


def assign_folds(topics: Corpus, folds: int, seed: int) -> dict[str, int]:
    """Each topic's fold, by scikit-learn's shuffled `KFold`. A series of updates stays together."""
    stories = list(dict.fromkeys(topic.story for topic in topics))
    if not 2 <= folds <= len(stories):
        raise InputError(
            f"cannot make {counted(folds, 'fold')} of {counted(len(stories), 'topic')} (a series "
            "of updates counts as one): give at least 2 folds, and no more folds than topics"
        )
    splits = KFold(folds, shuffle=True, random_state=seed).split(stories)
    fold_of = {stories[at]: fold for fold, (_, test) in enumerate(splits) for at in test}
    return {topic.name: fold_of[topic.story] for topic in topics}


def _sources(topic: Topic) -> dict[str, str]:
    texts = ("\n".join(document.paragraphs) for document in topic.documents)
    return {str(at): text for at, text in enumerate(texts, 1) if text.strip()}


def _named(systems: Systems, seed: int) -> dict[str, Summarizer]:
    if isinstance(systems, Mapping):
        pairs = list(systems.items())
    else:
        given = listed(systems) if isinstance(systems, str) else systems
        pairs = [(name_of(each) if isinstance(each, Summarizer) else each, each) for each in given]
    named = {name: make_system(system, seed) for name, system in pairs}
    if not named or len(named) < len(pairs):
        raise InputError("give at least one system, and each under a name of its own")
    return named
