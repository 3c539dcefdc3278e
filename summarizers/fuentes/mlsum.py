"""`mlsum` (Fuentes, 2008): an SVM that learns from positive and unlabelled sentences."""

import math
from functools import partial
from typing import Self

import numpy as np
lazy from sklearn.svm import SVC

from evalkit.arrays import Bools, Floats
from evalkit.errors import InputError, check_choice
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.fuentes.examples import model_labels, peer_labels
from summarizers.fuentes.features import features
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.selection import best_first, select
from summarizers.svm import KernelMachine, fit_svm

_SEED_SHARE = 0.5  # of the unlabelled sentences, where the seeds are chosen automatically


class MlSum(IndexedSummarizer):
    """Ranks sentences with an SVM trained by Mapping-Convergence, and leaves out repeats.

    `positives` are the sources of the annotated `peers`' sentences that hold an SCU, or of the
    `models`' sentences. The `negatives` to start from are the sources of the peers with the lowest
    `pyramid` scores, or chosen `auto`matically. `kernel` is `rbf`, or `poly` of a `degree`. At most
    `sample` sentences of each kind are drawn, which bounds the time of training.
    """

    trains = True
    mean_: Floats
    scale_: Floats
    machine_: KernelMachine

    def __init__(
        self,
        positives: str = "peers",
        negatives: str = "pyramid",
        kernel: str = "rbf",
        degree: int = 3,
        sample: int = 2000,
        seed: int = 0,
    ) -> None:
        self.positives = positives
        self.negatives = negatives
        self.kernel = kernel
        self.degree = degree
        self.sample = sample
        self.seed = seed

    def fit(self, topics: Corpus, y: None = None) -> Self:
        check_choice("source of positives", self.positives, ["peers", "models"])
        check_choice("source of seed negatives", self.negatives, ["pyramid", "auto"])
        check_choice("kernel", self.kernel, ["rbf", "poly"])
        rows, positive, weak = self._examples([topic for topic in topics if topic.sentences])
        mean, scale = rows.mean(axis=0), rows.std(axis=0)
        scale[scale < 1e-9] = 1
        rows = (rows - mean) / scale
        draw = partial(_draw, most=self.sample, generator=np.random.default_rng(self.seed))
        positives = draw(rows[positive])
        if self.negatives == "pyramid":
            seeds, unlabelled = draw(rows[weak & ~positive]), draw(rows[~weak & ~positive])
        else:
            seeds, unlabelled = _least_like(positives, draw(rows[~positive]))
        if not len(seeds):
            raise InputError(
                "mlsum found no seed negatives, so there is a single class: "
                "give it more topics, or use a variant whose name ends in -auto"
            )
        svm = SVC(kernel=self.kernel, degree=self.degree, coef0=1, gamma=1 / rows.shape[1])
        self.machine_ = mapping_convergence(svm, positives, seeds, unlabelled)
        self.mean_, self.scale_ = mean, scale
        return self

    def _examples(self, topics: Corpus) -> tuple[Floats, Bools, Bools]:
        """The sentences of the topics with positives: features, and who is positive or weak."""
        if self.negatives == "pyramid" or self.positives == "peers":
            if not any(topic.annotations for topic in topics):
                raise InputError(
                    "this system learns from annotated peers, and the training topics have none: "
                    "put .pan files in annotations/, or use mlsum-models-auto or "
                    "uam-svm-models-auto"
                )
            by_peers = peer_labels(topics)
            weak = [labels.in_weak_peer for labels in by_peers]
            positive = [labels.holds_scu for labels in by_peers]
        else:
            weak = [np.zeros(len(topic.sentences), bool) for topic in topics]
        if self.positives == "models":
            positive = model_labels(topics)
        useful = [at for at, labels in enumerate(positive) if labels.any()]
        if not useful:
            raise InputError(
                f"mlsum found no positives: no source sentence aligns with the {self.positives} "
                f"of the training topics; give {self.positives} that draw on the documents"
            )
        return (
            np.vstack(features([topics[at] for at in useful])),
            np.concatenate([positive[at] for at in useful]),
            np.concatenate([weak[at] for at in useful]),
        )

    def _decisions(self, topic: Topic) -> Floats:
        return self.machine_.decide((features([topic])[0] - self.mean_) / self.scale_)

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        ranked = best_first(topic.sentences, self._decisions(topic))
        return select(ranked, topic.budget, index.is_redundant)


def mapping_convergence(
    svm: object, positives: Floats, negatives: Floats, unlabelled: Floats
) -> KernelMachine:
    """Train, add the unlabelled rows that come out negative, and repeat until there are none."""
    while True:
        classes = np.repeat([1, 0], [len(positives), len(negatives)])
        machine = fit_svm(svm, np.vstack([positives, negatives]), classes)
        added = machine.decide(unlabelled) < 0
        if not added.any():
            return machine
        negatives, unlabelled = np.vstack([negatives, unlabelled[added]]), unlabelled[~added]


def _least_like(positives: Floats, unlabelled: Floats) -> tuple[Floats, Floats]:
    """The mapping step: the rows that lie furthest from the positives' side, and the rest."""
    # The features are centred, so the positives' mean points from the usual sentence to theirs.
    ordered = unlabelled[np.argsort(unlabelled @ positives.mean(axis=0), kind="stable")]
    count = math.ceil(_SEED_SHARE * len(ordered))
    return ordered[:count], ordered[count:]


def _draw(rows: Floats, most: int, generator: np.random.Generator) -> Floats:
    return rows if len(rows) <= most else generator.choice(rows, most, replace=False)
