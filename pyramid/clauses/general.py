"""Sentences of any language, cut at punctuation and at the connectives that are known for it."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from pyramid.clauses.clause import Clause, capitalised, widened
from pyramid.language import Language
from pyramid.scus import Span

_FEWEST = 3  # content words on each side of a cut
_LONGEST_LEAD = 8  # words of the unit before, which a label may start with
_STOP = re.compile("[;；؛:：]")
# Thai and Lao have a space where others have a comma.
_PAUSE = re.compile(
    r"[;；؛()—，、：،（）]|--|[,:]\W*\s|\s[-–]\s|(?<=[\u0e00-\u0eff]) +(?=[\u0e00-\u0eff])"
)
# Coordinators; relative words, which open a clause about the words before them; other openers.
_CONNECTIVES = {
    "ar": "لكن ولكن ثم; الذي التي الذين; بينما حيث لأن عندما",
    "ca": "i però; que; perquè mentre quan",
    "cs": "a ale; který která které kteří; protože když zatímco",
    "da": "og men; som; fordi mens selvom",
    "de": "und aber doch sondern; welcher welche welches; weil während nachdem obwohl bevor",
    "el": "και αλλά; που; επειδή ενώ όταν",
    "es": "y e pero; que cual cuales quien quienes cuyo cuya donde; porque aunque mientras cuando",
    "fi": "ja mutta; joka jotka; koska kun vaikka",
    "fr": "et mais; qui dont où lequel laquelle; lorsque quand puisque tandis",
    "hi": "और लेकिन; जो जिसमें जिसके; क्योंकि जबकि",
    "hu": "és de; aki amely ami; mert amikor miközben",
    "id": "dan tetapi namun; ; karena sedangkan ketika setelah",
    "it": "e ma; che cui dove; perché mentre quando",
    "nl": "en maar; waarbij waardoor; omdat terwijl nadat hoewel",
    "no": "og men; som; fordi mens",
    "pl": "i ale oraz; który która które którzy; ponieważ gdy",
    "pt": "e mas; que qual quais cujo cuja onde; porque embora enquanto quando",
    "ro": "și dar iar; care; deoarece când deși",
    "ru": "и но а; который которая которое которые которого которой которых где; поскольку когда",
    "sv": "och men; som; eftersom medan när",
    "tr": "ve ama ancak fakat; ; çünkü",
    "uk": "і та але; який яка яке які; оскільки коли",
    "zh": "并且 但是 而且; ; 因为 所以 虽然",
}
_KINDS = {
    code: [frozenset(kind.casefold().split()) for kind in listing.split(";")]
    for code, listing in _CONNECTIVES.items()
}
_NONE: list[frozenset[str]] = [frozenset()] * 3


def clauses(sentences: Iterable[str], language: Language) -> Iterator[list[Clause]]:
    """The units of each sentence of a model, in order. They do not overlap."""
    return (list(_clauses(sentence, language)) for sentence in sentences)


def _clauses(text: str, language: Language) -> Iterator[Clause]:
    words, spans = language.words(text), language.spans(text)
    coordinators, relatives, openers = _KINDS.get(language.code, _NONE)
    connectives = coordinators | relatives | openers
    is_content = [not (language.is_function_word(word) or word in connectives) for word in words]
    content = [0, *accumulate(is_content)]
    gaps = ["", *(text[end : start + 1] for (_, end), (start, _) in pairwise(spans))]

    def stretch(start: int, end: int) -> Span:
        return widened(text, spans[start][0], spans[end - 1][1])

    # A coordinator without a pause more often joins two nouns than two clauses.
    places = [
        at
        for at in range(1, len(words))
        if _PAUSE.search(gaps[at]) or (words[at] in openers and is_content[at - 1])
    ]
    cuts = [0]
    for at, following in pairwise([*places, len(words)]):
        if min(content[at] - content[cuts[-1]], content[following] - content[at]) >= _FEWEST:
            cuts.append(at)
    previous = 0
    for start, end in pairwise([*cuts, len(words)] if words else []):
        first = start
        if start and (words[start] in coordinators or _STOP.search(gaps[start])):
            first = start = start + (words[start] in coordinators)
        elif start - previous <= _LONGEST_LEAD:  # it likely holds the subject, or the main clause
            first = previous
        elif relatives.intersection(words[start : start + 2]):
            first -= 1
            while first > start - 3 and is_content[first - 1]:
                first -= 1
        label = capitalised(text[slice(*stretch(first, end))])
        yield Clause(stretch(start, end), label, not first)
        previous = start
