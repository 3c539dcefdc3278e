"""What summarisers work on: a corpus is a sequence of topics, each with its documents."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Literal

from evalkit.document import Document
from evalkit.errors import InputError, check_choice
from evalkit.text.languages import HAN_WORDS, SOUTH_EAST_ASIAN_WORDS, standard_code
from evalkit.text.sentences import split_sentences
from evalkit.text.tokens import words

_CONTROL = re.compile("[\0-\x1f\x7f]")  # a summary with a NUL in it would not be read as text


@dataclass(frozen=True)
class Budget:
    """The most that a summary may hold. Words are what white space separates, if anything does.

    One that is not `firm` is only a custom, which a system that picks its own length may pass.
    """

    size: int
    unit: Literal["words", "sentences"]
    firm: bool = True

    def __post_init__(self) -> None:
        check_choice("unit of a budget", self.unit, ["words", "sentences"])
        if not isinstance(self.size, Integral) or self.size < 1:
            raise InputError(f"a budget of {self.size!r} {self.unit}: give a whole number above 0")

    def cost(self, sentence: Sentence) -> int:
        return sentence.length if self.unit == "words" else 1


@dataclass(frozen=True)
class Sentence:
    """A candidate for a summary, on one line, with its place counted from 0."""

    text: str
    length: int  # in words
    index: int  # among the topic's sentences
    document: int
    paragraph: int  # in its document
    position: int  # in its document

    def reworded(self, text: str) -> Sentence:
        return replace(self, text=text, length=text.count(" ") + 1)


@dataclass(frozen=True, eq=False)
class Topic:
    """One summary to write. `models` and `annotations` are for training and scoring only."""

    name: str
    query: str
    documents: tuple[Document, ...]
    budget: Budget = Budget(3, "sentences", firm=False)
    title: str = ""
    question_type: str = ""  # BioASQ's: yesno, factoid, list or summary
    earlier: tuple[Document, ...] = ()  # for an update, what the reader already knows
    series: str = ""  # shared by the update sets of one story, which stay in one fold
    models: Mapping[str, str] = field(default_factory=dict)  # by author
    annotations: tuple[Path, ...] = ()  # .pan files
    language: str | None = None  # read as English if none is named

    def __post_init__(self) -> None:
        given = (*self.documents, *self.earlier)
        if not all(isinstance(each, Document) for each in given):
            raise InputError(f"the documents of topic {self.name} are not `Document`s: wrap each")
        if not isinstance(self.models, Mapping):
            raise InputError(f"the models of topic {self.name} are not {{author: text}}: name them")
        if self.language is not None:
            object.__setattr__(self, "language", standard_code(self.language))

    @property
    def full_query(self) -> str:
        return f"{self.title}\n{self.query}".strip()

    @property
    def story(self) -> str:
        return self.series or self.name

    def date_of(self, sentence: Sentence) -> str:
        """Its document's date, as text that sorts. An undated one comes first."""
        return str(self.documents[sentence.document].date or "")

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """The candidates, in the order of the documents."""
        return sentences_of(self.documents, self.language)


Corpus = Sequence[Topic]


def language_of(topics: Corpus) -> str | None:
    """The one language of some topics that are read together."""
    if len(languages := {topic.language for topic in topics}) > 1:
        raise InputError("the topics are in several languages: give those of one at a time")
    return next(iter(languages), None)


def sentences_of(documents: Iterable[Document], language: str | None) -> tuple[Sentence, ...]:
    """Split documents into sentences. One without a letter or a digit is left out."""
    found: list[Sentence] = []
    unspaced = language in HAN_WORDS | SOUTH_EAST_ASIAN_WORDS
    for number, document in enumerate(documents):
        first = len(found)
        for paragraph, lines in enumerate(document.paragraphs):
            for text in split_sentences(" ".join(_CONTROL.sub(" ", lines).split()), language):
                if any(map(str.isalnum, text)):
                    at = len(found)
                    length = (
                        len(words(text, language=language)) if unspaced else text.count(" ") + 1
                    )
                    found.append(Sentence(text, length, at, number, paragraph, at - first))
    return tuple(found)
