"""`qasum`: the sentences that could answer simple questions made from the narrative."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Floats, Ints
from summarizers.corpus import Sentence, Topic
from summarizers.fuentes.lexchain import by_chains
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.nouns import names, nouns
from summarizers.selection import select

_FEWEST_RETRIEVED = 30  # sentences, for a question
_WIDEST = 3  # sentences in a passage
_FOCUS, _OTHER, _NOUN, _NAME = 1, 2, 3, 4  # the priorities of keywords

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b"
_CALENDAR = rf"(?:{_MONTH}|[A-Z][a-z]+day\b)"
# What a candidate answer of each type looks like.
_ANSWERS = {
    "who": re.compile(
        rf"(?<!\bin)(?<!\bat)(?<!\bnear) (?!{_CALENDAR})[A-Z][\w.]+ (?:of |[A-Z]\. )?[A-Z]\w+"
        r"|[A-Z]\w+ (?:said|says|told)\b|\b(?:said|by) [A-Z]\w+"
    ),
    "when": re.compile(
        rf"\b(?:1[5-9]|20)[0-9][0-9]s?\b|{_MONTH}\.? [0-9]| {_CALENDAR}"
        r"|\b(?:last|next|this) (?:year|month|week|century)\b|\b(?:years|months|days) ago\b"
    ),
    "where": re.compile(
        r"\b(?:[Ii]n|[Aa]t|[Nn]ear|[Ff]rom|[Aa]cross|[Oo]utside|[Tt]hroughout) (?:the )?"
        rf"(?:[a-z]+ern )?(?!{_CALENDAR})[A-Z]"
    ),
}
_WH = re.compile(r"\W*(who|when|where)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FactQuestion:
    types: tuple[str, ...]  # one, or all three where the narrative does not say
    keywords: Ints  # stems, the most important first
    priorities: Floats


class QaSum(IndexedSummarizer):
    """Question answering as summarisation. What the answers leave of the budget goes to chains."""

    english_only = follows_query = True

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        answers = select(_answers(topic, index), topic.budget, index.is_redundant)
        return select([*answers, *by_chains(topic, index)], topic.budget, index.is_redundant)


def fact_questions(topic: Topic, index: StemIndex) -> Iterator[FactQuestion]:
    """Each part of the narrative as who, when or where, with keywords that the documents hold."""
    priority = np.select([names(topic, index), nouns(topic, index)], [_NAME, _NOUN], _OTHER)
    present = index.content[index.sentences].sum(axis=0) > 0
    in_title = index.tally(topic.title) > 0
    for row, text in enumerate(index.asked, index.questions.start):
        keywords = index.ids[index.rows == row]
        keywords = np.array([*dict.fromkeys(keywords[present[keywords]].tolist())], np.int64)
        priorities = priority[keywords] + in_title[keywords] / 2
        # The focus names what is asked for, as "steps" does, and an answer seldom repeats it.
        if index.has_query and len(keywords) and priorities[0] in (_OTHER, _NOUN):
            priorities[0] = _FOCUS
        order = np.lexsort((-index.spread[keywords], -priorities))
        wh = _WH.match(text)
        types = (wh[1].lower(),) if wh else tuple(_ANSWERS)
        yield FactQuestion(types, keywords[order], priorities[order])


def passages(question: FactQuestion, index: StemIndex) -> Bools:
    """The sentences with a keyword in passages that hold all the keywords.

    While they are too few, the passages widen, and then the last keyword is dropped.
    """
    held = index.content[index.sentences][:, question.keywords].toarray() > 0
    found = np.zeros(len(held), bool)
    fewest = min(_FEWEST_RETRIEVED, len(held) / 4)
    for kept in (held[:, :count] for count in range(held.shape[1], 0, -1)):
        for width in range(1, _WIDEST + 1):
            members = np.minimum(np.arange(len(held))[:, None] + np.arange(width), len(held) - 1)
            whole = index.documents[members[:, -1]] == index.documents
            members = members[whole & kept[members].any(axis=1).all(axis=1)].ravel()
            found[members] |= kept[members].any(axis=1)
            if found.sum() >= fewest:
                return found
    return found


def _answers(topic: Topic, index: StemIndex) -> Iterator[Sentence]:
    """One at a time, the sentence that best answers the questions and least repeats the others."""
    merit = np.zeros(len(topic.sentences))
    for question in fact_questions(topic, index):
        rows = np.flatnonzero(passages(question, index))
        answered = [
            np.mean(
                [bool(_ANSWERS[kind].search(topic.sentences[at].text)) for kind in question.types]
            )
            for at in rows
        ]
        weights = index.content[rows][:, question.keywords] @ question.priorities
        merit[rows] += np.sqrt(answered) * weights / question.priorities.sum()
    rows = np.flatnonzero(merit)
    merit, overlap = merit[rows] * index.centrality[rows], np.zeros(len(rows))
    for _ in rows:
        best = int(np.argmax(merit * (1 - overlap.clip(max=0.99))))
        yield topic.sentences[rows[best]]
        merit[best] = -np.inf
        overlap = np.maximum(overlap, index.similarities(rows, rows[[best]])[:, 0])
