"""English sentences as single facts: each unit's label has a subject and a verb.

`Reyl, a baker from Selby, found a comet on Friday night` gives three: `Reyl is a baker from Selby`,
`Reyl found a comet` and `Reyl found a comet on Friday night`. The patterns here match a sentence's
tags (see `tags`), in which each finite verb has become `!`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from pyramid.clauses.clause import PAIRED, Clause, capitalised, widened
from pyramid.clauses.tags import TOKEN, tags_of

_FEWEST_IN_CLAUSE, _FEWEST_IN_PHRASE = 3, 2  # content words
_LONGEST_SUBJECT = 7  # tokens

_NEAR = "[^,;cbrhsi]{0,20}"  # the rest of a clause
_VERB = re.compile(
    rf"""(?=[xVYEZF])(?<![dpotM])(?<![dpotM]a)(?:
        [xVY]
        | ^[EZ](?=[dptN]) | (?<=[^jxEV])(?<![xj]a)E(?![pt]{_NEAR}[xV])(?!(?<=[K,]E)[WLFZ])
        | (?:(?<=[NWKuraFGcb,])Z | (?<=[LZur])F | (?<=[LZur]a)F | (?<=N)F(?=[dNpK]))
            (?![o,;c]|$)(?!{_NEAR}[xVYE])
    )""",
    re.VERBOSE,
)
_SUBJECT = "[^,;cbrhsi!]{1,12}(?:c[^,;cbrhsi!]{1,5})?"
_CLAUSE = re.compile(
    rf"""(?:(?=[;,cbrhs])|(?<=[,cb]))(?: ; | ,?[cb]?(?:[rh]|(?<=[,cb]))(?=a*!)
        | ,?(?:b|c(?=[udNK]|(?<=,c))|(?<=,)(?![GEps]))(?={_SUBJECT}!)
        | (?:,(?:K?L)?)?s(?=[udNMWLKj][^,;cbrhsi!ptG]{{0,5}}!(?![pt])) )""",
    re.VERBOSE,
)
_OPENER = re.compile("[cb]?(?:[pstamGE][^,!]{0,15},(?![ra]|K,))?")
_INSERT = re.compile(
    "([^,;!]{1,12})(?:,([rh][^;]{1,30}?|[^;!r]{1,20}?),|(ra*![^,;!cbrhsu]{2,14}))(?=a*!)"
)
_SOURCE = re.compile(",(?:[^,Y]{1,8}Y|[Yk][^,xV]{1,8}(?:,[^,xV]{1,12})?)$")  # `, police say`
_LINK = re.compile("[,;]*(?:(?<=,)K?L(?=s))?[cb]?(?:(?<!^)s)?,?")
_REPORT = re.compile("Yh?(?=[udNKMWL][^,;cbrhsi]{0,9}[xVEZ])")
_PHRASE = re.compile(
    r"""(?=[,cbpsit])(?<![,cbpots!adE])(?<!pW(?=p))(?:
        ,?[cb]?[psi](?![,;]) | ,?[cb](?:(?<=[,LNZ][cb])|(?=[dNMKG]))
        | ,(?=[dNMKGE]|[^,c]{1,3}[,c]) | (?<=[NLW])t(?=F)
    )""",
    re.VERBOSE,
)
_GOVERNOR = re.compile(".*(?:[!pEt]|(?<=t)F|(?<=[,!j])G)j?")
_NOUN_PHRASE = re.compile("d?[NKMWLFZG]{1,4}(?:od?[NKMWLFZG]{1,3})?$")
_NAME = re.compile("N{1,2}$")
_SHORT_SUBJECT = re.compile("[^,]{0,7}?[NWLZFK](?=[,ptrhsE]|$)|.{1,4}")


def clauses(sentences: Iterable[str]) -> Iterator[list[Clause]]:
    """The units of each sentence of a model, in order. They do not overlap."""
    referents: dict[str, str] = {}
    for sentence in sentences:
        found = list(TOKEN.finditer(sentence))
        yield _Sentence(sentence, found, referents).clauses() if found else []


class _Sentence:
    """A sentence's tokens. Methods take and give ranges of them.

    `referents` says what each pronoun would stand for, and carries over to the next sentence.
    """

    def __init__(self, text: str, tokens: list[re.Match[str]], referents: dict[str, str]) -> None:
        self.text, self.tokens, self.referents = text, tokens, referents
        self.plain = tags_of(list(map(re.Match[str].group, tokens)))
        self.tags = _VERB.sub("!", self.plain)
        self.content = [0, *accumulate(map(str.isupper, self.plain))]
        self.subject = referents.get("", "")
        self.found: list[Clause] = []
        self.has_pairs = PAIRED.search(text)

    def clauses(self) -> list[Clause]:
        tags = self.tags
        size = len(tags.rstrip(",;"))
        if not size:
            return []
        whole = size
        if (source := _SOURCE.search(self.plain, 0, size)) and "!" in tags[: source.start()]:
            size = source.start()
        start, predicate = 0, self._inserted(size)
        if self.found:
            start = predicate
        verb = tags.find("!", predicate, size)
        cuts = [start]
        for cut in _CLAUSE.finditer(tags, verb + 1, size) if verb >= 0 else ():
            at = cut.start()
            fewest = _FEWEST_IN_PHRASE if tags[cut.end()] in "a!" else _FEWEST_IN_CLAUSE
            if self._holds(cuts[-1], at) and self._holds(at, size, fewest):
                cuts.append(at)
        for start, end in pairwise([*cuts, size]):
            self._clause(start, max(start, predicate), end)
        # Who said it is part of the last unit, but a summary need not repeat that.
        if size < whole:
            last = self.found.pop()
            self.found.append(last._replace(span=(last.span[0], self._span(size, whole)[1])))
        return self.found

    def _holds(self, start: int, end: int, fewest: int = _FEWEST_IN_PHRASE) -> bool:
        return self.content[end] - self.content[start] >= fewest

    def _inserted(self, size: int) -> int:
        """Take `Reyl, a baker,` or `Reyl, who bakes,` as a unit. Gives the place after it."""
        insert = _INSERT.match(self.tags, _end_of(_OPENER, self.tags, 0), size)
        if not insert:
            return 0
        self._remember(*insert.span(1))
        start, end = insert.span(2 if insert[2] else 3)
        if self._holds(start, end):
            subject, kind = self._text(*insert.span(1)), self.tags[start]
            if kind in "rh":
                start += self.tags[start + 1] in "a!"
            else:
                subject += " are" if self._is_plural(*insert.span(1)) else " is"
            self._add(0, end, f"{subject} {self._text(start, end)}", True)
        return insert.end()

    def _clause(self, first: int, start: int, end: int) -> None:
        """The unit's span runs from `first`, and its label from `start`."""
        tags, lead = self.tags, ""
        opening = min(_end_of(_LINK, tags, start), end - 1)
        if tags[opening] in "rh" and start and tags[opening + 1 : end].lstrip("a")[:1] == "!":
            noun = _NOUN_PHRASE.search(tags, max(0, start - 9), start)
            lead = self._text(*noun.span()) if noun and tags[start:opening] in "," else self.subject
            opening += 1
        verb = tags.find("!", opening, end)
        if first == start:
            first = opening
        head = opening  # where the words that its phrases share begin
        if verb >= 0 and not lead:
            head = _end_of(_OPENER, tags[:verb], opening)
            if tags[head:verb].strip("a") == "":
                lead = self.subject
            elif tags[opening:verb].rstrip("a") == "u" and (named := self._referent(opening, end)):
                lead = self.subject = named
                head = opening = opening + 1
            else:
                self._remember(head, verb)
        elif verb < 0 and self.found:
            lead = f"{self.subject} …" if self.subject else ""
        if verb >= 0 and (report := _REPORT.match(self.plain, verb, end)):
            inner = tags.find("!", report.end() + 1, end)
            if inner > 0 and tags[report.end()] != "u":
                self.subject = self._short(report.end(), inner)
        cuts = self._phrases(opening, max(verb, opening), end)
        self._add(first, cuts[0], self._after(lead, opening, cuts[0]), verb >= 0)
        if len(cuts) > 1:
            if verb - head > _LONGEST_SUBJECT and not lead:
                lead, head = self._short(head, verb), verb
            self._add_phrases(lead, head, cuts, verb >= 0)

    def _phrases(self, start: int, verb: int, end: int) -> list[int]:
        """Where a clause's core ends, and where each phrase after it does."""
        tags = self.tags
        verb = max(verb, tags.rfind("!", start, end - 2))
        places = [found.start() for found in _PHRASE.finditer(tags, verb + 1, end)]
        cuts: list[int] = []
        for at, following in pairwise([*places, end]):
            last = cuts[-1] if cuts else start
            if (
                self._holds(at, following)
                and (
                    cuts
                    or (self._holds(start, at, _FEWEST_IN_CLAUSE) and self._holds(verb + 1, at, 1))
                )
                and not (tags[at] == "c" and "m" in tags[last:at])
            ):
                cuts.append(at)
        return [*cuts, end]

    def _add_phrases(self, lead: str, head: int, cuts: list[int], is_statement: bool) -> None:
        """A phrase follows the core. An item of a list takes the place of the one before it."""
        tags = self.tags
        core = self._after(lead, head, cuts[0])
        governor = _GOVERNOR.match(tags, head, cuts[0])
        before_item = self._after(lead, head, governor.end()) if governor else core
        for start, end in pairwise(cuts):
            opening = start + len(tags[start:end]) - len(tags[start:end].lstrip(",cb"))
            if tags[opening] in "psiGEt":
                joint = ", " if tags[opening] in "GE" else " "
                self._add(opening, end, f"{core}{joint}{self._text(opening, end)}", is_statement)
                if governor := _GOVERNOR.match(tags, opening, end):
                    before_item = f"{core}{joint}{self._text(opening, governor.end())}"
            else:
                self._add(opening, end, f"{before_item} {self._text(opening, end)}", is_statement)

    def _referent(self, pronoun: int, end: int) -> str | None:
        word = self.tokens[pronoun][0].lower()
        # `It is likely that` stands for nothing, and a later `it` for anything.
        if word == "it" and (pronoun or re.match("ux.*[ht]", self.plain[pronoun:end])):
            return None
        if not self.tokens[pronoun + 1][0][0].isalpha():  # `he's`
            return None
        return self.referents.get("he" if word == "she" else word)

    def _remember(self, start: int, end: int) -> None:
        """Note a clause's subject, for the clauses that leave it out or have a pronoun."""
        end = start + max(1, len(self.tags[start:end].replace("h", "r").split("r")[0].rstrip("a,")))
        self.subject = self.referents[""] = self._short(start, end)
        if self.tags[start] == "u":
            return
        if self._is_plural(start, end):
            self.referents |= {"they": self.subject, "it": ""}
        else:
            self.referents |= {"it": self.subject, "they": ""}
            if self.tags[start] != "d" and (name := _NAME.search(self.tags, start, end)):
                self.referents["he"] = self._text(*name.span())

    def _is_plural(self, start: int, end: int) -> bool:
        noun = _end_of(_SHORT_SUBJECT, self.tags[:end].replace("o", "p"), start) - 1
        return self.tags[noun] in "LZ" or "c" in self.tags[start:noun]

    def _short(self, start: int, end: int) -> str:
        """A subject, without the phrases that follow its noun if it is long."""
        if end - start > _LONGEST_SUBJECT:
            end = _end_of(_SHORT_SUBJECT, self.tags[:end], start)
        return self._text(start, end)

    def _add(self, start: int, end: int, label: str, is_statement: bool) -> None:
        self.found.append(Clause(self._span(start, end), capitalised(label), is_statement))

    def _after(self, lead: str, start: int, end: int) -> str:
        text = self._text(start, end)
        if lead and not start and self.tags[0] != "N":
            text = text[0].lower() + text[1:]
        return f"{lead} {text}" if lead else text

    def _text(self, start: int, end: int) -> str:
        start, end = self._span(start, end)
        return self.text[start:end]

    def _span(self, start: int, end: int) -> tuple[int, int]:
        while end - 1 > start and self.tags[end - 1] in ",;":
            end -= 1
        span = self.tokens[start].start(), self.tokens[end - 1].end()
        return widened(self.text, *span) if self.has_pairs else span


def _end_of(pattern: re.Pattern[str], tags: str, start: int) -> int:
    found = pattern.match(tags, start)
    return found.end() if found else start
