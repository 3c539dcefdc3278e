"""One topic's summaries against its documents: the links, and the sentences that they mark."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from evalkit.alignment.matching import match_sentences
from evalkit.formats.files import PathLike
from evalkit.formats.scu import Collection, ScuMark, SourceSentence
from evalkit.names import natural_order
from evalkit.readers.pyramids import read_annotations
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import tidy
from pyramid.scus import Annotation, Span


@dataclass(frozen=True)
class Summary:
    """A peer or a model, with its annotation if it has one."""

    system: str
    text: str
    annotation: Annotation | None = None


@dataclass(frozen=True)
class Origin:
    """A sentence of a document that a summary sentence was taken from."""

    document: str
    line: int  # in its document, from 1
    index: int  # among the topic's sentences, from 0
    text: str
    score: float  # the share of the summary sentence's words that it holds
    coverage: float  # the share of its own words that the summary sentence holds
    scus: tuple[ScuMark, ...]


@dataclass(frozen=True)
class Link:
    """A summary sentence and its sources, best first. It may have none."""

    system: str
    topic: str
    sentence: int  # in its summary, from 1
    text: str
    sources: tuple[Origin, ...]


def annotated_summaries(paths: Iterable[PathLike]) -> dict[str, list[Summary]]:
    """Each topic's peers in some `.pan` files. Of two annotators, the first counts."""
    topics: dict[str, dict[str, Summary]] = defaultdict(dict)
    for peer in read_annotations(paths):
        summary = Summary(peer.system, peer.annotation.text, peer.annotation)
        topics[peer.topic].setdefault(peer.system, summary)
    return {topic: list(peers.values()) for topic, peers in topics.items()}


def link(
    collection: Collection, summaries: Sequence[Summary], threshold: float, analysis: Analysis
) -> list[Link]:
    """A link for each sentence of the summaries."""
    places = [(sentence.document, sentence.line) for sentence in collection.sentences]
    sources = [sentence.text for sentence in collection.sentences]
    pieces = [
        (summary, number, *sentence)
        for summary in summaries
        for number, sentence in enumerate(_sentences(summary.text, analysis), 1)
    ]
    found_for = match_sentences([piece[-1] for piece in pieces], sources, threshold, analysis)
    links = []
    for (summary, number, span, text), matches in zip(pieces, found_for, strict=True):
        held = [sources[match.source] for match in matches]
        carried = _carried(summary.annotation, span, held, analysis)
        found = tuple(
            Origin(*places[m.source], m.source, sources[m.source], m.score, m.coverage, scus)
            for m, scus in zip(matches, carried, strict=True)
        )
        links.append(Link(summary.system, collection.topic, number, text, found))
    return links


def _sentences(given: str, analysis: Analysis) -> Iterator[tuple[Span, str]]:
    """Lines are split too: a system's own idea of a sentence may be two of the source's."""
    text = analysis.scored(given)
    for start, end in analysis.sentence_spans(text):
        if any(map(str.isalnum, sentence := text[start:end])):
            yield (start, end), sentence if sentence == given[start:end] else tidy(sentence)


def _carried(
    annotation: Annotation | None, sentence: Span, sources: Sequence[str], analysis: Analysis
) -> list[tuple[ScuMark, ...]]:
    """The SCUs marked in a sentence, each for those of its sources that have the marked words."""
    if annotation is None or not sources:
        return [()] * len(sources)
    marked: dict[int, set[str]] = defaultdict(set)
    for uid, contributors in annotation.found.items():
        for part in (part for contributor in contributors for part in contributor.parts):
            start, end = max(part.start, sentence[0]), min(part.end, sentence[1])
            if start < end:
                marked[uid].update(analysis.words(annotation.text[start:end]))
    if not marked:
        return [()] * len(sources)
    scus = [scu for scu in annotation.pyramid.scus if scu.uid in marked]
    return [
        tuple(
            ScuMark(scu.uid, scu.label, scu.weight)
            for scu in scus
            if 2 * len(marked[scu.uid] & held) >= len(marked[scu.uid]) > 0
        )
        for held in (set(analysis.words(source)) for source in sources)
    ]


def mark(collection: Collection, links: Sequence[Link]) -> Collection:
    """The collection with the marks that the links give, in place of any that it had."""
    peers: dict[int, set[str]] = defaultdict(set)
    scus: dict[int, set[ScuMark]] = defaultdict(set)
    for each in links:
        for source in each.sources:
            peers[source.index].add(each.system)
            scus[source.index].update(source.scus)

    def marked(sentence: SourceSentence, at: int) -> SourceSentence:
        if at not in peers:
            return replace(sentence, peers=(), scus=())
        heaviest = sorted(scus[at], key=lambda scu: (-scu.weight, scu.uid, scu.label))
        return replace(sentence, peers=tuple(natural_order(peers[at])), scus=tuple(heaviest))

    return replace(collection, sentences=tuple(map(marked, collection.sentences, count())))
