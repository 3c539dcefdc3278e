"""Where the hits are: the engine's own matches, traced back to the words of the texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Bools, Ints, offsets, owners, ranges, runs
from evalkit.rouge.engine import both_cuts, marked_words
from evalkit.rouge.lcs import union_marks
from evalkit.rouge.limits import TextError, check_sizes
from evalkit.rouge.matching import Overlap
from evalkit.rouge.ngrams import match_units, unit_total
from evalkit.rouge.pairs import Pairs, pair_up
from evalkit.rouge.variants import Variant
from evalkit.text.analysis import Analysis
from evalkit.text.batch import Tokens, tokenize

MOST_HITS = 20_000_000  # of one metric in one batch

_LCS = Variant("l")


@dataclass(frozen=True)
class Words:
    """A text's words. Those that are not `counted` are stop words, or past the length limit."""

    text: str
    spans: Ints  # a row for each word: its start and end in `text`
    counted: Ints


@dataclass(frozen=True)
class Hits:
    """A metric's hits for a batch. Those of pair i are the rows from `starts[i]` to the next.

    A row holds the numbers, in its text's `Words`, of a unit's first and last word.
    """

    starts: Ints
    in_peer: Ints
    in_model: Ints
    model_units: Ints  # of each pair
    peer_units: Ints


@dataclass(frozen=True, eq=False)
class Match:
    """One metric's hits between a peer and one model.

    `in_peer` and `in_model` have a row for each hit: the numbers of its first and last word.
    """

    metric: Variant
    author: str  # or the model's number, from 1
    peer: Words
    model: Words
    in_peer: Ints
    in_model: Ints
    peer_units: int
    model_units: int

    @property
    def hits(self) -> int:
        return len(self.in_model)

    def phrases(self) -> list[tuple[str, str]]:
        """Each hit in the peer's words and in the model's, in the model's order."""
        return [
            (self._phrase(self.peer, *ours), self._phrase(self.model, *theirs))
            for ours, theirs in zip(self.in_peer.tolist(), self.in_model.tolist(), strict=True)
        ]

    def _phrase(self, words: Words, first: int, last: int) -> str:
        chosen = sorted({first, last})
        if self.metric.kind == "n" and first < last:
            chosen = words.counted[slice(*words.counted.searchsorted([first, last + 1]))].tolist()
        return " ".join(words.text[start:end] for start, end in words.spans[chosen])


@dataclass(frozen=True)
class _Terms:
    """The engine's terms, and which word of its text each one is."""

    overlap: Overlap
    word: Ints


def find_hits(
    texts: Sequence[str], pairs: Pairs, metrics: Sequence[Variant], analysis: Analysis
) -> tuple[list[Words], list[Hits]]:
    """The words of each text, and the hits of each metric. Basic Elements are not in a text."""
    found = [words_of(text, analysis) for text in texts]
    if not metrics:
        return found, []
    word = np.concatenate([one.counted for one in found])
    if analysis.cuts_sentences_alone:
        tokens, longer = both_cuts(texts, analysis)
        further = np.concatenate([_counted(text, analysis, alone=True) for text in texts])
        terms, walked = (
            _Terms(Overlap(tokens, pairs), word),
            _Terms(Overlap(longer, pairs), further),
        )
    else:
        terms = walked = _Terms(Overlap(tokenize(texts, analysis), pairs), word)
    return found, [_hits(terms, walked if m.needs_sentences else terms, m) for m in metrics]


def words_of(text: str, analysis: Analysis) -> Words:
    places = np.array(analysis.spans(analysis.cleaned(text)), np.int64)
    return Words(text, places.reshape(-1, 2), _counted(text, analysis))


def _counted(text: str, analysis: Analysis, alone: bool = False) -> Ints:
    within = analysis.words(analysis.scored(text, alone))
    if not analysis.drop_stop_words:
        return np.arange(len(within))
    return np.flatnonzero([word not in analysis.stop_words for word in within])


def _hits(peers: _Terms, models: _Terms, metric: Variant) -> Hits:
    overlap, tokens = models.overlap, peers.overlap.tokens
    pairs = overlap.pairs
    if metric.kind == "l-flat":  # ROUGE-L, with each text for one sentence
        tokens = replace(tokens, sentence_starts=np.unique(tokens.text_starts))
        overlap, metric = Overlap(tokens, pairs), _LCS
    check_sizes(overlap.tokens, pairs, [metric])
    if metric.needs_sentences:
        pair, in_peer, in_model = _subsequences(overlap, metric, tokens)
    else:
        pair, in_peer, in_model = _units(overlap, metric)
    order = np.argsort(pair * len(models.word) + in_model[:, 0], kind="stable")
    return Hits(
        offsets(np.bincount(pair, minlength=len(pairs))),
        peers.word[in_peer[order]],
        models.word[in_model[order]],
        unit_total(overlap.tokens.lengths, metric)[pairs.model],
        unit_total(tokens.lengths, metric)[pairs.peer],
    )


def _units(overlap: Overlap, metric: Variant) -> tuple[Ints, Ints, Ints]:
    none, total = np.zeros((0, 2), np.int64), 0
    pair, in_peer, in_model = [none[:, 0]], [none], [none]
    for matches, first, last in match_units(overlap, metric):
        if (total := total + int(matches.hits.sum())) > MOST_HITS:
            raise TextError(
                int(overlap.tokens.lengths.argmax()),
                f"has a part in more than {MOST_HITS:,} hits of {metric.name}, too many to show: "
                "choose another metric",
            )
        ends = np.stack([first, last], axis=1)[matches.order]
        pair.append(np.repeat(matches.pair, matches.hits))
        in_peer.append(ends[ranges(matches.in_peer, matches.hits)])
        in_model.append(ends[ranges(matches.in_model, matches.hits)])
    return np.concatenate(pair), np.concatenate(in_peer), np.concatenate(in_model)


def _subsequences(overlap: Overlap, metric: Variant, peers: Tokens) -> tuple[Ints, Ints, Ints]:
    """The engine marks words of the model, and each uses up an equal word of the peer.

    No score depends on which, so those are taken first that keep the model's order.
    """
    pairs, models = overlap.pairs, overlap.tokens
    pair, in_model, is_hit = marked_words(overlap, metric, peers)
    order = np.lexsort((in_model[is_hit], pair[is_hit]))
    pair, in_model = pair[is_hit][order], in_model[is_hit][order]
    lengths = peers.lengths[pairs.peer]
    offered = ranges(peers.text_starts[pairs.peer], lengths)
    offered_to = owners(lengths)
    in_order = _in_order((peers, offered, offered_to), (models, in_model, pair), len(pairs))
    kinds = offered_to * peers.size + peers.ids[offered]
    best_first = np.argsort(2 * kinds + ~in_order, kind="stable")
    wanted = pair * peers.size + models.ids[in_model]
    order = np.argsort(wanted, kind="stable")
    starts, counts = runs(wanted[order])
    taken = ranges(kinds[best_first].searchsorted(wanted[order][starts]), counts)
    in_peer = offered[best_first[taken]]
    return pair[order], np.stack([in_peer] * 2, axis=1), np.stack([in_model[order]] * 2, axis=1)


def _in_order(
    peers: tuple[Tokens, Ints, Ints], hits: tuple[Tokens, Ints, Ints], pairs: int
) -> Bools:
    """Which words of each pair's peer are on an LCS with the hits of a sentence of its model.

    Each side is tokens, positions in them, and the pair of each. The peer takes the model's part.
    """
    sides = peers, hits
    text = np.concatenate([2 * pair + side for side, (_, _, pair) in enumerate(sides)])
    order = np.argsort(text, kind="stable")
    ids = np.concatenate([tokens.ids[at] for tokens, at, _ in sides])[order]
    sentence = np.concatenate([t.sentence_starts.searchsorted(at, "right") for t, at, _ in sides])
    text_starts = offsets(np.bincount(text, minlength=2 * pairs))
    breaks = np.union1d(text_starts, runs(sentence[order])[0])
    tokens = replace(peers[0], ids=ids, text_starts=text_starts, sentence_starts=breaks)
    one = np.ones(pairs, np.int64)
    marked = np.zeros(len(order), bool)
    marked[order[union_marks(Overlap(tokens, pair_up(one, one)))[1]]] = True
    return marked[: len(peers[1])]
