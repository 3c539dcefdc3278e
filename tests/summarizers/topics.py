"""Small topics, written out in the tests."""

from summarizers import Budget, Document, Topic
from summarizers.index import indexes


def topic_of(query, *documents, words=250, name="t", **fields):
    made = tuple(Document((text,)) for text in documents)
    return Topic(name, query, made, Budget(words, "words"), **fields)


def index_of(topic):
    return indexes([topic])[0]


def stems_where(flags, index):
    return {stem for stem, flag in zip(index.stems, flags, strict=True) if flag}
