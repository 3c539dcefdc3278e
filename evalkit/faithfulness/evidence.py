"""An index of a topic's sources, which finds the sentences that bear on a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evalkit.arrays import Floats
from evalkit.faithfulness.mentions import initialisms, values_in
from evalkit.faithfulness.sentences import Statement, in_pieces, sentences_of
from evalkit.faithfulness.spelling import Spelling
from evalkit.text.analysis import Analysis
from evalkit.text.languages import function_words

type Term = str | tuple[str, str]  # a stem, or two in a row

# In words. The wide passage and a claim together fit the 512 tokens of most checkers.
_COVER, _NARROW, _WIDE = 80, 100, 300
_SHORT = 120  # sources no longer than this are given whole
_LEAST_GAIN = 0.05  # of a claim's weight, for a sentence to join its cover
_FAR = 40  # sentences; what lies further from the best one is likely about something else
_POINTS_BACK = frozenset("he she they it his her their its this these i we".split())  # noqa: SIM905
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|(?<!\w)[-−](?=\d)|[$£€¥%?+<>=≠]")


class Sources:
    """A topic's sources. A passage is a list of the numbers of its sentences, best first."""

    def __init__(self, texts: Sequence[str], analysis: Analysis) -> None:
        self._analysis = analysis
        whole = list(sentences_of(texts, analysis))
        self._wordings = {_wording(sentence.text) for sentence in whole}
        scored = [analysis.whole.scored(text) for text in texts]
        self.sentences = [
            piece for one in whole for piece in in_pieces(one, scored[one.source], analysis)
        ]
        self._lengths = np.array([len(sentence.words) for sentence in self.sentences])
        self._source = np.array([sentence.source for sentence in self.sentences])
        self._places: dict[Term, list[int]] = defaultdict(list)
        for at, sentence in enumerate(self.sentences):
            for term in self._terms([*analysis.words(sentence.speaker), *sentence.words]):
                self._places[term].append(at)
        text = "\n".join(sentence.text for sentence in whole)
        self.values = values_in(text, analysis.language)
        self.spelling = Spelling(text, function_words(analysis.language))
        self._initialisms = initialisms(text)

    def has(self, word: str) -> bool:
        """Whether a source has some form of a word."""
        return self._analysis.stem(word) in self._places or word in self._initialisms

    def has_sentence(self, claim: Statement) -> bool:
        """Whether the claim is a whole sentence of a source, but for case and punctuation."""
        return _wording(claim.text) in self._wordings

    def cover(self, claim: Statement) -> list[int]:
        """The few sentences that together hold most of the claim's rarer words and word pairs."""
        terms = self._weights(claim)
        least = _LEAST_GAIN * sum(terms.values())
        chosen: list[int] = []
        worth: Floats | float = 1
        while terms:
            gains = self._similarity(terms) * worth
            best = int(gains.argmax())
            if chosen and gains[best] <= least:
                break
            chosen.append(best)
            terms = {
                term: weight for term, weight in terms.items() if best not in self._places[term]
            }
            fits = self._lengths <= _COVER - self._lengths[chosen].sum()
            worth = fits * self._nearness(chosen[0])
        return chosen

    def worth_showing(self, claim: Statement, cover: list[int]) -> list[Statement]:
        """A cover without the sentences that add only words such as `in the`."""
        stem, stop_words = self._analysis.stem, self._analysis.stop_words
        wanted = {stem(word) for word in claim.words if word not in stop_words}
        shown: list[Statement] = []
        for sentence in (self.sentences[at] for at in cover):
            held = wanted.intersection(map(stem, sentence.words))
            if held or not shown:
                shown.append(sentence)
            wanted -= held
        return shown

    def narrow(self, cover: list[int]) -> list[int]:
        """A cover, with the sentence before each that needs it, so that `he` has a name."""
        if self._lengths.sum() <= _SHORT:
            return self._filled(cover, range(len(self.sentences)), _SHORT)
        before = [
            at - 1
            for at in cover
            if at
            and self._source[at - 1] == self._source[at]
            and not _POINTS_BACK.isdisjoint(self.sentences[at].words[:5])
        ]
        return self._filled(cover or [0], before, _NARROW)

    def wide(self, claim: Statement, narrow: list[int]) -> list[int]:
        """A narrow passage, with the like sentences, their neighbours and the source's opening."""
        best = narrow[0]
        similarity = self._similarity(self._weights(claim)) * self._nearness(best)
        worth = np.convolve(similarity / (similarity.max() or 1), [0.25, 1, 0.25])[1:-1]
        opening = worth[self._source.searchsorted(self._source[best]) :][:3]
        opening += [1, 0.5, 0.25][: len(opening)]
        return self._filled(narrow, np.argsort(-worth, kind="stable")[:_WIDE].tolist(), _WIDE)

    def premise(self, passage: list[int]) -> str:
        """A passage as a checker reads it: in the sources' order, and with who said what."""
        parts = []
        for at in sorted(passage):
            sentence = self.sentences[at]
            label = f"{sentence.speaker}: " if sentence.speaker and at - 1 not in passage else ""
            parts.append(label + sentence.text)
            if sentence.is_closed and sentence.text[-1].isalnum():
                parts[-1] += "."  # or an item of a list would run into the next
        return " ".join(parts)

    def _filled(self, passage: list[int], candidates: Sequence[int], most: int) -> list[int]:
        passage, room = [*passage], most - self._lengths[passage].sum()
        for at in candidates:
            if self._lengths[at] <= room and at not in passage:
                passage.append(at)
                room -= self._lengths[at]
        return passage

    def _terms(self, words: list[str]) -> list[Term]:
        stems = list(map(self._analysis.stem, words))
        return list(dict.fromkeys([*stems, *pairwise(stems)]))

    def _weights(self, claim: Statement) -> dict[Term, float]:
        return {
            term: math.log1p(len(self.sentences) / len(places)) / (1 + isinstance(term, tuple))
            for term in self._terms(claim.words)
            if (places := self._places.get(term))
        }

    def _similarity(self, weights: dict[Term, float]) -> Floats:
        similarity = np.zeros(len(self.sentences))
        for term, weight in weights.items():
            similarity[self._places[term]] += weight
        return similarity

    def _nearness(self, to: int) -> Floats:
        return np.where(abs(np.arange(len(self.sentences)) - to) <= _FAR, 1, 0.5)


def quotes(claim: str, premise: str) -> bool:
    """Whether the claim is an unbroken run of the premise's words."""
    return f" {_wording(claim)} " in f" {_wording(premise)} "


def _wording(text: str) -> str:
    """A text's words with the signs that change their sense: `-5`, `$5` and `5?` are not `5`."""
    return " ".join(_TOKEN.findall(text.casefold()))
