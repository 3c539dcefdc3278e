"""The oracles, which read the models and so show how well an extract could score."""

from collections.abc import Sequence
from operator import attrgetter

from evalkit.errors import check_choice
from summarizers.corpus import Corpus, Sentence, Topic
from summarizers.selection import best_first
from summarizers.summarizer import Summarizer
from summarizers.targets import ROUGE_12, SU4, f_scores, sentence_targets

_SHORTLIST = 100  # the SU4 oracle tries only the sentences that score best alone


class Oracle(Summarizer):
    """Adds the sentence that gives the whole summary the best score, again and again.

    The `objective` `rouge12` is the usual oracle of news: the F1 of ROUGE-1 plus that of ROUGE-2,
    until no sentence raises it. `su4` fills the budget for the best SU4 F1. `auto` is `su4` for
    a topic with a query, and `rouge12` for one without.
    """

    def __init__(self, objective: str = "auto") -> None:
        self.objective = objective

    def _choose(self, topics: Corpus) -> list[list[Sentence]]:
        check_choice("objective", self.objective, ["auto", "rouge12", "su4"])
        found: dict[Topic, list[Sentence]] = {}
        for su4 in (False, True):
            found |= _greedy([topic for topic in topics if self._takes_su4(topic) == su4], su4)
        return [found[topic] for topic in topics]

    def _takes_su4(self, topic: Topic) -> bool:
        return bool(topic.full_query) if self.objective == "auto" else self.objective == "su4"


def _greedy(topics: Corpus, su4: bool) -> dict[Topic, list[Sentence]]:
    """All topics grow in step, so that each round is scored in one batch."""
    chosen: dict[Topic, list[Sentence]] = {topic: [] for topic in topics}
    reached = dict.fromkeys(topics, -1.0)
    left = {topic: _fitting(topic, [], topic.sentences) for topic in topics}
    if su4:
        for topic, targets in zip(topics, sentence_targets(topics), strict=True):
            left[topic] = _fitting(topic, [], best_first(topic.sentences, targets))[:_SHORTLIST]
    while growing := [topic for topic in topics if left[topic]]:
        trials = [[[*chosen[topic], sentence] for sentence in left[topic]] for topic in growing]
        if not su4:
            trials = [[sorted(trial, key=attrgetter("index")) for trial in own] for own in trials]
        texts = [["\n".join(each.text for each in trial) for trial in own] for own in trials]
        scored = f_scores(growing, texts, SU4 if su4 else ROUGE_12)
        for topic, own, scores in zip(growing, trials, scored, strict=True):
            best = int(scores.argmax())
            if su4 or scores[best] > reached[topic]:
                chosen[topic], reached[topic] = own[best], scores[best]
                del left[topic][best]
                left[topic] = _fitting(topic, chosen[topic], left[topic])
            else:
                left[topic] = []
    return chosen


def _fitting(topic: Topic, chosen: list[Sentence], others: Sequence[Sentence]) -> list[Sentence]:
    room = topic.budget.size - sum(map(topic.budget.cost, chosen))
    return [sentence for sentence in others if topic.budget.cost(sentence) <= room]
