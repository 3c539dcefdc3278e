"""Count every metric for every pair of a batch."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np

from evalkit.arrays import Bools, Floats, Ints, changes, ranges, runs, sort_together
from evalkit.errors import InputError
from evalkit.rouge.elements import elements
from evalkit.rouge.lcs import flat_lengths, union_marks
from evalkit.rouge.limits import TextError, check_sizes
from evalkit.rouge.matching import Overlap
from evalkit.rouge.ngrams import match_units, unit_total
from evalkit.rouge.pairs import Pairs
from evalkit.rouge.pooling import Counts
from evalkit.rouge.short import is_quicker, short_hits
from evalkit.rouge.variants import Variant
from evalkit.rouge.weighted import powers, weighted_hits, weighted_marks, weighted_totals
from evalkit.text.analysis import Analysis, prepare
from evalkit.text.batch import Tokens, from_terms, tokenize, tokenize_prepared
from evalkit.text.guessing import is_foreign


def count(
    texts: Sequence[str], pairs: Pairs, metrics: Sequence[Variant], analysis: Analysis
) -> tuple[list[Counts], Ints]:
    """Each metric's counts, as arrays over the pairs, and the number of terms in each text.

    Time and memory follow the size of the batch, so give a large campaign in chunks.
    """
    counts: dict[Variant, Counts] = {}
    for metric in metrics:
        if metric.kind == "be":
            tokens = _basic_elements(texts, metric, analysis)
            counts[metric] = count_tokens(tokens, pairs, [metric])[0]
    plain = [metric for metric in metrics if metric not in counts]
    by_sentence = [metric for metric in plain if metric.needs_sentences]
    if by_sentence and analysis.cuts_sentences_alone:
        tokens, walked = both_cuts(texts, analysis)
        check_sizes(walked, pairs, by_sentence)
        overlap = Overlap(walked, pairs)
        counts |= {metric: _count_marks(overlap, metric, tokens) for metric in by_sentence}
        plain = [metric for metric in plain if metric not in counts]
    elif plain:
        reading = analysis if by_sentence else replace(analysis, sentences="none")
        tokens = tokenize(texts, reading, _not_english(texts, pairs, analysis))
    counts |= zip(plain, count_tokens(tokens, pairs, plain), strict=True)
    return [counts[metric] for metric in metrics], tokens.lengths


def _not_english(texts: Sequence[str], pairs: Pairs, analysis: Analysis) -> Bools | None:
    """The texts of the topics that `Analysis.for_topic` would read as they are written."""
    if not analysis.assumes_english:
        return None
    firsts = np.flatnonzero(changes(pairs.topic))
    ends = firsts + np.bincount(pairs.topic[pairs.is_model], minlength=len(firsts))
    models = map(texts.__getitem__, map(slice, firsts.tolist(), ends.tolist(), strict=True))
    return np.fromiter(starmap(is_foreign, models), bool)[pairs.topic]


def count_tokens(tokens: Tokens, pairs: Pairs, metrics: Sequence[Variant]) -> list[Counts]:
    """`count` for texts that are terms already."""
    check_sizes(tokens, pairs, metrics)
    if not metrics:
        return []
    if is_quicker(tokens, pairs, metrics):
        found = zip(short_hits(tokens, pairs, metrics), metrics, strict=True)
        return [_with_totals(hits, tokens, pairs, metric) for hits, metric in found]
    overlap = Overlap(tokens, pairs)
    return [
        _count_marks(overlap, metric, tokens)
        if metric.needs_sentences
        else _count_units(overlap, metric)
        for metric in metrics
    ]


def _count_units(overlap: Overlap, metric: Variant) -> Counts:
    pairs = overlap.pairs
    if metric.kind == "l-flat":
        hits = flat_lengths(overlap)
    else:
        parts = (matches.hits_by_pair(pairs) for matches, _, _ in match_units(overlap, metric))
        hits = sum(parts, np.zeros(len(pairs)))
    return _with_totals(hits, overlap.tokens, pairs, metric)


def _with_totals(hits: Floats, tokens: Tokens, pairs: Pairs, metric: Variant) -> Counts:
    totals = unit_total(tokens.lengths, metric).astype(np.float64)
    return hits, totals[pairs.model], totals[pairs.peer]


def _count_marks(overlap: Overlap, metric: Variant, cut: Tokens) -> Counts:
    """ROUGE-L and ROUGE-W. `cut` is the overlap's own tokens, except under `both_cuts`."""
    pairs = overlap.pairs
    pair, position, is_hit = marked_words(overlap, metric, cut)
    if metric.kind == "l":
        hits: Floats = np.bincount(pair[is_hit], minlength=len(pairs)).astype(np.float64)
        as_model, as_peer = overlap.tokens.lengths * 1.0, cut.lengths * 1.0
    else:
        hits = weighted_hits(overlap, pair, position, is_hit, metric.weight)
        as_model = weighted_totals(overlap.tokens, metric.weight)
        as_peer = powers(cut.lengths, metric.weight)
    return hits, as_model[pairs.model], as_peer[pairs.peer]


def marked_words(overlap: Overlap, metric: Variant, cut: Tokens) -> tuple[Ints, Ints, Bools]:
    """The pair and position of each model word on a union LCS, and whether it is a hit.

    It is while its word has an unused occurrence in both texts: as often as ROUGE-1 counts it.
    """
    if metric.kind == "l":
        pair, position = union_marks(overlap)
    else:
        pair, position = weighted_marks(overlap, metric.weight)
    words = (overlap if cut is overlap.tokens else Overlap(cut, overlap.pairs)).words
    marked = pair * cut.size + overlap.tokens.ids[position]
    marked, position = sort_together(marked, position)
    shared, allowed = sort_together(
        words.pair * cut.size + cut.ids[words.order[words.in_peer]], words.hits
    )
    starts, lengths = runs(marked)
    at = shared.searchsorted(marked[starts])
    allowed = np.append(allowed, 0)[at] * (np.append(shared, -1)[at] == marked[starts])
    is_hit = np.zeros(len(marked), bool)
    is_hit[ranges(starts, np.minimum(lengths, allowed))] = True
    return marked // max(cut.size, 1), position, is_hit


def both_cuts(texts: Sequence[str], analysis: Analysis) -> tuple[Tokens, Tokens]:
    """The texts cut properly, and cut as ROUGE-1.5.5 does for its LCS, with one vocabulary."""
    prepared = [prepare(text, analysis, alone) for alone in (False, True) for text in texts]
    both = tokenize_prepared(prepared, analysis)
    return both.part(0, len(texts)), both.part(len(texts), 2 * len(texts))


def _basic_elements(texts: Sequence[str], metric: Variant, analysis: Analysis) -> Tokens:
    units = []
    for at, text in enumerate(texts):
        try:
            units.append([elements(text, metric.mode, analysis.stemmer is not None)])
        except InputError as error:
            raise TextError(at, f"has a line that cannot be scored: {error}") from error
    return from_terms(units)
