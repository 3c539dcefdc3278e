"""Training one system, and summarising a corpus with it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Unpack

import numpy as np

from evalkit.arrays import portions
from evalkit.errors import InputError, counted, notify, some
from evalkit.formats.files import PathLike, list_folder
from evalkit.formats.records import is_table
from evalkit.output import check_distinct, check_output, file_in, replacing
from evalkit.progress import progress_bar
from summarizers.corpora import CorpusOptions, corpus_inputs, read_corpus
from summarizers.corpus import Corpus, language_of
from summarizers.index import indexes
from summarizers.stages import showing_stages
from summarizers.storage import load_model, save_model
from summarizers.summarizer import Summarizer
from summarizers.systems import make_system, name_of

_DOCUMENTS_AT_A_TIME = 250


def train(
    corpus: object,
    system: str | Summarizer,
    *,
    output: PathLike | None = None,
    seed: int = 0,
    progress: bool = True,
    **options: Unpack[CorpusOptions],
) -> Summarizer:
    """Train a named system, or a copy of an estimator, and save it if `output` is given.

    The corpus and the `options` are those of `read_corpus`.
    """
    estimator = make_system(system, seed)
    if not estimator.trains:
        raise InputError(f"{name_of(estimator)} needs no training: give it to `summarize --system`")
    if output is not None:
        check_output(output, corpus_inputs(corpus, options))
    topics = read_corpus(corpus, **options)
    estimator.check_language(topics)
    with showing_stages(progress):
        estimator.fit(topics)
    estimator.language = language_of(topics)
    if output is not None:
        save_model(estimator, output)
    return estimator


def summarize(
    corpus: object = None,
    system: str | Summarizer | None = None,
    *,
    model: PathLike | None = None,
    output: PathLike | None = None,
    name: str | None = None,
    seed: int = 0,
    progress: bool = True,
    **options: Unpack[CorpusOptions],
) -> dict[str, str]:
    """Each topic's summary, a sentence a line. `output` also gets them as `NAME/TOPIC.txt`.

    Give `system`, a name or a trained estimator, or else `model`, a trained system's file.
    The corpus and the `options` are those of `read_corpus`.
    """
    if isinstance(model, Summarizer):
        raise InputError("`model` is a trained system's file: give an estimator as `system`")
    if model is not None and system is None:
        estimator = load_model(model)
    elif model is None and system is not None:
        estimator = system if isinstance(system, Summarizer) else make_system(system, seed)
        estimator.check_trained()
    else:
        raise InputError("give either --system, a name, or --model, a trained system's file")
    if not (isinstance(corpus, list) and any(getattr(each, "language", None) for each in corpus)):
        options["language"] = options.get("language") or estimator.language
    topics = read_corpus(corpus, **options)
    name = name_of(estimator) if name is None else name
    if output is not None:
        check_peer_files(output, [name], topics, [*corpus_inputs(corpus, options), model])
    summaries: dict[str, str] = {}
    with progress_bar(len(topics), "topics", progress) as advance:
        sizes = np.array([len(topic.documents) for topic in topics])
        most = int(sizes.sum()) if estimator.compares_topics else _DOCUMENTS_AT_A_TIME
        for part in portions(sizes, most):
            summaries |= summaries_by_topic(estimator, topics[part])
            advance(len(topics[part]))
    notify_about(estimator, topics, summaries)
    if output is not None:
        write_peers(output, name, summaries)
    return summaries


def summaries_by_topic(system: Summarizer, topics: Corpus) -> dict[str, str]:
    return dict(zip((topic.name for topic in topics), system.predict(topics), strict=True))


def notify_about(system: Summarizer, topics: Corpus, summaries: Mapping[str, str]) -> None:
    """Tell of the topics that had no query to follow, and of the empty summaries."""
    filled = [topic for topic in topics if topic.sentences and system.follows_query]
    if unasked := [
        t.name for t, index in zip(filled, indexes(filled), strict=True) if not index.has_query
    ]:
        notify(
            f"no query that the documents share a word with for {counted(len(unasked), 'topic')} "
            f"({some(unasked)}): their own commonest words took its place"
        )
    if bare := [topic.name for topic in topics if not topic.sentences]:
        notify(
            f"an empty summary for {counted(len(bare), 'topic')} without snippets or other text: "
            f"{some(bare)}"
        )
    if tight := [topic.name for topic in topics if topic.sentences and not summaries[topic.name]]:
        notify(
            f"an empty summary for {counted(len(tight), 'topic')} where no sentence fits the "
            f"budget: {some(tight)}"
        )


def check_peer_files(
    output: PathLike, systems: Iterable[str], topics: Corpus, inputs: Iterable[PathLike | None]
) -> None:
    """Refuse, before the work, names that cannot be files and places that belong to the input."""
    if is_table(output) and not Path(output).is_dir():
        raise InputError(f"{output} is named like a table, but summaries go to a folder: name one")
    sources = {Path(path).resolve(): path for path in inputs if path is not None}
    check_distinct(folders := [file_in(output, system) for system in systems])
    for folder in folders:
        check_output(folder, ())
        real = folder.resolve()
        files = [real / file_in(folder, topic.name, ".txt").name for topic in topics]
        check_distinct(files)
        for place in (real, *real.parents, *files):
            if place in sources:
                raise InputError(
                    f"{folder} would overlap the input {sources[place]}: write somewhere else"
                )


def write_peers(output: PathLike, system: str, summaries: Mapping[str, str]) -> None:
    """Write `output/system/TOPIC.txt` for each topic."""
    folder = file_in(output, system)
    for topic, text in summaries.items():
        with replacing(file_in(folder, topic, ".txt")) as file:
            file.write(text + "\n" if text else "")
    names = [entry.name for entry in list_folder(folder)]
    if older := [name for name in names if name.removesuffix(".txt") not in summaries]:
        notify(f"{folder} also holds {counted(len(older), 'file')} from before: {some(older)}")
