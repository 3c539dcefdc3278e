"""What systems learn from: each sentence's ROUGE-SU4 F1 against its topic's models."""

from collections.abc import Sequence

import numpy as np

from evalkit.arrays import Floats, portions
from evalkit.errors import InputError, counted, notify, some
from evalkit.metrics.notices import is_wordless
from evalkit.rouge.engine import count
from evalkit.rouge.limits import TextError
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.pooling import measures
from evalkit.rouge.variants import Variant
from evalkit.text.analysis import Analysis
from summarizers.corpus import Corpus, Topic, language_of
from summarizers.memo import once_per_topic

SU4 = (Variant("su", gap=4),)
ROUGE_12 = (Variant("n", 1), Variant("n", 2))
_CHARACTERS_AT_A_TIME = 4_000_000

type Peers = Sequence[Sequence[str]]


def usable_models(topic: Topic) -> list[str]:
    """As in scoring, a model without words does not count."""
    return [text for text in topic.models.values() if not is_wordless(text)]


def with_models(topics: Corpus) -> list[Topic]:
    """The topics that have a model, with a notice of the others."""
    if not any(map(usable_models, topics)):
        raise InputError("no topic has a model: give a corpus with models or ideal answers")
    if bare := [topic.name for topic in topics if not usable_models(topic)]:
        notify(f"left out {counted(len(bare), 'topic')} without a model: {some(bare)}")
    return [topic for topic in topics if usable_models(topic)]


def training_topics(topics: Corpus) -> list[Topic]:
    """The topics that have both a model and a sentence."""
    if usable := [topic for topic in with_models(topics) if topic.sentences]:
        return usable
    raise InputError("no topic has both a model and a sentence: give snippets or documents too")


@once_per_topic
def sentence_targets(topics: Corpus) -> list[Floats]:
    """For each topic, what `evalkit score` gives each of its sentences as `rouge-su4-f`."""
    return f_scores(topics, [[each.text for each in topic.sentences] for topic in topics], SU4)


def f_scores(topics: Corpus, peers: Peers, variants: Sequence[Variant]) -> list[Floats]:
    """The F1 of some texts for each topic against its models, summed over variants of ROUGE."""
    if bare := [topic.name for topic in topics if not usable_models(topic)]:
        raise InputError(
            f"sentences cannot be scored for {counted(len(bare), 'topic')} without a model "
            f"({some(bare)}): give the models, or use a system that needs none"
        )
    sizes = np.array([sum(map(len, texts)) for texts in peers], np.int64)
    parts = portions(sizes, _CHARACTERS_AT_A_TIME)
    return [own for part in parts for own in _score_batch(topics[part], peers[part], variants)]


def _score_batch(topics: Corpus, peers: Peers, variants: Sequence[Variant]) -> list[Floats]:
    models = [*map(usable_models, topics)]
    texts = [text for sides in zip(models, peers, strict=True) for side in sides for text in side]
    sizes = np.array([*map(len, peers)])
    pairs = pair_up(np.array([*map(len, models)]), sizes)
    try:
        counted_by_variant, _ = count(
            texts, pairs, variants, Analysis(language=language_of(topics))
        )
    except TextError as error:
        raise InputError(f"topic {topics[pairs.topic[error.text]].name}: {error}") from error
    scores = np.zeros(sizes.sum())
    for counts in counted_by_variant:
        hits, model_total, peer_total = (
            np.bincount(pairs.peer, part, len(texts))[~pairs.is_model] for part in counts
        )
        scores += measures((hits, model_total, peer_total))[2]
    return np.split(scores, sizes.cumsum()[:-1])
