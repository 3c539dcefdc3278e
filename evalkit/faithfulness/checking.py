"""Asking a checker about claims: first with a narrow passage, and if need be with a wide one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Floats
from evalkit.faithfulness.evidence import Sources, quotes
from evalkit.faithfulness.mentions import Span, unsourced_names, unsourced_numbers
from evalkit.faithfulness.sentences import Statement, claims_of
from evalkit.text.analysis import Analysis

type Ask = Callable[[list[tuple[str, str]]], Floats]

SURE = 0.75  # a first answer below this brings a second question


@dataclass(frozen=True)
class Inquiry:
    """A claim with its evidence, and what its words alone say of it."""

    claim: str
    span: Span
    evidence: list[Statement]
    narrow: str
    wide: str
    is_copy: bool  # a whole sentence of a source, about which nothing need be asked
    is_quote: bool  # any unbroken run of the narrow passage
    words: int
    new_words: int  # content words that no source has
    numbers: list[Span]  # numbers and dates that no source has
    names: list[Span]


def questions_of(peer: str, sources: Sources, analysis: Analysis) -> list[Inquiry]:
    """A question for each claim of a peer."""
    scored, stop_words = analysis.scored(peer), analysis.stop_words
    questions = []
    for claim in claims_of(peer, analysis):
        cover = sources.cover(claim)
        narrow = sources.narrow(cover)
        premise, (start, end) = sources.premise(narrow), claim.span
        numbers = unsourced_numbers(scored[start:end], sources.values, analysis.language)
        names = unsourced_names(scored[start:end], sources.has, analysis)
        questions.append(
            Inquiry(
                sources.spelling.restore(claim.text),
                claim.span,
                sources.worth_showing(claim, cover),
                premise,
                sources.premise(sources.wide(claim, narrow)),
                sources.has_sentence(claim),
                quotes(claim.text, premise),
                len(claim.words),
                sum(word not in stop_words and not sources.has(word) for word in claim.words),
                [(start + first, start + last) for first, last in numbers],
                [(start + first, start + last) for first, last in names],
            )
        )
    return questions


def answers_to(questions: Sequence[Inquiry], ask: Ask) -> Floats:
    """The checker's first and last answer to each question, in two rows."""
    answers = np.ones((2, len(questions)))
    if asked := [at for at, one in enumerate(questions) if not one.is_copy]:
        answers[:, asked] = ask([(questions[at].narrow, questions[at].claim) for at in asked])
    doubted = np.flatnonzero(answers[0] < SURE).tolist()
    if asked := [at for at in doubted if questions[at].wide != questions[at].narrow]:
        answers[1, asked] = ask([(questions[at].wide, questions[at].claim) for at in asked])
    return answers
