"""All the ROUGEs, which share one pass over the texts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from evalkit.arrays import Bools, Floats, Ints, offsets
from evalkit.campaign import Campaign, TopicView
from evalkit.errors import InputError
from evalkit.metrics import notices
from evalkit.metrics.protocol import Measure, recall_precision_f
from evalkit.rouge import single
from evalkit.rouge.engine import count
from evalkit.rouge.limits import TextError
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.pooling import Counts, combine
from evalkit.rouge.variants import Variant, parse_variant
from evalkit.text.analysis import Analysis, sentence_terms
from evalkit.text.guessing import is_foreign
lazy from evalkit.metrics.findings import Findings
lazy from evalkit.rouge.hits import Match, find_hits

_MOST_MODELS = 32  # with more, the batch engine is faster even for one peer
# `rougeL` is not our `rouge-l`, so the names of `rouge-score` are explained, never guessed at.
_ELSEWHERE = {"rougel": "rouge-l-flat", "rougelsum": "rouge-l"} | {
    f"rouge{n}": f"rouge-{n}" for n in range(1, 10)
}
_POOLING = {
    "pooled": "Recall is the sum of the models' hits over the sum of their units.",
    "best-recall": "Only the model that gives the best recall counts.",
    "best-f": "Only the model that gives the best F counts.",
}


def rouge_name(name: str) -> str | None:
    if name in _ELSEWHERE:
        raise InputError(f"unknown metric {name!r}: that one is called {_ELSEWHERE[name]} here")
    variant = parse_variant(name) if name.startswith("rouge-") else None
    return variant.name if variant else None


@dataclass(frozen=True)
class Rouge:
    names: tuple[str, ...]
    analysis: Analysis
    multi_model: str
    jackknife: bool

    needs = ("models",)
    vectorised = True

    @cached_property
    def variants(self) -> list[Variant]:
        return [variant for name in self.names if (variant := parse_variant(name))]

    @property
    def measures(self) -> list[Measure]:
        return [*recall_precision_f(one.name, one.units) for one in self.variants]

    def signature(self) -> Mapping[str, str]:
        return {}

    def score(self, chunk: Campaign) -> Floats:
        pairs = pair_up(*(side.counts(len(chunk.topics)) for side in (chunk.models, chunk.peers)))
        # A text's row among the models, or among the peers.
        row = np.where(pairs.is_model, np.cumsum(pairs.is_model), np.cumsum(~pairs.is_model)) - 1
        in_order = np.empty(len(row), object)
        are_words = self.variants[0].kind != "be"  # a parser's output is never cleaned
        peer_texts, model_texts = (
            notices.review(chunk, self.analysis)
            if are_words
            else (chunk.peers.texts(), chunk.models.texts())
        )
        in_order[pairs.is_model] = np.fromiter(model_texts, object, len(model_texts))
        in_order[~pairs.is_model] = np.fromiter(peer_texts, object, len(peer_texts))
        texts: list[str] = in_order.tolist()

        def name(text: int) -> str:
            return (chunk.model_name if pairs.is_model[text] else chunk.peer_name)(row[text])

        try:
            counts, lengths = count(texts, pairs, self.variants, self.analysis.after_cleaning)
        except TextError as error:
            raise InputError(f"{name(error.text)} {error.problem}") from None
        wordless = lengths == 0
        wordless[wordless] = [notices.is_wordless(texts[at]) for at in np.flatnonzero(wordless)]
        notices.check_usable(chunk, "model", pairs.topic[pairs.is_model & ~wordless])
        is_own = chunk.own_models[row[pairs.peer]] == row[pairs.model]
        used = np.flatnonzero(~is_own & ~wordless[pairs.model])
        models = np.bincount(row[pairs.peer[used]], minlength=len(chunk.peers))
        for at in np.flatnonzero(wordless).tolist():
            kind = notices.WORDLESS_MODEL if pairs.is_model[at] else notices.EMPTY_PEER
            notices.doubt(kind, name(at))
        for peer in np.flatnonzero(models == 0).tolist():
            notices.doubt(notices.ONLY_ITSELF, chunk.peer_name(peer))
        if are_words:
            for kind, at in notices.misread(texts, self.analysis):
                notices.doubt(kind, name(at))
        # An author is scored once against the others, which is already a round of the jackknife.
        jackknifed = (chunk.own_models < 0) & self.jackknife
        return np.concatenate(
            [
                self._combine(counted, variant, used, models, jackknifed)
                for variant, counted in zip(self.variants, counts, strict=True)
            ]
        )

    def _combine(
        self, counts: Counts, variant: Variant, used: Ints, models: Ints, jackknifed: Bools
    ) -> Floats:
        """Recall, precision and F by peer. Peers with as many models are pooled together."""
        scores = np.full((3, len(models)), np.nan)
        first, kinds = offsets(models), 2 * models + jackknifed
        for kind in np.flatnonzero(np.bincount(kinds)[2:]).tolist():
            number, jackknife = divmod(kind + 2, 2)
            peers = np.flatnonzero(kinds == kind + 2)
            chosen = (used[first[peers] + model] for model in range(number))
            by_model = [(counts[0][pair], counts[1][pair], counts[2][pair]) for pair in chosen]
            scores[:, peers] = combine(by_model, self.multi_model, variant.weight, bool(jackknife))
        return scores

    @cached_property
    def _quick(self) -> Analysis | None:
        """How the fast path reads a text, if it can count all of these metrics."""
        if not all(map(single.supports, self.variants)):
            return None
        if any(variant.needs_sentences for variant in self.variants):
            return None if self.analysis.cuts_sentences_alone else self.analysis
        return replace(self.analysis, sentences="none")

    def prepare(self, topic: TopicView) -> Callable[[str], list[float] | None] | None:
        analysis, variants, texts = self._quick, self.variants, topic.models
        if (
            not analysis
            or len(texts) > _MOST_MODELS
            or max(map(len, texts)) > single.MOST_CHARACTERS
        ):
            return None
        reading, names = analysis, [f"model {at + 1}" for at in range(len(texts))]
        if analysis.cleans:
            texts = [*map(notices.review_one, texts, repeat("models"), names, repeat(analysis))]
            reading = analysis.after_cleaning
        if not (analysis.language or analysis.is_a_programs) and is_foreign(*texts):
            notices.suggest_language([" ".join(texts)], analysis)
            reading = reading.as_written
        models, wordless = [], []
        for text, name in zip(texts, names, strict=True):
            if (terms := _terms(text, reading, name)) is None:
                wordless.append(name)
            else:
                models.append(single.ModelMasks(terms))
        if not models:
            raise InputError(notices.none_usable("the topic", "model"))
        if wordless:
            notices.notify_doubts((notices.WORDLESS_MODEL, name) for name in wordless)

        def score(peer: str) -> list[float] | None:
            if len(peer) > single.MOST_CHARACTERS:
                return None
            peer = notices.review_one(peer, "peers", "the peer", analysis)
            if (terms := _terms(peer, reading, "the peer")) is None:
                notices.doubt(notices.EMPTY_PEER, "the peer")
            by_model = [model.count(terms or [], variants) for model in models]
            values: list[float] = []
            for variant, *counts in zip(variants, *by_model, strict=True):
                values += combine(counts, self.multi_model, variant.weight, self.jackknife)
            return values

        return score

    def explain(self, topic: TopicView) -> Iterator[Findings]:
        """As in scoring, a peer's own model and those without words are left out."""
        analysis = self.analysis.for_topic(topic.models)
        models, notes = len(topic.models), {"ROUGE": self._how_counted(analysis)}
        pairs = pair_up(np.array([models]), np.array([len(topic.peers)]))
        words, hits = find_hits([*topic.models, *topic.peers], pairs, self.variants, analysis)
        usable = {at for at, model in enumerate(topic.models) if not notices.is_wordless(model)}
        for at, peer in enumerate(words[models:]):
            matches: dict[str, list[Match]] = {name: [] for name in self.names}
            for model in sorted(usable.intersection(topic.others(at))):
                author, pair = topic.authors[model] or str(model + 1), at * models + model
                for variant, found in zip(self.variants, hits, strict=True):
                    rows = slice(found.starts[pair], found.starts[pair + 1])
                    where = peer, words[model], found.in_peer[rows], found.in_model[rows]
                    units = int(found.peer_units[pair]), int(found.model_units[pair])
                    matches[variant.name].append(Match(variant, author, *where, *units))
            jackknife = self.jackknife and len(topic.others(at)) == models
            yield Findings(self._scores_of(matches, jackknife), matches, notes=notes)

    def _scores_of(self, matches: Mapping[str, list[Match]], jackknife: bool) -> dict[str, float]:
        """From the hits. ROUGE-W weights its runs, so it is left to `score`."""
        if not all(matches.values()) or any(one.kind == "w" for one in self.variants):
            return {}
        values: list[float] = []
        for found in matches.values():
            counts = [(one.hits, one.model_units, one.peer_units) for one in found]
            values += combine(counts, self.multi_model, jackknife=jackknife)
        return dict(zip((one.name for one in self.measures), values, strict=True))

    def _how_counted(self, analysis: Analysis) -> str:
        said = ["Words match by their stems." if analysis.stemmer else "Words are not stemmed."]
        if analysis.drop_stop_words:
            said.append("Stop words do not count.")
        if limit := analysis.max_words or analysis.max_bytes:
            unit = "words" if analysis.max_words else "bytes"
            said.append(f"Only the first {limit:,} {unit} count.")
        said.append("What one text repeats counts only as often as the other has it.")
        said.append(_POOLING[self.multi_model])
        if self.jackknife:
            said.append("Scores are means over rounds that each leave out one model.")
        if any(variant.kind == "w" for variant in self.variants):
            said.append("ROUGE-W then weights each run of hits by its length.")
        return " ".join(said)


def _terms(text: str, analysis: Analysis, name: str) -> list[list[str]] | None:
    """A text's sentences of terms, or None if it has no words."""
    if analysis.is_a_programs and ("<" in text or not text.isascii()):
        notices.notify_doubts((kind, name) for kind, _ in notices.misread([text], analysis))
    terms = sentence_terms(text, analysis)
    return terms if terms or not notices.is_wordless(text) else None
