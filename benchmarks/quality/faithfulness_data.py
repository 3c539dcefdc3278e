"""Judged summaries with their sources, falsified copies of them, and the exhaustive method."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from benchmarks.harness import DATA
from evalkit.arrays import Floats
from evalkit.faithfulness.checking import Ask, Inquiry, answers_to, questions_of
from evalkit.faithfulness.evidence import Sources
from evalkit.text.analysis import Analysis

ENGLISH = Analysis().unicode
_PASSAGE = 100  # words: the most that a first question has


@dataclass(frozen=True)
class Judged:
    peer: str
    source: str
    judgment: float
    is_true: bool  # on a scale of 1 to 5, most of its judges gave it 5
    planted: int | None = None  # the place of its false sentence


@dataclass(frozen=True)
class Checked:
    """Summaries with their claims, and the checker's answers about those."""

    summaries: Sequence[Judged]
    questions: Sequence[Inquiry]
    owners: np.ndarray  # the summary of each question
    answers: Floats

    def scores(self, probabilities: Floats, how: str) -> Floats:
        """Each summary's `mean`, `min` or `prod` of its claims' probabilities."""
        by_summary = pd.Series(probabilities).groupby(self.owners).agg(how)
        return by_summary.reindex(range(len(self.summaries)), fill_value=0).to_numpy()

    def column(self, name: str) -> np.ndarray:
        return np.array([getattr(summary, name) for summary in self.summaries])


def read(name: str, topics: int | None = None) -> list[Judged]:
    """A collection, or a seeded sample of its topics."""
    folder, keys = DATA / "judged" / name, {"topic": str, "system": str}
    peers, sources = (
        pd.read_json(folder / f"{side}.jsonl", lines=True, dtype=keys)
        for side in ("peers", "sources")
    )
    judged = pd.read_csv(folder / "judgments.csv", dtype=keys)
    means = judged.groupby([*keys], as_index=False)["consistency"].mean()
    if topics:
        sources = sources.sample(topics, random_state=0)
    rows = peers.merge(sources, on="topic").merge(means, on=[*keys])
    least = 4.5 if means["consistency"].max() > 1 else 0.5
    return [
        Judged(row.text_x, row.text_y, row.consistency, row.consistency > least)
        for row in rows.itertuples()
    ]


@lru_cache(maxsize=128)
def indexed(source: str, analysis: Analysis = ENGLISH) -> Sources:
    return Sources([source], analysis)


def check(summaries: Sequence[Judged], ask: Ask, analysis: Analysis = ENGLISH) -> Checked:
    own = [questions_of(one.peer, indexed(one.source, analysis), analysis) for one in summaries]
    questions = [question for some in own for question in some]
    owners = np.repeat(range(len(own)), list(map(len, own)))
    return Checked(summaries, questions, owners, answers_to(questions, ask))


def check_exhaustively(checked: Checked, ask: Ask) -> Checked:
    """Each claim's best answer over all passages of its source."""
    pairs = [
        [(passage, question.claim) for passage in _passages(checked.summaries[owner].source)]
        for question, owner in zip(checked.questions, checked.owners, strict=True)
    ]
    answers = ask([pair for own in pairs for pair in own])
    starts = np.cumsum([0, *map(len, pairs[:-1])])
    return replace(checked, answers=np.tile(np.maximum.reduceat(answers, starts), (2, 1)))


def _passages(source: str) -> Iterator[str]:
    """Runs of sentences, each starting with the last of the run before, so no pair is parted."""
    sources, run = indexed(source), []
    for at in range(len(sources.sentences)):
        if len(run) > 1 and sum(len(sources.sentences[one].words) for one in [*run, at]) > _PASSAGE:
            yield sources.premise(run)
            run = run[-1:]
        run.append(at)
    yield sources.premise(run)


def _changed_number(claim: str, source: str, chance: random.Random) -> str | None:
    if not (found := re.search(r"(?<![\w.,-])[1-9]\d*", claim)):
        return None
    return claim[: found.start()] + str(int(found[0]) + chance.randint(2, 9)) + claim[found.end() :]


def _swapped_name(claim: str, source: str, chance: random.Random) -> str | None:
    """The new name is from the source, so that no look-up can catch it."""
    name = r"[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})+"
    others = [
        other
        for other in sorted({*re.findall(rf"(?<=[a-z,] ){name}", source)})
        if not any(word in claim for word in other.split())
    ]
    found = re.search(rf"\b(?!The ){name}", claim)
    return claim.replace(found[0], chance.choice(others), 1) if found and others else None


def _negated(claim: str, source: str, chance: random.Random) -> str | None:
    auxiliary = r"\b(is|are|was|were|will|would|could|(?:has|have|had)(?= been| \w+ed\b)) "
    negated = re.sub(auxiliary, r"\1 not ", claim, count=1)
    return None if negated == claim or re.search(r"\bnot\b|n't|\bnever\b", claim) else negated


FALSEHOODS: dict[str, Callable[[str, str, random.Random], str | None]] = {
    "changed number": _changed_number,
    "swapped name": _swapped_name,
    "negation": _negated,
}


def planted(summaries: Sequence[Judged], kind: str, count: int) -> list[Judged]:
    """True summaries of three sentences or more, of which one is made false. No source has two."""
    chance, found = random.Random(kind), {}
    for summary in chance.sample(summaries, len(summaries)):
        if len(found) == count or summary.source in found or summary.judgment not in (1, 5):
            continue
        claims = [one.claim for one in questions_of(summary.peer, indexed(summary.source), ENGLISH)]
        if not summary.is_true or len(claims) < 3:
            continue
        at = chance.randrange(len(claims))
        if false := FALSEHOODS[kind](claims[at], summary.source, chance):
            peer = "\n".join([*claims[:at], false, *claims[at + 1 :]])
            found[summary.source] = Judged(peer, summary.source, 0, False, at)
    return list(found.values())


def buried(summary: Judged, sources: Sequence[str]) -> Judged:
    """With its source at the end of nine others."""
    others = [source for source in dict.fromkeys(sources) if source != summary.source]
    before = random.Random(summary.peer).sample(others, 9)
    return replace(summary, source="\n\n".join([*before, summary.source]))
