"""scikit-learn's boosted trees and linear models, kept as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from sklearn.ensemble import GradientBoostingRegressor
lazy from sklearn.linear_model import LogisticRegression, Ridge
lazy from sklearn.preprocessing import StandardScaler

from evalkit.arrays import Floats, Ints
from summarizers.stages import stage

_ROWS_AT_A_TIME = 256


@dataclass(frozen=True)
class Linear:
    weights: Floats
    intercept: float

    def predict(self, features: Floats) -> Floats:
        return np.asarray(features @ self.weights + self.intercept)


@dataclass(frozen=True)
class Trees:
    """The nodes of all the trees, end to end. Both children of a leaf are the leaf itself."""

    roots: Ints
    feature: Ints
    threshold: Floats
    children: Ints  # for a feature up to the threshold, then for one above it
    value: Floats
    base: float

    def __post_init__(self) -> None:
        nodes = np.arange(len(self.value))[:, None]
        if self.children.shape != (len(nodes), 2) or (self.children < nodes).any():
            raise ValueError("each node must lead on to two later ones")
        if self.feature.shape != self.value.shape or self.threshold.shape != self.value.shape:
            raise ValueError("each node must have a feature and a threshold")

    def predict(self, features: Floats) -> Floats:
        starts = range(0, len(features), _ROWS_AT_A_TIME)
        return np.concatenate([self._sums(features[at : at + _ROWS_AT_A_TIME]) for at in starts])

    def _sums(self, features: Floats) -> Floats:
        rounded = features.astype(np.float32)  # as scikit-learn's trees see them
        nodes = np.tile(self.roots, (len(features), 1))
        while True:
            above = np.take_along_axis(rounded, self.feature[nodes], 1) > self.threshold[nodes]
            nodes, before = self.children[nodes, above.view(np.int8)], nodes
            if np.array_equal(nodes, before):
                return np.asarray(self.base + self.value[nodes].sum(axis=1))


def trees_of(fitted: Any) -> Trees:
    """A fitted `GradientBoostingRegressor` as data."""
    trees = [estimator.tree_ for estimator in fitted.estimators_[:, 0]]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        own = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(own < 0, np.arange(len(own))[:, None], own))
    return Trees(
        roots,
        np.concatenate([np.maximum(tree.feature, 0) for tree in trees]),
        np.concatenate([tree.threshold for tree in trees]),
        np.concatenate(children),
        np.concatenate([tree.value.ravel() for tree in trees]) * fitted.learning_rate,
        float(fitted.init_.constant_.item()),
    )


def fit_trees(features: Floats, targets: Floats, seed: int) -> Trees:
    """Many small trees on random parts of the data: a few hundred topics bear no more."""
    boosting = GradientBoostingRegressor(
        n_estimators=300,
        learning_rate=0.025,
        max_depth=3,
        min_samples_leaf=30,
        max_features=0.1,
        subsample=0.4,
        random_state=seed,
    )
    with stage(boosting.n_estimators, "trees") as advance:

        def grown(*_: object) -> None:
            advance(1)  # a monitor that returned its result could stop the boosting

        return trees_of(boosting.fit(features, targets, monitor=grown))


def fit_ridge(features: Floats, targets: Floats, penalty: float) -> Linear:
    """Ridge regression, with the penalty on standardised features."""
    scaler = StandardScaler().set_output(transform="default").fit(features)
    ridge = Ridge(penalty).fit(scaler.transform(features), targets)
    weights = ridge.coef_ / scaler.scale_
    return Linear(weights, float(ridge.intercept_ - scaler.mean_ @ weights))


def fit_logistic(features: Floats, shares: Floats) -> Linear:
    """Logistic regression on shares from 0 to 1. It predicts log-odds."""
    # Each row counts as a positive by its share, and as a negative by the rest.
    weights = np.concatenate([1 - shares, shares])
    rows = np.flatnonzero(weights)
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        features[rows % len(shares)], rows >= len(shares), weights[rows]
    )
    return Linear(fitted.coef_[0], float(fitted.intercept_[0]))
