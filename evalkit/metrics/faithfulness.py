"""Faithfulness: how likely it is that the sources support each sentence of a peer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.findings import Claim, Findings, Passage
from evalkit.metrics.protocol import Measure
from evalkit.text.analysis import Analysis
lazy from evalkit.faithfulness.calibration import THRESHOLD, calibrated, pooled
lazy from evalkit.faithfulness.checking import Inquiry, answers_to, questions_of
lazy from evalkit.faithfulness.evidence import Sources
lazy from evalkit.neural.checker import Checker, load_checker
lazy from evalkit.neural.checkpoints import CHECKER_DIGEST
lazy from evalkit.text.guessing import guess_language
lazy from evalkit.text.languages import LANGUAGES

_METHOD = "claims1"  # in the signature: change it with any rule or weight that can move a score
_NO_CLAIM = "faithfulness is 0 for {peers} with no claim to check: {names}"


@dataclass(frozen=True)
class Faithfulness:
    names: tuple[str, ...]
    analysis: Analysis
    checker: Any
    device: str

    needs = ("sources",)
    measures = (
        Measure(
            "faithfulness",
            about="The mean probability that the sources support a sentence of the peer.",
            group="Faithfulness",
            label="mean",
            leads=True,
        ),
        Measure(
            "faithfulness-min",
            about="The probability that the sources support the peer's weakest sentence.",
            metric="faithfulness",
            group="Faithfulness",
            label="min",
        ),
    )

    def signature(self) -> Mapping[str, str]:
        checker = self._checker()
        return {"checker": checker.name, "weights": checker.digest, "faithfulness": _METHOD}

    def score(self, chunk: Campaign) -> Floats:
        return np.array([_scores(claims) for claims in self.claims(chunk)]).T

    def claims(self, chunk: Campaign) -> list[list[Claim]]:
        """The checked sentences of each peer."""
        doubts: list[tuple[str, str]] = []
        with notices.gathered.set(doubts):
            notices.review(chunk, self.analysis.unicode)
        found = self._checked(list(chunk.by_topic()))
        for kind, name in doubts:
            if kind != notices.PREAMBLE:  # which is never a claim, and so needs no stripping
                notices.doubt(kind, name)
        for row, claims in enumerate(found):
            if not claims:
                notices.doubt(_NO_CLAIM, chunk.peer_name(row))
        return found

    def explain(self, topic: TopicView) -> Iterator[Findings]:
        note = (
            "Each sentence has the probability that the sources support it, and counts as "
            f"supported from {THRESHOLD}. The scores are the mean and the least of these."
        )
        for claims in self._checked([topic]):
            scores = dict(zip((one.name for one in self.measures), _scores(claims), strict=True))
            yield Findings(scores, claims=claims, notes={"Faithfulness": note})

    def _checker(self) -> Checker:
        return load_checker(self.checker, self.device, self.analysis.language)

    def _checked(self, topics: Sequence[TopicView]) -> list[list[Claim]]:
        checker, analysis = self._checker(), self.analysis.unicode
        by_peer = []
        for topic in topics:
            if checker.english_only:
                _check_english(topic, checker.name, insists=analysis.language is not None)
            sources = _indexed(tuple(topic.sources), analysis)
            if not sources.sentences:
                raise InputError(notices.none_usable(f"topic {topic.name}", "source"))
            by_peer += [questions_of(peer, sources, analysis) for peer in topic.peers]
        questions = [question for own in by_peer for question in own]
        answers = answers_to(questions, checker)
        if callable(self.checker):
            probabilities = answers[-1]  # the user's judge has the last word
        elif checker.digest == CHECKER_DIGEST:  # the one that the weights were fitted to
            probabilities = calibrated(questions, answers)
        else:
            probabilities = np.where([one.is_copy for one in questions], 1, pooled(answers))
        claims = map(_claim, questions, probabilities.tolist(), strict=True)
        return [list(islice(claims, len(own))) for own in by_peer]


@lru_cache(maxsize=2)  # a `Scorer` brings the same sources with every peer
def _indexed(sources: tuple[str, ...], analysis: Analysis) -> Sources:
    return Sources(sources, analysis)


def _check_english(topic: TopicView, checker: str, insists: bool) -> None:
    """A guess can be wrong, so a user who names English is refused only if a whole topic is not."""
    if insists and not guess_language(*topic.sources, *topic.peers):
        return
    kinds = ["a source"] * len(topic.sources)
    kinds += [f"the peer of system {system}" for system in topic.systems]
    for kind, text in zip(kinds, [*topic.sources, *topic.peers], strict=True):
        if code := guess_language(text):
            raise InputError(
                f"{kind} on topic {topic.name} seems to be in {LANGUAGES[code]}, and {checker} "
                f"knows only English: give --language {code}, or a --checker that knows it"
            )


def _claim(question: Inquiry, probability: float) -> Claim:
    evidence = tuple(Passage(sentence.source, sentence.span) for sentence in question.evidence)
    unsourced = tuple(sorted([*question.numbers, *question.names]))
    return Claim(question.span, probability, probability >= THRESHOLD, evidence, unsourced)


def _scores(claims: Sequence[Claim]) -> tuple[float, float]:
    """A peer that claims nothing has said nothing true."""
    probabilities = [claim.probability for claim in claims] or [0.0]
    return sum(probabilities) / len(probabilities), min(probabilities)
