"""A pyramid from the models alone: cut them into units, and merge those that say the same."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pyramid.clauses import english, general
from pyramid.clauses.clause import Clause
from pyramid.language import Language
from pyramid.scus import BUILT, SCU, Contributor, Part, Pyramid, PyramidError, join_models, writable
from pyramid.terms import term_of

BUILDER = "clauses2"  # in the signature: change it with any rule that can change a built pyramid
MOST_UNITS = 7_000

_SAME = 0.2  # the mean cosine at which two groups of units are one SCU
_BORROWED = 0.5  # the weight of a word that a label takes from outside its unit

type _Cosines = NDArray[np.float32]


def build(models: Iterable[tuple[str, str]], language: Language) -> Pyramid:
    """The pyramid of some (author, text) pairs. Their order and names do not change its SCUs."""
    lined = sorted((_sentence_per_line(text, language), author) for author, text in models)
    usable = (pair for pair in lined if any(map(str.isalnum, pair[0])))
    empty = join_models((name or f"model {at}", text) for at, (text, name) in enumerate(usable, 1))
    units, found, owners = [], [], []
    for number, model in enumerate(empty.models):
        sentences, at = empty.text_of(model).split("\n"), model.start
        cut = (
            english.clauses(sentences)
            if language.code == "en"
            else general.clauses(sentences, language)
        )
        for sentence, clauses in zip(sentences, cut, strict=True):
            units += [_contributor(sentence, at, clause) for clause in clauses]
            found += clauses
            owners += [number] * len(clauses)
            at += len(sentence) + 1
            if len(units) > MOST_UNITS:
                raise PyramidError(
                    f"the models hold more than {MOST_UNITS:,} content units, which is the most "
                    "that a pyramid is built from: give fewer or shorter models"
                )
    if len(empty.models) > 1:
        cosines = _cosines(units, language)
        groups = sorted(_merge(cosines, np.array(owners)), key=len, reverse=True)
        merged = [
            (_label(group, cosines, found), tuple(units[at] for at in group)) for group in groups
        ]
    else:
        merged = [(clause.label, (unit,)) for clause, unit in zip(found, units, strict=True)]
    scus = tuple([SCU(uid, *scu, BUILT) for uid, scu in enumerate(merged, 1)])
    return Pyramid(empty.text, empty.header, empty.models, scus)


def _sentence_per_line(text: str, language: Language) -> str:
    text = writable(text)
    return "\n".join([language.tidy(text[start:end]) for start, end in language.sentences(text)])


def _contributor(sentence: str, offset: int, clause: Clause) -> Contributor:
    """Its comment keeps its own label, which the SCU falls back on if it loses a contributor."""
    start, end = clause.span
    words = sentence[start:end]
    comment = "" if clause.label == words else clause.label
    return Contributor(words, (Part(words, offset + start, offset + end),), comment)


def _cosines(units: Sequence[Contributor], language: Language) -> _Cosines:
    """The idf-weighted cosine of each two units' terms."""
    numbers: dict[str, int] = {}
    entries: dict[tuple[int, int], float] = {}
    for at, unit in enumerate(units):
        for text, weight in ((unit.comment, _BORROWED), (unit.label, 1)):
            terms = [term_of(word, language) for word in language.words(text)]
            for term in [term for term in terms if term.is_content] or terms:
                entries[at, numbers.setdefault(term.long, len(numbers))] = weight
    rows, keys = np.array(list(entries), np.int64).reshape(-1, 2).T
    holders = np.bincount(keys)
    weights = np.log((len(units) + 1) / (holders + 0.5))[keys] * list(entries.values())
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    is_shared = holders > 1  # the other terms count in the norms alone
    vectors = np.zeros((len(units), is_shared.sum()), np.float32)
    kept = is_shared[keys]
    vectors[rows[kept], is_shared.cumsum()[keys[kept]] - 1] = weights[kept]
    # In whole 1/1024ths each product is exact, so no machine's rounding can break a tie.
    vectors = (vectors * 1024).round() / 1024
    cosines: _Cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 1)
    return cosines


def _merge(cosines: _Cosines, owners: NDArray[np.int64]) -> list[list[int]]:
    """Average-link clustering in which a group takes one unit from each model at most."""
    links = np.where(owners[:, None] == owners, -np.inf, cosines)
    groups = [[unit] for unit in range(len(owners))]
    # Merging never raises a row's best link, so an old one is a bound, checked when it comes up.
    bounds = links.max(axis=1, initial=-np.inf)
    while bounds.max(initial=0) >= _SAME:
        one = int(bounds.argmax())
        other = int(links[one].argmax())
        if links[one, other] < bounds[one]:
            bounds[one] = links[one, other]
            continue
        ours, theirs = len(groups[one]), len(groups[other])
        links[one] = links[:, one] = (ours * links[one] + theirs * links[other]) / (ours + theirs)
        links[other] = links[:, other] = -np.inf
        groups[one], groups[other] = sorted(groups[one] + groups[other]), []
    return sorted(filter(None, groups))


def _label(group: Sequence[int], cosines: _Cosines, units: Sequence[Clause]) -> str:
    """A whole statement if the SCU has one: the most like the others, and the shortest."""
    if len(group) == 1:
        return units[group[0]].label
    likeness = cosines[np.ix_(group, group)].sum(axis=1).tolist()
    members = zip((units[at] for at in group), likeness, strict=True)
    return max(members, key=lambda one: (one[0].is_statement, one[1], -len(one[0].label)))[0].label
