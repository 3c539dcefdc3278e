"""`align`: read the summaries and the documents, and link them topic by topic."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Unpack, cast, get_args

from evalkit.alignment.links import Summary, annotated_summaries, link
from evalkit.alignment.matching import THRESHOLD
from evalkit.alignment.results import Alignment
from evalkit.alignment.sources import Docs, find_collections
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.files import decoding, list_folder, suffix
from evalkit.formats.records import is_table
from evalkit.formats.sgml import topic_id
from evalkit.metrics.notices import suggest_language
from evalkit.names import natural_order
from evalkit.output import paths_in
from evalkit.progress import progress_bar
from evalkit.readers.campaigns import Reading, read_models, read_sources, read_texts
from evalkit.readers.listing import Side
from evalkit.readers.sides import asked_by_side, given_sides
from evalkit.text.analysis import Analysis
from evalkit.text.languages import standard_code


def align(
    *,
    docs: Docs,
    peers: object = None,
    models: object = None,
    threshold: float = THRESHOLD,
    language: str | None = None,
    **reading: Unpack[Reading],
) -> Alignment:
    """Find the source sentences of each sentence of the peers, the models, or both.

    Args:
        docs: A folder with a folder of documents for each topic, `.scu` files, a file of
            documents, or `{topic: texts}`.
        peers: As in `evalkit.score`. The SCUs of `.pan` files are carried over.
        models: As in `evalkit.score`.
        threshold: The share of a sentence's words that its source must hold, in order.
        language: The code of the texts' language, for its words, stems and sentence ends.
        **reading: `layout`, `encoding` and the fields' names, as in `evalkit.score`.
    """
    if not (isinstance(threshold, int | float) and 0 < threshold <= 1):
        raise InputError(f"the threshold is {threshold!r}: give a share above 0 and at most 1")
    if peers is None and models is None:
        raise InputError("there is nothing to align: give peers, models or both")
    analysis = Analysis(language=None if language is None else standard_code(language))
    with decoding(reading.get("encoding")):
        return _align(docs, peers, models, threshold, analysis, reading)


def _align(
    docs: Docs,
    peers: object,
    models: object,
    threshold: float,
    analysis: Analysis,
    reading: Reading,
) -> Alignment:
    readers = find_collections(docs, analysis.language)
    summaries: dict[str, dict[str, Summary]] = defaultdict(dict)
    own = _readings(docs, peers, models, reading)
    for topic, summary in _summaries(peers, models, own, list(readers)):
        first = summaries[topic].setdefault(summary.system, summary)
        if first.text.split() != summary.text.split():
            raise InputError(
                f"{summary.system} names a peer and a different model of topic {topic}: "
                "rename one, or align the peers and the models in two runs"
            )
    if _holds_many(docs, readers.keys() & {*summaries, *map(topic_id, summaries)}):
        readers = find_collections(_by_topic(docs, summaries, own["sources"]), analysis.language)
    sets = {topic: topic if topic in readers else topic_id(topic) for topic in summaries}
    topics = natural_order(topic for topic in summaries if sets[topic] in readers)
    _report_missing(natural_order(summaries.keys() - set(topics)), topics, list(readers))

    links, sources = [], {}
    with progress_bar(len(topics), "topics") as advance:
        for topic in topics:
            sources[topic] = replace(readers[sets[topic]](), topic=topic)
            these = list(summaries[topic].values())
            fitting = analysis.for_topic([summary.text for summary in these])
            links += link(sources[topic], these, threshold, fitting)
            advance(1)
    suggest_language([each.text for each in links], analysis)
    systems = natural_order({system for topic in topics for system in summaries[topic]})
    topics_of = {name: tuple(t for t in topics if name in summaries[t]) for name in systems}
    rank = {name: at for at, name in enumerate(systems)}
    links.sort(key=lambda each: rank[each.system])
    inputs = (*paths_in(docs), *paths_in(peers), *paths_in(models))
    return Alignment(tuple(links), sources, topics_of, inputs)


def _readings(docs: Docs, peers: object, models: object, reading: Reading) -> dict[Side, Reading]:
    """How to read each side. Of an option's several values, a table of documents has the last."""
    if isinstance(docs, Mapping) or not is_table(docs):
        return dict.fromkeys(get_args(Side), reading)
    given = given_sides({}, peers=peers, models=models, sources=docs)
    asked = asked_by_side(reading, list(given))
    for side in given.keys() - {"sources"}:
        is_same_file = Path(docs).resolve() in map(Path.resolve, paths_in(given[side]))
        if is_same_file and asked[side].text_field == asked["sources"].text_field:
            raise InputError(
                f"one field of {docs} is both the {side} and the documents: name each, as in "
                "--text-field summary,document"
            )
    return {side: cast(Reading, {**reading, **asdict(asked[side])}) for side in given}


def _holds_many(docs: Docs, matched: Collection[str]) -> bool:
    """A file is one topic's documents if it is named after that topic, and is no table."""
    if isinstance(docs, Mapping) or not Path(docs).is_file() or suffix(docs) == ".scu":
        return False
    return is_table(docs) or not matched


def _by_topic(docs: Docs, topics: Collection[str], reading: Reading) -> Docs:
    """The documents in a table, or in a file with one on each line."""
    path = Path(str(docs))
    tabular = is_table(path)
    if not tabular and len(topics) == 1:
        return dict.fromkeys(topics, path)
    found = read_sources(path, **(reading if tabular else reading | {"layout": "lines"}))
    if not tabular and len(found.topics) != len(topics):
        raise InputError(
            f"{path} has {counted(len(found.topics), 'line')} for {counted(len(topics), 'topic')}: "
            "give a document on each line, or name the file after its one topic"
        )
    return {
        topic.name: {
            name or str(at): text
            for at, (name, text) in enumerate(zip(topic.documents, topic.sources, strict=True), 1)
        }
        for topic in found.by_topic()
    }


def _summaries(
    peers: object, models: object, readings: Mapping[Side, Reading], topics: list[str]
) -> Iterator[tuple[str, Summary]]:
    if (
        (paths := paths_in(peers))
        and not readings["peers"].get("layout")
        and all(map(_holds_annotations, paths))
    ):
        for name, annotated in annotated_summaries(paths).items():
            yield from ((name, summary) for summary in annotated)
    elif peers is not None:
        for topic in read_texts(peers, None, None, topics, readings["peers"]).by_topic():
            for system, text in zip(topic.systems, topic.peers, strict=True):
                yield topic.name, Summary(system, text)
    if models is not None:
        for topic in read_models(models, **readings["models"]).by_topic():
            for at, (author, text) in enumerate(zip(topic.authors, topic.models, strict=True), 1):
                yield topic.name, Summary(author or f"model-{at}", text)


def _holds_annotations(path: Path) -> bool:
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a text given as a path)
    names = [entry.name for entry in list_folder(path)] if is_folder else [path.name]
    return any(name.lower().endswith(".pan") for name in names)


def _report_missing(missing: list[str], found: list[str], documented: list[str]) -> None:
    if not found:
        raise InputError(
            f"the summaries' topics ({some(missing)}) are not the documents' ({some(documented)}): "
            "name each folder of documents, or each .scu file, after its topic"
        )
    if missing:
        notify(f"left out for lack of documents: {counted(len(missing), 'topic')}, {some(missing)}")
