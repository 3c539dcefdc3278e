"""Cutting a sentence into content units, by its punctuation and its English connectives."""

import re
from dataclasses import dataclass
from itertools import accumulate

from pyramid.language import (
    ADVERBS,
    AUXILIARIES,
    COORDINATORS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
    SUBORDINATORS,
    VERBS,
    Language,
)
from pyramid.scus import Span

_FEWEST_WORDS = 3  # in a unit, function words apart
_LONGEST_SUBJECT = 8
_STOP = re.compile("[;；؛]")
_PAUSE = re.compile(r"[()—，、：،（）]|--|[,:]\W*\s|\s[-–]\s")
_CONNECTIVES = COORDINATORS | RELATIVES | SUBORDINATORS
_EMPTY = FUNCTION_WORDS | _CONNECTIVES | PREPOSITIONS
# A unit reads better without these at its start.
_LINKS = COORDINATORS | RELATIVES | {"although", "because", "though", "whereas", "while"}
_PAIRS = ("()", "[]", "“”", '""')


@dataclass(frozen=True)
class Clause:
    """A unit's place in its sentence, and a label that can be read without the sentence."""

    span: Span
    label: str


def clauses(sentence: str, language: Language) -> list[Clause]:
    """The units of a sentence, in order. They do not overlap."""
    parsed = _Sentence(sentence, language)
    return parsed.clauses() if parsed.words else []


class _Sentence:
    """A sentence's tokens. Methods take and give ranges of them."""

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.words, self.spans = text, language.words(text), language.spans(text)
        ends = [0, *(end for _, end in self.spans)]
        self.gaps = [text[end:start] for end, (start, _) in zip(ends, self.spans, strict=False)]
        self.content = [0, *accumulate(word not in _EMPTY for word in self.words)]
        self.verbs = [self._is_verb(at) for at in range(len(self.words))]

    def clauses(self) -> list[Clause]:
        found, subject, head = [], "", ""
        for first, end in self._cut():
            start = first
            while first and self.words[start] in _LINKS:
                start += 1
            verb = next((at for at in range(start, end) if self.verbs[at]), None)
            opening = next((at for at in range(start, end) if self.words[at] not in ADVERBS), start)
            lead = ""
            if verb == opening and first:
                # A relative clause is about the words before it; any other shares the subject.
                relative = self.words[start - 1] in RELATIVES and start == first + 1
                lead = self._phrase_before(first) if relative or not subject else subject
            elif verb is not None and verb > opening and self.words[start] not in SUBORDINATORS:
                subject, head = self._subject(start, verb)
            elif first and head:
                lead = f"{head} …"
            span = self._span(start, end)
            label = " ".join(f"{lead} {self.text[slice(*span)]}".split())
            found.append(Clause(span, label))
        return found

    def _is_verb(self, at: int) -> bool:
        word = self.words[at]
        if at and ("-" in self.gaps[at][-1:] or self.words[at - 1] in DETERMINERS | PREPOSITIONS):
            return False
        past = len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "dred"))
        is_name = self.text[self.spans[at][0]].isupper()
        return (past or word in AUXILIARIES or word in VERBS) and not is_name

    def _strength(self, at: int) -> int:
        """How surely a new unit starts at this token; 0 if it cannot."""
        gap, word = self.gaps[at], self.words[at]
        if _STOP.search(gap):
            return 6
        if _PAUSE.search(gap):
            return 5 if word in _CONNECTIVES else 3
        if word not in _CONNECTIVES or "-" in gap or self.words[at - 1] in _EMPTY:
            return 0
        if word not in COORDINATORS:
            return 2
        following = self.words[at + 1 : at + 2]
        starts_clause = any(self.verbs[at + 1 : at + 2]) or PRONOUNS.intersection(following)
        return 4 if starts_clause or word == "but" else 1

    def _cut(self) -> list[Span]:
        """Cut at the surest place that leaves enough on both sides, and then cut each side."""
        places = {at: sure for at in range(1, len(self.words)) if (sure := self._strength(at))}
        pieces, pending = [], [(0, len(self.words))]
        while pending:
            start, end = pending.pop()
            before, after = self.content[start], self.content[end]
            options = [
                (places[at], smaller, at)
                for at in range(start + 1, end)
                if at in places
                and (smaller := min(self.content[at] - before, after - self.content[at]))
                >= _FEWEST_WORDS
            ]
            if options:
                at = max(options)[2]
                pending += [(at, end), (start, at)]
            else:
                pieces.append((start, end))
        return pieces

    def _subject(self, start: int, verb: int) -> tuple[str, str]:
        """A clause's subject, and the same with its verb. Empty if it is too long to repeat."""
        end = verb
        while self.words[end - 1] in ADVERBS:
            end -= 1
        pauses = [at for at in range(start + 1, end) if _PAUSE.search(self.gaps[at])]
        if pauses and not _PAUSE.search(self.gaps[end]):  # what precedes is a place or a time
            start = pauses[-1]
        if end - start > _LONGEST_SUBJECT:
            return "", ""
        last = verb
        while last + 1 < len(self.words) and (
            self.verbs[last + 1] or self.words[last + 1] in ("be", "been", "not", "t")
        ):
            last += 1
        return self._text(start, end), self._text(start, last + 1)

    def _phrase_before(self, end: int) -> str:
        """The noun phrase that ends here."""
        start = end - 1
        while start > max(0, end - 4) and not (
            self.words[start - 1] in _EMPTY
            or self.verbs[start - 1]
            or _PAUSE.search(self.gaps[start])
        ):
            start -= 1
        if start and self.words[start - 1] in DETERMINERS:
            start -= 1
        return self._text(start, end)

    def _text(self, start: int, end: int) -> str:
        return self.text[slice(*self._span(start, end))]

    def _span(self, start: int, end: int) -> Span:
        """The characters of some tokens, with the signs, quotes and brackets that belong to them."""
        first, last = self.spans[start][0], self.spans[end - 1][1]
        first -= first > 0 and self.text[first - 1] in "$£€#"
        last += self.text[last : last + 1] == "%"
        for opening, closing in _PAIRS:
            inside = self.text[first:last]
            opened, closed = inside.count(opening), inside.count(closing)
            if opened % 2 if opening == closing else opened != closed:
                if self.text[last : last + 1] == closing:
                    last += 1
                elif first and self.text[first - 1] == opening:
                    first -= 1
        return first, last
