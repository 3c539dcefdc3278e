"""What every system is: a scikit-learn estimator over topics."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from sklearn.base import BaseEstimator

from evalkit.errors import InputError
from evalkit.text.languages import is_english
from summarizers.corpus import Corpus, Sentence, language_of


class Summarizer(BaseEstimator, ABC):  # type: ignore[misc]
    """An extractive summariser. Its variants are parameters.

    A system that learns sets `trains`, overrides `fit`, and declares what it learns as annotated
    attributes whose names end in `_`. Those are all that `save_model` keeps.
    """

    trains: ClassVar[bool] = False
    english_only: ClassVar[bool] = False
    follows_query: ClassVar[bool] = False
    compares_topics: ClassVar[bool] = False  # so it must be given the whole corpus at once
    comes_trained: ClassVar[bool] = False  # so `fit` is optional
    language: str | None = None  # of the topics that `train` gave it, and so its default

    def fit(self, topics: Corpus, y: None = None) -> Self:
        """Learn from topics, which hold their own targets: `y` is only scikit-learn's custom."""
        return self

    @abstractmethod
    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        """Each topic's summary. There is at least one topic, and every topic has a sentence."""

    def extract(self, topics: Corpus) -> list[list[Sentence]]:
        """The sentences of each topic's summary, in order and within its budget."""
        self.check_trained()
        self.check_language(topics)
        filled = [topic for topic in topics if topic.sentences]
        summaries = iter(self._choose(filled) if filled else ())
        return [next(summaries) if topic.sentences else [] for topic in topics]

    def predict(self, topics: Corpus) -> list[str]:
        """Each topic's summary, a sentence a line."""
        return ["\n".join(each.text for each in summary) for summary in self.extract(topics)]

    def check_language(self, topics: Corpus) -> None:
        if self.english_only and not is_english(language_of(topics)):
            raise InputError(
                "this system's patterns are English: for another language use cover, classy, "
                "lexsum, lexrank or textrank"
            )

    def check_trained(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise InputError(
                "this system must be trained first: run `evalkit train` and give its file as "
                "--model, or in Python call `train` or `fit`"
            )

    def __sklearn_is_fitted__(self) -> bool:
        return not self.trains or self.comes_trained or self.is_fitted

    @property
    def is_fitted(self) -> bool:
        return any(name.endswith("_") for name in vars(self))
