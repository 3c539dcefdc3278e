"""Stems and stop words: from a word to the term that is counted."""

from functools import cache
from itertools import filterfalse
from pathlib import Path
from threading import RLock

lazy import snowballstemmer
lazy import stopwordsiso

from evalkit.text.languages import LANGUAGES, function_words, is_english
from evalkit.text.porter import porter
from evalkit.text.tokens import words

_DATA = Path(__file__).with_name("data")
_MOST_REMEMBERED = 1 << 19
_LONGEST_STEMMED = 100  # by Snowball, some of whose stemmers take quadratic time
_LEARNING = RLock()


@cache
def stop_words(language: str | None = None) -> frozenset[str]:
    """In English the SMART list, as ROUGE-1.5.5 has it, and otherwise that of Stopwords ISO."""
    if language is None or is_english(language):
        return frozenset((_DATA / "smart-stop-words.txt").read_text("ascii").split())
    # A phrase's words need not be stop words by themselves, and a number is never one.
    entries = (words(entry, "segmented", language) for entry in stopwordsiso.stopwords(language))
    listed = (entry[0] for entry in entries if len(entry) == 1 and not entry[0].isdigit())
    return function_words(language).union(listed)


@cache
def base_forms() -> dict[str, str]:
    """WordNet 2.0's irregular forms: `children` is `child`."""
    fields = (_DATA / "wordnet-exceptions.txt").read_text("ascii").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


def stemming_library(language: str) -> str | None:
    """What stems a language, if anything does. `snowballstemmer` hands over to PyStemmer."""
    if LANGUAGES[language].lower() not in snowballstemmer.algorithms():
        return None
    return "PyStemmer" if snowballstemmer.stemmer.__module__ == "Stemmer" else "snowballstemmer"


class Terms(dict[str, str]):
    """Each word's term, worked out when first looked up. A dropped word's is empty."""

    def __init__(self, stemmer: str | None, drop_stop_words: bool, language: str | None) -> None:
        self._stemmer, self._snowball = stemmer, None
        if stemmer and language and not is_english(language):
            self._stemmer = None
            if stemming_library(language):
                self._snowball = snowballstemmer.stemmer(LANGUAGES[language].lower()).stemWord
        self._irregular = base_forms() if self._stemmer == "rouge155" else {}
        self._dropped = stop_words(language) if drop_stop_words else frozenset()

    def __missing__(self, word: str) -> str:
        with _LEARNING:  # a Snowball stemmer holds its word while it works
            return self._learn([word])[0]

    def of(self, words: list[str]) -> list[str]:
        """The terms of many distinct words."""
        with _LEARNING:  # or two threads would work out the same words
            self._learn(list(filterfalse(self.__contains__, words)))
        return list(map(self.__getitem__, words))

    def _learn(self, words: list[str]) -> list[str]:
        terms = words
        if snowball := self._snowball:
            terms = [(len(word) <= _LONGEST_STEMMED and snowball(word)) or word for word in words]
        elif self._stemmer:
            irregular, nltk = self._irregular, self._stemmer == "nltk"
            terms = [
                word if len(word) < 4 or not word.isascii()
                else irregular[word] if word in irregular
                else porter(word, nltk)
                for word in words
            ]  # fmt: skip
        if dropped := self._dropped:
            terms = [
                "" if word in dropped else term for word, term in zip(words, terms, strict=True)
            ]
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self.update(zip(words, terms, strict=True))
        return terms


_tables = cache(Terms)


def terms_of(stemmer: str | None, drop_stop_words: bool, language: str | None = None) -> Terms:
    """The process's one table for these settings, so that each word is stemmed once."""
    return _tables(stemmer, drop_stop_words, language)


def stem(word: str, language: str | None = None) -> str:
    """The stem of a token: Snowball's, or in English ROUGE-1.5.5's."""
    return _tables("rouge155", False, language)[word]
