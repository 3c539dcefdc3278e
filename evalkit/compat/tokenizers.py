"""In place of `rouge_score.tokenizers`."""

from abc import ABC, abstractmethod
from itertools import chain

from evalkit.text.analysis import Analysis, sentence_terms


class Tokenizer(ABC):
    """What `RougeScorer(tokenizer=...)` takes. Any object with this method will do."""

    @abstractmethod
    def tokenize(self, text: str) -> list[str]:
        """The tokens of a text."""


class DefaultTokenizer(Tokenizer):
    """Lower-cased runs of ASCII letters and digits, stemmed as NLTK's Porter does if asked."""

    def __init__(self, use_stemmer: bool = False) -> None:
        self.analysis = Analysis("rouge-score", "nltk" if use_stemmer else None, sentences="lines")

    def tokenize(self, text: str | bytes) -> list[str]:
        text = text.decode() if isinstance(text, bytes) else text
        return list(chain.from_iterable(sentence_terms(text, self.analysis)))
