"""The systems that others are measured against."""

from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.selection import select
from summarizers.summarizer import Summarizer


class Lead(Summarizer):
    """The leading sentences: from the most recent document on, or as given where none is dated."""

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        return [select(_newest_first(topic), topic.budget, patience=0) for topic in topics]


def _newest_first(topic: Topic) -> list[Sentence]:
    dates = [document.date.isoformat() if document.date else "" for document in topic.documents]
    return sorted(topic.sentences, key=lambda sentence: dates[sentence.document], reverse=True)
