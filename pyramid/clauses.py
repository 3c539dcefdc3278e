"""Cutting a sentence into content units, by its punctuation and its English connectives."""

import re
from collections import deque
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
_LONGEST_PHRASE = 4
_STOP = re.compile("[;；؛]")
_PAUSE = re.compile(r"[()—，、：،（）]|--|[,:]\W*\s|\s[-–]\s")
_CONNECTIVES = COORDINATORS | RELATIVES | SUBORDINATORS
_EMPTY = FUNCTION_WORDS | _CONNECTIVES | PREPOSITIONS
# A unit reads better without these at its start.
_LINKS = COORDINATORS | RELATIVES | {"although", "because", "though", "where", "whereas", "while"}
_BEFORE_NOUNS = DETERMINERS | PREPOSITIONS
_OPENERS = PREPOSITIONS | SUBORDINATORS | ADVERBS
_SAYING = ("said", "says", "according")
_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"), ('"', '"'))


@dataclass(frozen=True)
class Clause:
    """A unit's place in its sentence, and a label that can be read without the sentence."""

    span: Span
    label: str
    is_statement: bool


def clauses(sentence: str, language: Language) -> list[Clause]:
    """The units of a sentence, in order. They do not overlap."""
    parsed = _Sentence(sentence, language)
    return parsed.clauses() if parsed.words else []


class _Sentence:
    """A sentence's tokens. Methods take and give ranges of them."""

    def __init__(self, text: str, language: Language) -> None:
        self.language = language
        self.text, self.words, self.spans = text, language.words(text), language.spans(text)
        ends = [0, *(end for _, end in self.spans)]
        self.gaps = [text[end:start] for end, (start, _) in zip(ends, self.spans, strict=False)]
        self.content = [0, *accumulate(word not in _EMPTY for word in self.words)]
        self.verbs = [self._is_verb(at) for at in range(len(self.words))]
        self.first_verb = self.verbs.index(True) if any(self.verbs) else 0

    def clauses(self) -> list[Clause]:
        found = []
        earlier: deque[set[str]] = deque(maxlen=8)
        # Until a verb is known, a fragment is introduced by the sentence's first few words.
        subject, head = "", self._text(0, self._phrase_end(0, len(self.words)))
        for first, end in self._cut():
            start = first
            while (
                self.words[start] in _LINKS
                and (first or self.words[start] in COORDINATORS)
                and start + 1 < end
            ):
                start += 1
            verb = next((at for at in range(start, end) if self.verbs[at]), None)
            opening = next((at for at in range(start, end) if self.words[at] not in ADVERBS), start)
            lead = ""
            if verb is None or self._leans(opening, verb):
                lead = f"{head} …" if first else ""
            elif verb > opening:
                subject, head = self._subject(start, verb)
            elif first:
                # A relative clause is about the words before it; any other shares the subject.
                relative = self.words[first] in RELATIVES
                lead = self._phrase_before(first) if relative else subject or f"{head} …"
            span, is_statement = self._span(start, end), verb is not None and "…" not in lead
            # A label that held all of an earlier unit would take its match away in AutoPan.
            if lead and any(map(self._unstopped(lead).issuperset, earlier)):
                lead = ""
            earlier.append(self._unstopped(self.text[slice(*span)]))
            label = " ".join(f"{lead} {self.text[slice(*span)]}".split())
            if label.split()[0].islower():
                label = label[0].upper() + label[1:]
            found.append(Clause(span, label, is_statement))
        return found

    def _unstopped(self, text: str) -> set[str]:
        return set(self.language.words(text)) - self.language.stop_words

    def _leans(self, opening: int, verb: int) -> bool:
        """Whether a unit with a verb still needs the one before: `after cracks were found`."""
        return opening > 0 and opening < verb and self.words[opening] in SUBORDINATORS

    def _is_verb(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1] if at else ""
        if self._is_name(at) or self.gaps[at] == "-" or before in _BEFORE_NOUNS:
            return False
        if word in AUXILIARIES or word in VERBS:
            return True
        if before in ("which", "who") and word.endswith("s") and word not in _EMPTY:
            return True
        # After a comma or a verb, a participle before a noun describes it: `failed schools`.
        before_noun = at + 1 < len(self.words) and self.words[at + 1] not in _EMPTY
        if before_noun and (before in VERBS or "," in self.gaps[at]) and not self._is_name(at + 1):
            return False
        return len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "dred"))

    def _is_name(self, at: int) -> bool:
        first = self.text[self.spans[at][0]]
        return first.isupper() or first.isdigit()

    def _strength(self, at: int) -> int:
        """How surely a new unit starts at this token; 0 if it cannot."""
        gap, word = self.gaps[at], self.words[at]
        if _STOP.search(gap):
            return 6
        pause = _PAUSE.search(gap)
        # What stands before the first verb is no statement yet: `In 1993, the police, who ...`.
        if at <= self.first_verb and not (word == "but" or (pause and word in COORDINATORS)):
            return 0
        if pause:
            if word in _SAYING or (self._is_name(at - 1) and self._is_name(at) and "," in gap):
                return 0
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
        """A clause's subject, and the same with its verb."""
        end = verb
        while end - 1 > start and (
            self.words[end - 1] in ADVERBS or self.words[end - 1] in RELATIVES
        ):
            end -= 1
        pauses = [at for at in range(start + 1, end) if _PAUSE.search(self.gaps[at])]
        if pauses and self.words[start] in _OPENERS:  # what precedes is a place or a time
            start = pauses[-1]
        if end - start > _LONGEST_SUBJECT:
            subject = self._text(start, self._phrase_end(start, end))
            return subject, subject
        last = verb
        while last + 1 < len(self.words) and (
            self.verbs[last + 1] or self.words[last + 1] in ("be", "been", "not", "t")
        ):
            last += 1
        return self._text(start, end), self._text(start, last + 1)

    def _phrase_end(self, start: int, limit: int) -> int:
        """Where the noun phrase that starts here ends."""
        end = start + 1
        while end < min(limit, start + _LONGEST_PHRASE) and not (
            self.words[end] in _CONNECTIVES | PREPOSITIONS or _PAUSE.search(self.gaps[end])
        ):
            end += 1
        return end

    def _phrase_before(self, end: int) -> str:
        """The noun phrase that ends here."""
        start = end - 1
        while start > max(0, end - _LONGEST_PHRASE) and not (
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
        """The characters of some tokens, with their signs, quotes and brackets."""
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
