"""The odds that a model holds a bigram: a logistic regression, kept as plain data."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
lazy from sklearn.feature_extraction.text import CountVectorizer
lazy from sklearn.linear_model import LogisticRegression

from evalkit.arrays import Floats
from evalkit.errors import InputError
from evalkit.text.languages import is_english
from summarizers.corpus import Corpus
from summarizers.cover.bigrams import Bigrams, bigrams
from summarizers.index import StemIndex, indexes
from summarizers.targets import usable_models

SHIPPED = Path(__file__).with_name("odds.json")

_PENALTY = 4.0
_FEWEST_TOPICS = 25  # that must hold a word or bigram for it to get a weight of its own
_LEAST_WEIGHT = 0.03
_ONE_IN = 16  # of the bigrams that one sentence and no model holds, which are most of them


@dataclass(frozen=True)
class BigramOdds:
    intercept: float
    features: dict[str, float]
    terms: dict[str, float]  # of common stems and bigrams

    def predict(self, own: Bigrams, index: StemIndex) -> Floats:
        """The log-odds of each of a topic's bigrams."""
        of_stems, of_bigrams = (
            np.array([self.terms.get(term, 0) for term in terms], float)
            for terms in (index.stems, own.columns)
        )
        weighted = sum(own.features[name] * weight for name, weight in self.features.items())
        return np.asarray(self.intercept + weighted + of_stems[own.stems].sum(axis=1) + of_bigrams)


@cache
def shipped_odds(language: str | None = None) -> BigramOdds:
    """Fitted on DUC 2006 by `python -m benchmarks.quality.duc --fit`."""
    odds = BigramOdds(**json.loads(SHIPPED.read_text("utf-8")))
    return odds if is_english(language) else replace(odds, terms={})


def fit_odds(topics: Corpus) -> BigramOdds:
    """Learn from the share of each topic's models that hold each of its bigrams."""
    features, shares, stands_for = [], [], []
    spelt: list[str] = []
    holders = Counter[str]()
    for topic, index, own in zip(topics, indexes(topics), bigrams(topics), strict=True):
        holders.update([*index.stems, *own.columns])
        share = (own.counts(map(index.stems_of, usable_models(topic))) > 0).mean(axis=0)
        plain = (share == 0) & (own.features["sentences"] == 0)
        rows = np.flatnonzero(~plain | (np.arange(len(share)) % _ONE_IN == 0))
        features.append(np.column_stack([*own.features.values()])[rows])
        spelt += map([*own.columns].__getitem__, rows.tolist())
        shares.append(share[rows])
        stands_for.append(np.where(plain[rows], _ONE_IN, 1))
    dense, share = np.vstack(features), np.concatenate(shares)
    if not share.any() or share.min() == 1:
        raise InputError(
            "cover must see both bigrams that the models repeat and bigrams that they do not: "
            "train on more topics, or use it untrained"
        )
    # The empty term only keeps the vocabulary from being empty.
    terms = ["", *sorted(term for term, count in holders.items() if count >= _FEWEST_TOPICS)]
    lexical = CountVectorizer(analyzer=lambda bigram: [bigram, *bigram.split()], vocabulary=terms)
    mean = dense.mean(axis=0)
    design = hstack([csr_array(dense - mean), lexical.transform(spelt)], format="csr")
    # Each row counts as a positive by its share, and as a negative by the rest.
    weights = np.concatenate([1 - share, share]) * np.tile(np.concatenate(stands_for), 2)
    rows = np.flatnonzero(weights)
    fitted = LogisticRegression(alpha=_PENALTY, solver="newton-cg", tol=1e-6)
    fitted.fit(design[rows % len(share)], rows >= len(share), weights[rows])
    of_features, of_terms = np.split(fitted.coef_[0].round(3), [len(mean)])
    return BigramOdds(
        round(float(fitted.intercept_[0] - mean @ of_features), 3),
        dict(zip(own.features, of_features.tolist(), strict=True)),
        {t: w for t, w in zip(terms, of_terms.tolist(), strict=True) if abs(w) >= _LEAST_WEIGHT},
    )
