"""From files to topics: DUC, BioASQ, folders of documents, and whatever `evalkit score` reads."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from evalkit.document import Document
from evalkit.errors import InputError, notify, some
from evalkit.formats.bioasq import is_bioasq, json_files, read_questions
from evalkit.formats.files import decoding, list_folder, read_text
from evalkit.formats.records import is_table
from evalkit.output import paths_in
from evalkit.readers.campaigns import Reading, read_sources
from evalkit.readers.documents import find_document_sets, read_articles, unwrap
from evalkit.text.cleaning import clean
from evalkit.text.cleaning.blanks import GLUE
from evalkit.text.guessing import guess_language
from evalkit.text.languages import LANGUAGES, OTHER
from summarizers.corpus import Budget, Corpus, Topic
from summarizers.duc import MAIN_BUDGET, as_document, read_duc
from summarizers.topic_records import holds_topics, read_topic_records


class CorpusOptions(Reading, total=False):
    """The keywords that say how to read a corpus."""

    sources: object
    models: object
    queries: object
    query: str | None
    language: str | None
    max_words: int | None
    max_sentences: int | None


def read_corpus(corpus: object = None, **options: Unpack[CorpusOptions]) -> list[Topic]:
    """Read the topics to summarise.

    Args:
        corpus: A DUC folder, BioASQ's files, a folder of documents, a table, or a list of `Topic`s.
        **options: `sources`, `models` and `queries` are texts or paths, as `evalkit.score` takes
            them, or the columns of a table. `query` is one query for every topic. `max_words` or
            `max_sentences` replaces the corpus's budget. `language` and the others are as for
            `evalkit.score`.
    """
    if unknown := options.keys() - CorpusOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    changes = {"language": given.pop("language")} if "language" in given else {}
    if "max_words" in given and "max_sentences" in given:
        raise InputError("a budget is in words or in sentences: give one of the two")
    if "max_words" in given:
        changes["budget"] = Budget(given.pop("max_words"), "words")
    if "max_sentences" in given:
        changes["budget"] = Budget(given.pop("max_sentences"), "sentences")
    if isinstance(corpus, list | tuple) and all(isinstance(each, Topic) for each in corpus):
        topics = list(corpus)
        _check_topics(topics, given)
    else:
        with decoding(given.pop("encoding", None)):
            topics = list(_read(corpus, given))
        if not topics:
            raise InputError(f"{corpus} holds no topic: give a corpus with at least one")
        if "language" not in changes:
            _suggest_language(topics)
    return [replace(topic, **changes) for topic in topics] if changes else topics


def corpus_inputs(corpus: object, options: Mapping[str, object]) -> list[Path]:
    """The files and folders that `read_corpus` reads, which no output may touch."""
    sides = (options.get(side) for side in ("sources", "models", "references", "queries"))
    others = [path for side in sides for path in paths_in(side) if os.path.exists(path)]  # noqa: PTH110
    if not isinstance(corpus, str | os.PathLike):
        return others
    path = Path(corpus)
    if _is_duc(path):
        return [path / part for part in ("topics.sgml", "docs", "models", "annotations")]
    return [*(_bioasq_files(path) or [path]), *others]


def _is_duc(path: Path) -> bool:
    return (path / "topics.sgml").is_file()


def _bioasq_files(path: Path) -> list[Path]:
    files = json_files(path) if path.is_dir() else [path]
    return files if files and is_bioasq(files[0]) else []


def _check_topics(topics: Corpus, given: Mapping[str, object]) -> None:
    _refuse_options("a list of `Topic`s", given)
    counts = Counter(topic.name for topic in topics)
    if twice := [name for name, count in counts.items() if count > 1]:
        raise InputError(f"two topics are named {twice[0]}: rename one")


def _refuse_options(corpus: object, given: Collection[str]) -> None:
    if given:
        options = some([f"--{name.replace('_', '-')}" for name in given])
        raise InputError(
            f"{corpus} holds its own queries, documents and models: leave out {options}"
        )


def _suggest_language(topics: Corpus) -> None:
    texts = (" ".join(each.paragraphs) for topic in topics[:20] for each in topic.documents[:1])
    if (code := guess_language(*texts)) and code != OTHER:
        notify(
            f"the documents seem to be in {LANGUAGES[code]}: give --language {code} "
            f'(language="{code}") to summarise them by its words, stems and sentences'
        )


def _read(corpus: object, given: dict[str, Any]) -> Iterator[Topic]:
    if "sources" in given:
        return _sides(data=corpus, **given)
    if corpus is None:
        raise InputError("there is nothing to summarise: give a corpus, or --sources")
    if isinstance(corpus, str | os.PathLike):
        corpus = path = Path(corpus)
        if _is_duc(path) or _bioasq_files(path):
            _refuse_options(path, given)
            return iter(read_duc(path)) if _is_duc(path) else _bioasq(path)
        if path.is_dir():
            by_folder = "query" in given or any(entry.is_dir() for entry in list_folder(path))
            if by_folder and given.keys() <= {"query"}:
                return _document_folders(path, given.get("query", ""))
            return _sides(path, **given)
        if not (is_table(path) or read_text(path).lstrip().startswith("{")):
            if given.keys() <= {"query"}:
                raise InputError(
                    f"{path} may be one document, or one on each line: give its folder, with "
                    '--query "", or else give it as --sources'
                )
            return _sides(path, **given)
    elif isinstance(corpus, list | tuple) and all(isinstance(each, str) for each in corpus):
        return _sides(corpus, **given)
    topic_field = given.get("topic_field", "topic")
    if "text_field" not in given and holds_topics(corpus, topic_field):
        _refuse_options("this table", given.keys() - {"topic_field"})
        return read_topic_records(corpus, topic_field)
    named = (path for side in ("models", "queries") for path in paths_in(given.get(side)))
    if not (isinstance(corpus, Path) and all(map(os.path.exists, named))):
        raise InputError("name the table's column of documents too: give --sources")
    return _sides(corpus, **given)


def _sides(
    sources: object,
    models: object = None,
    queries: object = None,
    query: str | None = None,
    **reading: Any,
) -> Iterator[Topic]:
    """The sources, with their models and queries, as `evalkit score` joins and names them."""
    asked: dict[str, str] = {}
    if queries is not None:
        if query is not None:
            raise InputError("give --query, one for all topics, or --queries, but not both")
        others = {name: value for name, value in reading.items() if name != "references"}
        joined = read_sources(sources, queries, **others).by_topic()
        asked = {topic.name: " ".join(topic.models) for topic in joined}
    for topic in read_sources(sources, models, **reading).by_topic():
        paragraphs = (unwrap(clean(text).replace(GLUE, "")) for text in topic.sources)
        named = len({"", *topic.authors}) > len(topic.authors)
        authors = topic.authors if named else map(str, range(1, len(topic.authors) + 1))
        yield Topic(
            topic.name,
            asked.get(topic.name, query or ""),
            tuple(map(Document, paragraphs, topic.documents, strict=True)),
            models=dict(zip(authors, topic.models, strict=True)),
        )


def _document_folders(path: Path, query: str) -> Iterator[Topic]:
    for name, folder in find_document_sets(path).items():
        yield Topic(name, query, tuple(map(as_document, read_articles(folder))), MAIN_BUDGET)


def _bioasq(path: Path) -> Iterator[Topic]:
    for question in read_questions([path]):
        if question.snippets and not question.body.strip():
            raise InputError(f'{path}: question {question.id} has no "body": give it its text')
        snippets = [
            Document((snippet.text,), snippet.document, section=snippet.section)
            for snippet in question.snippets
        ]
        yield Topic(
            question.id,
            question.body,
            tuple(snippets),
            question_type=question.type,
            models={str(at): text for at, text in enumerate(question.ideal_answers, 1)},
        )
