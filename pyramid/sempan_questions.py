"""What SemPan asks a checker: few questions, and short ones, chosen by SoftPan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pyramid.language import Language
from pyramid.scus import Pyramid, Span
from pyramid.softpan import SoftPanScore
from pyramid.terms import term_of

QUESTIONS = "questions1"  # the version of these rules, for the signature
_PLAUSIBLE = 0.15  # SoftPan's probability, from which an SCU is worth a question
_ALWAYS_ASKED = 4  # of a peer's likeliest SCUs: a paraphrase may share no word with its SCU
_ASKED_OF_A_SENTENCE = 12  # a peer of one sentence is cheap to ask about, and paraphrases most
_SHORT = 2  # sentences in a peer that is its own premise where no word points at one


@dataclass(frozen=True)
class Question:
    """Whether a premise from the peer entails an SCU, which is a place in the pyramid."""

    scu: int
    premise: str
    claim: str
    span: Span  # of the premise's main sentence


def questions(
    pyramid: Pyramid, language: Language, peer: str, soft: SoftPanScore
) -> Iterator[Question]:
    """The questions about one peer, whose SoftPan score is given."""
    spans = soft.sentences
    sentences = [_one_line(peer[start:end], language) for start, end in spans]
    held = [_content(sentence, language) for sentence in sentences]
    for scu in _worth_asking(soft) if any(held) else ():
        best, claim = int(soft.best[scu]), _one_line(pyramid.scus[scu].label, language)
        if soft.probabilities[scu] == 1 and _is_copy(sentences[best], pyramid, language):
            continue
        if best >= 0:
            # With one model, SCUs are small facts that people piece together from the whole
            # peer. With several, they look for each in one place.
            near = range(len(held)) if len(pyramid.models) == 1 else range(best)[-1:]
            chosen = _completed(best, near, held, _content(claim, language))
            yield Question(scu, " ".join(sentences[at] for at in chosen), claim, spans[best])
        elif len(sentences) <= _SHORT:
            yield Question(scu, " ".join(sentences), claim, (spans[0][0], spans[-1][1]))


def _one_line(text: str, language: Language) -> str:
    return language.tidy(text).replace("\n", " ")


def _is_copy(sentence: str, pyramid: Pyramid, language: Language) -> bool:
    """Whether it adds nothing to a model's words. "It is false that" would undo them."""
    return _spelt(sentence, language) in _spelt(pyramid.text, language)


@lru_cache(maxsize=64)
def _spelt(text: str, language: Language) -> str:
    return f" {' '.join(language.words(text))} "


@lru_cache(maxsize=1024)
def _content(text: str, language: Language) -> frozenset[str]:
    terms = (term_of(word, language) for word in language.words(text))
    return frozenset(term.long for term in terms if term.is_content)


def _worth_asking(soft: SoftPanScore) -> list[int]:
    chances = soft.probabilities
    always = _ASKED_OF_A_SENTENCE if len(soft.sentences) == 1 else _ALWAYS_ASKED
    worth = chances > _PLAUSIBLE
    worth[np.argsort(-chances, kind="stable")[:always]] = True
    places: list[int] = np.flatnonzero(worth).tolist()
    return places


def _completed(
    best: int, others: Sequence[int], held: Sequence[frozenset[str]], wanted: frozenset[str]
) -> list[int]:
    """The best sentence, and the one that adds most of what it lacks, such as a name."""
    lacking = wanted - held[best]
    useful = [at for at in others if lacking & held[at]]
    if not useful:
        return [best]
    # Among equals, the nearest, and the earlier of two.
    other = max(useful, key=lambda at: (len(lacking & held[at]), -abs(at - best), -at))
    return sorted([best, other])
