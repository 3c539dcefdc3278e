"""SemPan: a pyramid score whose SCUs are matched by entailment."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from os import PathLike

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, TopicView
from evalkit.metrics import notices
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.metrics.pyramid import PyramidScores
from evalkit.neural.checker import Checker, Judge, check_language, load_checker
from evalkit.neural.checkpoints import CHECKER, CHECKER_DIGEST
from evalkit.text.analysis import Analysis
from pyramid.matching import LIKELY, PeerMatch, Verdict
from pyramid.sempan import BLEND, blended
from pyramid.sempan_questions import QUESTIONS, Question, questions

_MEASURE = Measure(
    "sempan",
    about="The weight of each SCU times the chance that the peer says it, over an ideal summary's.",
    group="Pyramid scores",
    counted_in="pyramid-topics",
)
_HOW_FOUND = (
    "SemPan asks a checker whether the peer entails each likely SCU, and blends the answer with "
    "SoftPan's chance. Its score counts every chance by the SCU's weight. From 0.5 up, the SCU is "
    "shown as found."
)
_UNFITTED = (
    f"SemPan's blend was fitted with {CHECKER}. With {{names}} its probabilities are not "
    "calibrated: compare only scores that one checker gave"
)


@dataclass(frozen=True)
class _Checked:
    score: float
    probabilities: Floats
    asked: list[Question]


@dataclass(frozen=True)
class SemPan:
    names: tuple[str, ...]
    analysis: Analysis
    pyramids: str | None
    threshold: float
    checker: str | PathLike[str] | Judge | None
    device: str

    needs = ("pyramids",)
    measures = (_MEASURE,)

    @property
    def _softpan(self) -> PyramidScores:
        """Without embeddings, as the blend was fitted."""
        return PyramidScores(
            ("softpan",), self.analysis, self.pyramids, self.threshold, None, self.device
        )

    def _checker(self) -> Checker:
        return load_checker(self.checker, self.device, self.analysis.language)

    def signature(self) -> Mapping[str, str]:
        checker, blend = self._checker(), zlib.crc32(b"".join(BLEND.read_bytes().split()))
        version = f"{self._softpan.signature()['matcher']}+{QUESTIONS}+blend-{blend:08x}"
        return {"checker": checker.name, "weights": checker.digest, "sempan": version}

    def score(self, chunk: Campaign) -> Floats:
        """A peer without a pyramid has NaN."""
        notices.review(chunk, self.analysis.unicode)
        checked = self._checked(list(chunk.by_topic()))
        return np.array([[one.score if one else np.nan for one in checked]])

    def match(self, topic: TopicView) -> list[PeerMatch | None]:
        """Each peer's matches, or None where it has no pyramid."""
        return [
            _with_verdicts(match, checked) if match and checked else None
            for match, checked in zip(
                self._softpan.match(topic), self._checked([topic]), strict=True
            )
        ]

    def explain(self, topic: TopicView) -> Iterator[Findings]:
        for match in self.match(topic):
            scus = sorted(match.scus, key=lambda scu: -scu.weight) if match else []
            yield Findings(
                scores={"sempan": getattr(match, "sempan", np.nan)},
                scus=scus,
                verdicts={"SemPan": [scu.verdicts["sempan"] for scu in scus]},
                notes={"SemPan": _HOW_FOUND},
            )

    def _checked(self, topics: Sequence[TopicView]) -> list[_Checked | None]:
        """All the peers' questions go to the checker together, so that it can sort them."""
        checker, matches = self._checker(), self._softpan.soft(topics)
        asked = [list(questions(*match)) if match else [] for match in matches]
        pairs = [(question.premise, question.claim) for some in asked for question in some]
        check_language(checker, [match.text for match in matches if match], self.analysis.language)
        if self.checker and checker.digest != CHECKER_DIGEST:
            notices.doubt(_UNFITTED, checker.name)
        answers, ends = checker(pairs), accumulate(map(len, asked))
        return [
            _Checked(
                *blended(match.pyramid, match.score, some, answers[end - len(some) : end]), some
            )
            if match
            else None
            for match, some, end in zip(matches, asked, ends, strict=True)
        ]


def _with_verdicts(match: PeerMatch, checked: _Checked) -> PeerMatch:
    spans = {question.scu: question.span for question in checked.asked}
    scus = tuple(
        replace(scu, sempan=Verdict(chance >= LIKELY, spans.get(at, scu.span), chance))
        for at, (scu, chance) in enumerate(
            zip(match.scus, checked.probabilities.tolist(), strict=True)
        )
    )
    return replace(match, sempan=checked.score, scus=scus)
