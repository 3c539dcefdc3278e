"""The documents to align with: SGML, plain text, `.scu` files, or texts in memory."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.files import PathLike
from evalkit.formats.scu import Collection, SourceSentence, find_scu_files, read_scu
from evalkit.readers.documents import find_document_sets, read_articles, unwrap
from evalkit.text.sentences import split_sentences

Texts = str | os.PathLike[str] | Sequence[str] | Mapping[str, str]
Docs = PathLike | Mapping[str, Texts]


def find_collections(docs: Docs, language: str | None) -> dict[str, Callable[[], Collection]]:
    """For each topic, a function that reads its documents. Only those with peers are ever read."""
    if isinstance(docs, Mapping):
        return {
            str(topic): partial(_from_texts, str(topic), docs[topic], language) for topic in docs
        }
    if not isinstance(docs, str | os.PathLike):
        raise InputError("docs is a path, or a mapping from each topic to its documents' texts")
    if files := find_scu_files(docs):
        return {topic: partial(read_scu, path) for topic, path in files.items()}
    folders = find_document_sets(docs)
    return {
        topic: partial(_from_folder, topic, folder, language) for topic, folder in folders.items()
    }


def _from_folder(topic: str, folder: PathLike, language: str | None) -> Collection:
    return _split(topic, read_articles(folder), language)


def _from_texts(topic: str, texts: Texts, language: str | None) -> Collection:
    if isinstance(texts, os.PathLike):
        return _from_folder(topic, texts, language)
    listed = [texts] if isinstance(texts, str) or not isinstance(texts, Iterable) else texts
    articles = []
    for name, text in listed.items() if isinstance(listed, Mapping) else enumerate(listed, 1):
        if not isinstance(text, str):
            raise InputError(f"document {name} of topic {topic} is {text!r:.40}: give a text")
        articles.append(Document(unwrap(text), str(name)))
    return _split(topic, articles, language)


def _split(topic: str, articles: Iterable[Document], language: str | None) -> Collection:
    """Datelines stay, as in the Ottawa corpus, since peers copy them too."""
    sentences = (
        SourceSentence(text, document=article.name, line=line)
        for article in articles
        for line, text in enumerate(split_sentences("\n".join(article.paragraphs), language), 1)
    )
    return Collection(topic, tuple(sentences))
