"""Files to topics: BioASQ, JSON Lines, DUC, or a folder of documents with a query."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.bioasq import is_bioasq, json_files, read_questions
from evalkit.formats.files import PathLike, read_text
from evalkit.formats.literals import JsonNumber
from evalkit.formats.records import read_records
from evalkit.readers.documents import find_document_sets, read_articles, unwrap
from summarizers.corpus import Budget, Corpus, Topic
from summarizers.duc.corpus import as_document, read_duc


def read_corpus(
    corpus: PathLike | Corpus,
    *,
    query: str | None = None,
    max_words: int | None = None,
    max_sentences: int | None = None,
) -> list[Topic]:
    """The topics of a file or folder, or topics already read, with another budget if one is given.

    With a `query`, the corpus is a folder of documents, or a folder of such folders.
    """
    if max_words is not None and max_sentences is not None:
        raise InputError("a budget is in words or in sentences: give one of the two")
    if isinstance(corpus, str | os.PathLike):
        topics = list(_read(Path(corpus), query))
        if not topics:
            raise InputError(f"{corpus} holds no topic: give a corpus with at least one")
    else:
        topics = list(corpus)
        _check_topics(topics, query)
    if max_words is not None:
        return [replace(topic, budget=Budget(max_words, "words")) for topic in topics]
    if max_sentences is not None:
        return [replace(topic, budget=Budget(max_sentences, "sentences")) for topic in topics]
    return topics


def corpus_inputs(corpus: PathLike | Corpus) -> list[Path]:
    """The files and folders that `read_corpus` reads, which no output may touch."""
    if not isinstance(corpus, str | os.PathLike):
        return []
    path = Path(corpus)
    if _is_duc(path):
        return [path / part for part in ("topics.sgml", "docs", "models", "annotations")]
    files = json_files(path) if path.is_dir() else []
    return files if files and is_bioasq(files[0]) else [path]


def _is_duc(path: Path) -> bool:
    return (path / "topics.sgml").is_file()


def _check_topics(topics: Corpus, query: str | None) -> None:
    if query is not None or not all(isinstance(topic, Topic) for topic in topics):
        raise InputError("a corpus is a path, or a list of `Topic`s that hold their own queries")
    seen = set()
    for topic in topics:
        if topic.name in seen:
            raise InputError(f"two topics are named {topic.name}: rename one")
        seen.add(topic.name)


def _read(path: Path, query: str | None) -> Iterator[Topic]:
    if query is not None:
        if _is_duc(path) or path.is_file() or any(map(is_bioasq, json_files(path))):
            raise InputError(
                f"--query goes with a folder of text files, and {path} is not one: "
                "leave it out for a corpus that holds its own queries"
            )
        yield from _document_folders(path, query)
    elif _is_duc(path):
        yield from read_duc(path)
    elif path.is_dir() and not json_files(path):
        raise InputError(
            f"{path} has neither topics.sgml nor BioASQ's .json files: name a JSON Lines file "
            "itself, or summarise a folder of text files with `evalkit summarize --query`"
        )
    elif path.is_dir() or is_bioasq(path):
        yield from _bioasq(path)
    elif path.suffix.lower() == ".txt" and not read_text(path).lstrip().startswith("{"):
        raise InputError(f"{path} is a document, not a corpus: give its folder, with --query")
    else:
        yield from _records(path)


def _document_folders(path: Path, query: str) -> Iterator[Topic]:
    for name, folder in find_document_sets(path).items():
        documents = tuple(map(as_document, read_articles(folder)))
        yield Topic(name, query, documents, Budget(250, "words"))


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


def _records(path: Path) -> Iterator[Topic]:
    records = read_records(path, ["topic", "query", "documents"], ["models", "title", "type"])
    places: dict[str, str] = {}
    for line, record in records.rows:
        place = f"{path}, {line}"
        if not (isinstance(record["topic"], str) and (name := record["topic"].strip())):
            raise InputError(f'{place}: "topic" is not an id; give it one')
        if places.setdefault(name, line) != line:
            raise InputError(f"{path}: topic {name} is both {places[name]} and {line}; keep one")
        query, title, kind = (
            _text(record.get(key) or "", key, place) for key in ("query", "title", "type")
        )
        yield Topic(
            name,
            query,
            tuple(_document(each, place) for each in _listed(record["documents"])),
            title=title,
            question_type=kind.strip().lower(),
            models=_models(record.get("models"), place),
        )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Any, key: str, place: str) -> str:
    if isinstance(value, JsonNumber) or not isinstance(value, str):
        raise InputError(f'{place}: "{key}" holds {value!s:.40} where text belongs; give text')
    return value


def _document(value: Any, place: str) -> Document:
    fields = value if isinstance(value, dict) and "text" in value else {"text": value}
    paragraphs = unwrap(_text(fields["text"], "documents", place))
    return Document(paragraphs, str(fields.get("name") or ""), _date(fields.get("date"), place))


def _date(value: Any, place: str) -> datetime | None:
    if not value:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    raise InputError(f"{place}: cannot read the date {value!s:.40}; write it as 2024-03-31")


def _models(value: Any, place: str) -> Mapping[str, str]:
    pairs = value.items() if isinstance(value, dict) else enumerate(_listed(value), 1)
    return {str(author): text for author, text in pairs if _text(text, "models", place).strip()}
