"""Stems and stop words: from a word to the term that is counted."""

from functools import cache
from itertools import filterfalse
from pathlib import Path
from threading import Lock

from evalkit.text.porter import porter

_DATA = Path(__file__).with_name("data")
_MOST_REMEMBERED = 1 << 19
_LEARNING = Lock()


@cache
def stop_words() -> frozenset[str]:
    """The SMART list, as ROUGE-1.5.5 has it."""
    return frozenset((_DATA / "smart-stop-words.txt").read_text("ascii").split())


@cache
def base_forms() -> dict[str, str]:
    """WordNet 2.0's irregular forms: `children` is `child`."""
    fields = (_DATA / "wordnet-exceptions.txt").read_text("ascii").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


class Terms(dict[str, str]):
    """Each word's term, worked out when first looked up. A dropped word's is empty."""

    def __init__(self, stemmer: str | None, drop_stop_words: bool) -> None:
        self._stemmer = stemmer
        self._irregular = base_forms() if stemmer == "rouge155" else {}
        self._dropped = stop_words() if drop_stop_words else frozenset()

    def __missing__(self, word: str) -> str:
        return self._learn([word])[0]

    def of(self, words: list[str]) -> list[str]:
        """The terms of many distinct words."""
        with _LEARNING:  # or two threads would work out the same words
            self._learn(list(filterfalse(self.__contains__, words)))
        return list(map(self.__getitem__, words))

    def _learn(self, words: list[str]) -> list[str]:
        terms = words
        if self._stemmer:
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


@cache
def terms_of(stemmer: str | None, drop_stop_words: bool) -> Terms:
    """The process's one table for these settings, so that each word is stemmed once."""
    return Terms(stemmer, drop_stop_words)


def stem(word: str) -> str:
    """The stem of a token, as ROUGE-1.5.5 finds it. Short and non-ASCII words stay whole."""
    return terms_of("rouge155", False)[word]
