"""Names and nouns, told from how a topic's own sentences use each word, so with no tagger."""

import numpy as np
import regex

from evalkit.arrays import Bools, changes
from evalkit.text.languages import is_english
from summarizers.corpus import Topic
from summarizers.index import StemIndex

_CAPITALISED = regex.compile(r"(?<=[\w,.] )\p{Lu}\w+")
_ARTICLES = "the a an"
_OPENERS = f"{_ARTICLES} its their his her these those such several many of in on for with by from"


def names(topic: Topic, index: StemIndex) -> Bools:
    """For each stem, whether it is mostly written with a capital inside sentences."""
    capitalised = _CAPITALISED.findall("\n".join(each.text for each in topic.sentences))
    inside = np.flatnonzero(np.diff(index.rows) == 0) + 1
    uses = np.bincount(
        index.ids[inside[index.rows[inside] < index.sentences.stop]], None, len(index.stems)
    )
    return np.asarray((2 * index.tally(" ".join(capitalised)) > uses) & ~index.is_stop)


def nouns(topic: Topic, index: StemIndex) -> Bools:
    """For each stem, whether it is a name or often the head of an English noun phrase.

    A head ends a run of content words that a determiner or a preposition opens, as "dam" does in
    "the broken dam was". A word before an article is more likely a verb. In another language,
    every content word counts.
    """
    is_word = ~index.is_stop & ~np.array([*map(str.isdigit, index.stems)], bool)
    if not is_english(topic.language):
        return is_word
    content = ~index.is_stop[index.ids]
    opens = ~content | changes(index.rows)
    opener = index.ids[np.maximum.accumulate(opens * np.arange(len(content)))]
    goes_on = (content | (index.tally(_ARTICLES) > 0)[index.ids])[1:] & (np.diff(index.rows) == 0)
    heads = content & ~np.append(goes_on, False) & (index.tally(_OPENERS) > 0)[opener]
    as_head, uses = (np.bincount(index.ids, each, len(index.stems)) for each in (heads, content))
    return np.asarray((names(topic, index) | (5 * as_head > uses)) & is_word)
