"""The sentences of a source, which are evidence, and those of a peer that claim something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from evalkit.faithfulness.spelling import plain
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning.preambles import without_preambles
from evalkit.text.languages import function_words

_LONGEST = 80  # words; a transcript without full stops is cut into pieces of at most this many
_LONGEST_LABEL = 4  # words, as in `Key points:`

# The end of a long line that stops in mid-sentence, before a line that is no item and no turn.
_WRAP = re.compile(
    r"(?<=[^\n]{40})(?<![.!?:\"”\r])\r?\n(?=[ \t]*+(?![^\n:]{1,30}:\s|\w{1,2}[.)]\s)([\w\"“($£€]))"
)
_HEADING = re.compile(r"\s*(?:#{1,6} .*|(\*\*|__)[^*_.!?]+\1)\s*")
_UNDER_A_TABLES_HEAD = re.compile(r"(?<=\|)[ \r]*\n *\|[ :]*-{3}")
_SPEAKER = re.compile(r"(?:\[?[\d:]{4,8}\]? )?((?:[\w#.'’-]{1,30}+ ?){1,3})(?:: |：)")


@dataclass(frozen=True)
class Statement:
    """A sentence as a checker reads it, with its place in the text as that was given."""

    text: str
    span: tuple[int, int]
    words: list[str]
    source: int = 0
    is_closed: bool = True  # false for a piece that the next one goes on with
    speaker: str = ""  # of a sentence that goes on with a turn in a dialogue


def claims_of(peer: str, analysis: Analysis) -> list[Statement]:
    """The peer's sentences, but for labels and what an assistant says around its summary."""
    scored = without_preambles(analysis.scored(peer))
    empty = function_words(analysis.language)
    claims = [
        sentence
        for sentence in _sentences(peer, scored, analysis)
        if not empty.issuperset(sentence.words) and not _is_label(sentence, peer)
    ]
    return claims if any(len(claim.words) > 1 for claim in claims) else []


def sentences_of(sources: Sequence[str], analysis: Analysis) -> Iterator[Statement]:
    """The sentences of all of a topic's sources."""
    for number, source in enumerate(sources):
        sentences = list(_sentences(source, analysis.whole.scored(source), analysis))
        labels = [_SPEAKER.match(sentence.text) for sentence in sentences]
        is_dialogue = sum(map(bool, labels)) >= max(2, len(sentences) / 8)
        speaker = ""
        for sentence, label in zip(sentences, labels, strict=True):
            speaker = label[1] if label and is_dialogue else speaker
            yield replace(sentence, source=number, speaker="" if label else speaker)


def in_pieces(sentence: Statement, source: str, analysis: Analysis) -> Iterator[Statement]:
    """A sentence that is too long to be evidence, in even parts. `source` is as it is scored."""
    if len(sentence.words) <= _LONGEST:
        yield sentence
        return
    first, last = sentence.span
    starts = [first + start for start, _ in analysis.spans(source[first:last])]
    count = 2 * len(starts) // _LONGEST  # short, so that two neighbours fit in one passage
    cuts = [first, *(starts[at * len(starts) // count] for at in range(1, count)), last]
    # A cut goes back to a space close by, so that `-5` and `2.4` stay whole.
    cuts[1:-1] = [source.rfind(" ", max(cut - 12, first), cut) + 1 or cut for cut in cuts[1:-1]]
    for start, end in pairwise(cuts):
        text = source[start:end].rstrip()
        span, words = (start, start + len(text)), analysis.words(text)
        yield replace(sentence, text=plain(text), span=span, words=words, is_closed=end == last)


def _sentences(given: str, scored: str, analysis: Analysis) -> Iterator[Statement]:
    for start, end in analysis.sentence_spans(_unwrapped(given, scored)):
        if words := analysis.words(scored[start:end]):
            yield Statement(plain(scored[start:end]), (start, end), words)


def _unwrapped(given: str, scored: str) -> str:
    """Text from a PDF or an e-mail is wrapped at a margin, and half a sentence proves nothing."""
    wraps = list(_WRAP.finditer(given, 0, len(scored))) if "\n" in given else []
    if "." not in given or not any(wrap[1].islower() for wrap in wraps):
        return scored
    letters = list(scored)
    for wrap in wraps:
        letters[wrap.end() - 1] = " "
    return "".join(letters)


def _is_label(sentence: Statement, peer: str) -> bool:
    """A short heading or lead-in. A longer one, or one with a number, may well state a fact."""
    start, end = sentence.span
    if _UNDER_A_TABLES_HEAD.match(peer, end):
        return True
    if len(sentence.words) > _LONGEST_LABEL or re.search(r"\d", sentence.text):
        return False
    line = peer[peer.rfind("\n", 0, start) + 1 : end] + peer[end : end + 80].partition("\n")[0]
    return sentence.text.endswith((":", "：")) or bool(_HEADING.fullmatch(line))
