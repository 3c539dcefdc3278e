"""A DUC or TAC folder as a corpus: `topics.sgml`, `docs/`, and for training `models/` and
`annotations/`."""

import re
from dataclasses import replace
from pathlib import Path

from evalkit.document import Document
from evalkit.errors import InputError, notify, some
from evalkit.formats.files import PathLike, list_folder
from evalkit.formats.newswire import story
from evalkit.formats.sgml import read_topics, topic_id
from evalkit.names import natural_key
from evalkit.readers.campaigns import read_models
from evalkit.readers.documents import find_document_sets, read_articles
from evalkit.readers.pyramids import pan_name
from summarizers.corpus import Budget, Topic

MAIN_BUDGET = Budget(250, "words")
UPDATE_BUDGET = Budget(100, "words")

_UPDATE_SET = re.compile(r"(D[0-9]+)-[A-Z]")


def read_duc(path: PathLike) -> list[Topic]:
    """The topics of a folder. Each update set is a topic that knows the earlier sets only."""
    folder = Path(path)
    if not (folder / "docs").is_dir():
        raise InputError(f"{folder} has no docs/: put a folder of documents for each topic there")
    statements = {each.topic: each for each in read_topics(folder / "topics.sgml")}
    sets = find_document_sets(folder / "docs")
    models, annotations = _models(folder / "models"), _annotations(folder / "annotations")
    known: dict[str, tuple[Document, ...]] = {}
    topics = []
    for name in sorted(sets, key=natural_key):
        series = update[1] if (update := _UPDATE_SET.fullmatch(name)) else ""
        statement = statements.get(name) or statements.get(series)
        if statement is None:
            raise InputError(f"{sets[name]} is topic {name}, which topics.sgml lacks: add it there")
        documents = tuple(map(as_document, read_articles(sets[name])))
        topics.append(
            Topic(
                name,
                statement.narrative or statement.title,
                documents,
                UPDATE_BUDGET if series else MAIN_BUDGET,
                title=statement.title,
                earlier=known.get(series, ()),
                series=series,
                models=models.get(name, {}),
                annotations=annotations.get(name, ()),
            )
        )
        if series:
            known[series] = topics[-1].earlier + documents
    if missing := [name for name in statements if name not in sets and name not in known]:
        notify(f"{folder / 'docs'} has no documents for {some(missing)}, which are left out")
    return topics


def as_document(article: Document) -> Document:
    """An article without its datelines and notes, which have no place in a summary."""
    return replace(article, paragraphs=tuple(story(article.paragraphs)))


def _models(folder: Path) -> dict[str, dict[str, str]]:
    if not (folder.is_dir() and list_folder(folder)):
        return {}
    return {
        topic_id(topic.name): {
            author or str(at): text
            for at, (author, text) in enumerate(zip(topic.authors, topic.models, strict=True), 1)
            if text.strip()
        }
        for topic in read_models(folder).by_topic()
    }


def _annotations(folder: Path) -> dict[str, tuple[Path, ...]]:
    found: dict[str, tuple[Path, ...]] = {}
    for path in map(Path, list_folder(folder) if folder.is_dir() else ()):
        if path.suffix.lower() == ".pan":
            topic = pan_name(path)[1]
            found[topic] = (*found.get(topic, ()), path)
    return found
