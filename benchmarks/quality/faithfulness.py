"""Faithfulness against people's judgments, with the weights refitted on other sources.

Run with `python -m benchmarks.quality.faithfulness [PART ...]`. The parts are `fit`, `agreement`,
`calibration`, `planted`, `exhaustive` and `spanish`. The first run takes about an hour of one
core; the cache then has the checker's answers.
"""

import random
import sys
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import spearmanr
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from tabulate import tabulate

from benchmarks.quality.faithfulness_data import (
    ENGLISH,
    FALSEHOODS,
    Checked,
    buried,
    check,
    check_exhaustively,
    planted,
    read,
)
from evalkit.arrays import Floats
from evalkit.faithfulness.calibration import (
    THRESHOLD,
    WEIGHTS,
    are_certain,
    calibrated,
    features,
    pooled,
)
from evalkit.neural.checker import load_checker

JUDGED = ("summeval", "aggrefact-cnndm", "aggrefact-xsum")
FOLDS = 5
type Rows = Iterator[list[object]]


@cache
def checked(name: str) -> Checked:
    """A judged collection; or `planted`, which teaches the weights what a flat denial is worth."""
    if name != "planted":
        return check(read(name), load_checker())
    true = read("aggrefact-cnndm")
    return check([one for kind in FALSEHOODS for one in planted(true, kind, 30)], load_checker())


def folds(collection: Checked) -> np.ndarray:
    """By the words of the source, since collections share articles and space them differently."""
    openings = (" ".join(ENGLISH.words(one.source[:400])[:12]) for one in collection.summaries)
    return np.array([zlib.crc32(opening.encode()) % FOLDS for opening in openings])


def fit(without_collection: str = "", without_fold: int = -1) -> Floats:
    """The likeliest weights, if a summary is true when all of its claims are."""
    left_out = {without_collection, "planted" * (without_collection == "aggrefact-cnndm")}
    parts = []
    # People's judgments hold few flat denials, so each planted summary counts three times.
    names = *JUDGED, *["planted"] * 3
    for collection in (checked(name) for name in names if name not in left_out):
        kept = folds(collection) != without_fold
        asked = kept[collection.owners] & ~are_certain(collection.questions, collection.answers)
        rows = features(collection.questions, collection.answers)
        summaries, owners = np.unique(collection.owners[asked], return_inverse=True)
        parts.append((rows[asked], owners, collection.column("is_true")[summaries]))

    def loss(weights: Floats) -> float:
        total = 0.0
        for rows, owners, is_true in parts:
            logs = np.bincount(owners, log_expit(rows @ weights))
            total -= np.where(is_true, logs, np.log(-np.expm1(logs))).sum()
        return total

    return minimize(loss, np.zeros(len(WEIGHTS))).x


@cache
def fold_weights() -> list[Floats]:
    return [fit(without_fold=fold) for fold in range(FOLDS)]


def held_out(collection: Checked) -> Floats:
    """Each claim's probability, by weights that were not fitted on its source."""
    each = [calibrated(collection.questions, collection.answers, one) for one in fold_weights()]
    return np.choose(folds(collection)[collection.owners], each)


def agreement_of(collection: Checked, scores: Floats, rows: object = slice(None)) -> float:
    """ROC AUC where judgments are 0 or 1, and otherwise Spearman's correlation."""
    judgments = collection.column("judgment")
    if judgments.max() <= 1:
        return roc_auc_score(judgments[rows], scores[rows])
    return spearmanr(judgments[rows], scores[rows]).statistic


def with_interval(collection: Checked, scores: Floats, less: Floats | None = None) -> str:
    """Agreement, or a gain in it, with a 95% interval from resampling the sources."""

    def figure(rows: object) -> float:
        return agreement_of(collection, scores, rows) - (
            0 if less is None else agreement_of(collection, less, rows)
        )

    _, source = np.unique([hash(one.source) for one in collection.summaries], return_inverse=True)
    groups = sorted((np.flatnonzero(source == one) for one in set(source)), key=min)
    draws = np.random.default_rng(0).integers(len(groups), size=(300, len(groups)))
    figures = [figure(np.concatenate([groups[at] for at in draw])) for draw in draws]
    low, high = np.percentile(figures, [2.5, 97.5])
    return f"{figure(slice(None)):.3f} [{low:.2f}, {high:.2f}]"


def overlaps(collection: Checked, language: str | None = None) -> Mapping[str, Floats]:
    """The share of each summary's words, and of its word pairs, that its source has."""
    stem = replace(ENGLISH, language=language).stem

    @cache
    def terms(text: str, n: int) -> list[object]:
        stems = list(map(stem, ENGLISH.words(text)))
        return [*stems] if n == 1 else [*pairwise(stems)]

    def share(peer: str, source: str, n: int) -> float:
        return np.mean([*map(set(terms(source, n)).__contains__, terms(peer, n))])

    return {
        name: np.array([share(one.peer, one.source, n) for one in collection.summaries])
        for n, name in ((1, "word overlap"), (2, "word-pair overlap"))
    }


def show_fit() -> Rows:
    yield ["", "constant", "log odds", "new words", "new number", "length"]
    yield ["all", *fit()]
    yield ["shipped", *WEIGHTS]
    yield from ([f"without {name}", *fit(name)] for name in JUDGED)


def show_agreement() -> Rows:
    yield ["", *JUDGED]
    columns: list[dict[str, object]] = []
    for name in JUDGED:
        one = checked(name)
        claims, abroad = held_out(one), calibrated(one.questions, one.answers, fit(name))
        scores = {
            "faithfulness": one.scores(claims, "mean"),
            "faithfulness-min": one.scores(claims, "min"),
            "faithfulness, collection left out": one.scores(abroad, "mean"),
            "faithfulness-min, collection left out": one.scores(abroad, "min"),
            "the checker alone, mean": one.scores(one.answers[-1], "mean"),
            **overlaps(one),
        }
        columns.append({row: with_interval(one, values) for row, values in scores.items()})
    yield from ([row, *(column[row] for column in columns)] for row in columns[0])


def show_calibration() -> Rows:
    """A summary is true if all its claims are, so the product of their probabilities is tested."""
    edges = (0, 0.3, 0.5, 0.7, 0.9, 1)
    bins = [f"{low} to {high}" for low, high in pairwise(edges)]
    yield ["", "balanced accuracy", "calibration error", *bins]
    for name in JUDGED:
        one = checked(name)
        is_true, claims = one.column("is_true"), held_out(one)
        accuracy = balanced_accuracy_score(is_true, one.scores(claims, "min") >= THRESHOLD)
        chance = one.scores(claims, "prod")
        rows = [np.digitize(chance, edges[1:-1]) == at for at in range(len(bins))]
        error = sum(abs((chance - is_true)[row].sum()) for row in rows) / len(chance)
        cells = [
            f"{chance[row].mean():.2f}: {is_true[row].mean():.2f} of {row.sum()}" for row in rows
        ]
        yield [name, accuracy, error, *cells]


def show_planted() -> Rows:
    yield ["", "summaries", "weakest", "below the threshold", "weakest, ten times the source"]
    true = read("summeval")
    for kind in FALSEHOODS:
        false = planted(true, kind, 40)
        long = [buried(one, [other.source for other in true]) for one in false]
        weakest, below = _caught(check(false, load_checker()))
        yield [kind, len(false), weakest, below, _caught(check(long, load_checker()))[0]]


def _caught(collection: Checked) -> tuple[float, float]:
    claims, weakest, below = held_out(collection), [], []
    for at, summary in enumerate(collection.summaries):
        own = claims[collection.owners == at]
        weakest.append(own[summary.planted] < np.delete(own, summary.planted).min())
        below.append(own[summary.planted] < THRESHOLD)
    return np.mean(weakest), np.mean(below)


def show_exhaustive() -> Rows:
    checker, asked = load_checker(), []

    def counted(pairs: list[tuple[str, str]]) -> Floats:
        asked.extend(pairs)
        return checker(pairs)

    def only_counted(pairs: list[tuple[str, str]]) -> Floats:
        asked.extend(pairs)
        return np.ones(len(pairs))

    whole = check(read("summeval"), counted)
    ours, asked = checker.count_tokens(asked), []
    check_exhaustively(whole, only_counted)
    theirs = checker.count_tokens(asked)
    sample = check(read("summeval", topics=10), checker)
    slow = check_exhaustively(sample, checker)
    quick, full = (one.scores(held_out(one), "mean") for one in (sample, slow))
    yield ["", "evalkit", "every passage", "ratio, or gain"]
    yield ["millions of tokens, all topics", ours / 1e6, theirs / 1e6, f"{theirs / ours:.1f}"]
    figures = agreement_of(sample, quick), agreement_of(sample, full)
    yield ["Spearman, 10 topics", *figures, with_interval(sample, quick, full)]


def show_spanish() -> Rows:
    """Most of BASSE's summaries are judged true, so as many false as true ones are drawn."""
    summaries, chance = read("basse-es"), random.Random(0)
    false = [replace(one, judgment=0) for one in summaries if one.judgment < 4]
    true = [replace(one, judgment=1) for one in summaries if one.judgment == 5]
    drawn = chance.sample(false, 30) + chance.sample(true, 30)
    one = check(drawn, load_checker(language="es"), replace(ENGLISH, language="es"))
    yield ["BASSE", "ROC AUC"]
    yield ["faithfulness", with_interval(one, one.scores(pooled(one.answers), "mean"))]
    yield ["faithfulness-min", with_interval(one, one.scores(pooled(one.answers), "min"))]
    yield from ([name, with_interval(one, own)] for name, own in overlaps(one, "es").items())


PARTS = (show_fit, show_agreement, show_calibration, show_planted, show_exhaustive, show_spanish)


def main(names: list[str]) -> None:
    parts = {part.__name__.removeprefix("show_"): part for part in PARTS}
    for name in names or parts:
        table = tabulate(parts[name](), "firstrow", "github", floatfmt=".3f")
        print(f"\n### {name}\n\n{table}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
