"""Work on a topic that does not depend on the training set is done once, not once a fold."""

from collections.abc import Callable, Sequence
from functools import wraps
from weakref import WeakKeyDictionary

from summarizers.corpus import Corpus, Topic


def once_per_topic[T](batch: Callable[[Corpus], Sequence[T]]) -> Callable[[Corpus], list[T]]:
    """Remember the results of `batch`, one for each topic, for as long as the topic lives.

    A result must depend on its own topic alone and must not refer to it. Callers share it.
    """
    known: WeakKeyDictionary[Topic, T] = WeakKeyDictionary()

    @wraps(batch)
    def remembering(topics: Corpus) -> list[T]:
        if new := [topic for topic in topics if topic not in known]:
            known.update(zip(new, batch(new), strict=True))
        return [known[topic] for topic in topics]

    return remembering
