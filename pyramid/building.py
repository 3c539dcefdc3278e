"""A pyramid from the models alone: cut them into units, and merge those that say the same."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pyramid.clauses import Clause, clauses
from pyramid.ducview import writable
from pyramid.language import FUNCTION_WORDS, Language
from pyramid.overlap import Bags, Floats, Index, Ints, group_of, lengths
from pyramid.scus import BUILT, SCU, Contributor, Pyramid, PyramidError, join_models
from pyramid.terms import term_of

BUILDER = "clauses1"  # in the signature: change it with any rule that can change a built pyramid
MOST_UNITS = 5_000

_SAME = 0.25  # the mean cosine at which two groups of units are one SCU


def build(models: Iterable[tuple[str, str]], language: Language) -> Pyramid:
    """The pyramid of some (author, text) pairs. Their order and names do not change its SCUs."""
    lined = sorted((_sentence_per_line(text, language), author) for author, text in models)
    usable = (pair for pair in lined if language.words(pair[0]))
    empty = join_models((name or f"model {at}", text) for at, (text, name) in enumerate(usable, 1))
    units, found, owners = [], [], []
    for number, model in enumerate(empty.models):
        at = model.start
        for sentence in empty.text[model.start : model.end].split("\n"):
            for clause in clauses(sentence, language):
                units.append(
                    Contributor.at(empty.text, [(at + clause.span[0], at + clause.span[1])])
                )
                found.append(clause)
                owners.append(number)
            at += len(sentence) + 1
            if len(units) > MOST_UNITS:
                raise PyramidError(
                    f"the models hold more than {MOST_UNITS:,} content units, which is the most "
                    "that a pyramid is built from: give fewer or shorter models"
                )
    labels = [clause.label for clause in found]
    if len(empty.models) > 1:
        cosines = _cosines(labels, language)
        groups = _merge(cosines, np.array(owners))
        labels = [_label(group, cosines, found) for group in groups]
    else:
        groups = [[unit] for unit in range(len(units))]
    heaviest = sorted(zip(groups, labels, strict=True), key=lambda scu: -len(scu[0]))
    scus = (
        SCU(uid, label, tuple(units[unit] for unit in group), BUILT)
        for uid, (group, label) in enumerate(heaviest, 1)
    )
    return replace(empty, scus=tuple(scus))


def _sentence_per_line(text: str, language: Language) -> str:
    text = writable(text)
    return "\n".join(" ".join(text[start:end].split()) for start, end in language.sentences(text))


def _cosines(labels: Sequence[str], language: Language) -> Floats:
    """The idf-weighted cosine of each two units' terms."""
    numbers: dict[str, int] = {}
    terms = [
        [
            numbers.setdefault(term_of(word, language).long, len(numbers))
            for word in [word for word in words if word not in FUNCTION_WORDS] or words
        ]
        for words in map(language.words, labels)
    ]
    bags = Bags.of(len(terms), group_of(lengths(terms)), np.concatenate(terms))
    squares = np.log((bags.size + 1) / (np.bincount(bags.keys) + 0.5))[bags.keys] ** 2
    cosines = Index(bags, squares, len(numbers)).mass(bags)
    norms = np.sqrt(bags.total(squares))
    cosines /= norms
    cosines /= norms[:, None]
    return cosines


def _merge(cosines: Floats, owners: Ints) -> list[list[int]]:
    """Average-link clustering in which a group takes one unit from each model at most."""
    links = cosines.astype(np.float32)  # coarse enough that rounding noise breaks no tie
    links[owners[:, None] == owners] = -np.inf
    groups = [[unit] for unit in range(len(owners))]
    # Merging never raises a row's best link, so an old one is a bound, checked when it comes up.
    bounds = links.max(axis=1)
    while bounds[one := int(bounds.argmax())] >= _SAME:
        other = int(links[one].argmax())
        if links[one, other] < bounds[one]:
            bounds[one] = links[one, other]
            continue
        ours, theirs = len(groups[one]), len(groups[other])
        links[one] = links[:, one] = (ours * links[one] + theirs * links[other]) / (ours + theirs)
        links[other] = links[:, other] = -np.inf
        groups[one], groups[other] = sorted(groups[one] + groups[other]), []
    return sorted(filter(None, groups))


def _label(group: Sequence[int], cosines: Floats, units: Sequence[Clause]) -> str:
    """A whole statement if the SCU has one: the most like the others, and the shortest."""
    if len(group) == 1:
        return units[group[0]].label
    likeness = cosines[np.ix_(group, group)].sum(axis=1).round(6).tolist()
    members = zip((units[at] for at in group), likeness, strict=True)
    return max(members, key=lambda one: (one[0].is_statement, one[1], -len(one[0].label)))[0].label
