"""Single SCUs on DUC 2006: built ones beside the manual ones, and matches beside the annotators'.

python -m benchmarks.quality.pyramid_units
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.quality.pyramid_data import duc
from evalkit.pyramids.matches import pyramid_metric
from evalkit.tables import Table, write_table
from pyramid.scus import Contributor, Pyramid


def characters(pyramid: Pyramid, contributor: Contributor) -> set[tuple[str, int]]:
    """A contributor's letters, each by its author and its place among that model's letters."""
    model = next(model for model in pyramid.models if model.holds(contributor))
    found = set()
    for start, end in contributor.spans:
        before = sum(map(str.isalnum, pyramid.text[model.start : start]))
        letters = sum(map(str.isalnum, pyramid.text[start:end]))
        found |= {(model.author, before + at) for at in range(letters)}
    return found


def units() -> Table:
    """Each manual contributor and SCU is paired with the built one that it overlaps most."""
    spans, scus, weights, sizes = [], [], [], []
    for judged in duc():
        manual, built = (
            [[characters(pyramid, one) for one in scu.contributors] for scu in pyramid.scus]
            for pyramid in (judged.pyramid, judged.built)
        )
        ours = [one for scu in built for one in scu]
        spans += [max(_dice(one, other) for other in ours) for scu in manual for one in scu]
        wholes = [set().union(*scu) for scu in built]
        for scu in manual:
            whole = set().union(*scu)
            best = max(range(len(built)), key=lambda at: _dice(whole, wholes[at]))
            scus.append(_dice(whole, wholes[best]))
            weights.append((len(scu), len(built[best])))
        sizes.append([np.bincount([*map(len, side)], minlength=9) for side in (manual, built)])
    theirs, ours_weights = np.array(weights).T
    rows = [
        ["mean Dice of a manual contributor with its closest built one", np.mean(spans)],
        ["share of manual contributors with Dice of 0.5 or more", np.mean(np.array(spans) >= 0.5)],
        ["mean Dice of a manual SCU with its closest built one", np.mean(scus)],
        ["Pearson of those SCUs' weights", np.corrcoef(theirs, ours_weights)[0, 1]],
        ["share with the same weight", np.mean(theirs == ours_weights)],
        ["share with weights at most 1 apart", np.mean(abs(theirs - ours_weights) <= 1)],
    ]
    notes = [
        f"A {name} pyramid has on average {counts[1]:.1f}, {counts[2]:.1f}, {counts[3]:.1f} and "
        f"{counts[4:].sum():.1f} SCUs of weight 1, 2, 3 and 4 or more."
        for name, counts in zip(("manual", "built"), np.mean(sizes, axis=0), strict=True)
    ]
    return Table(["measure", "value"], [[name, f"{value:.2f}"] for name, value in rows], notes)


def _dice(one: set[tuple[str, int]], other: set[tuple[str, int]]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def matches() -> Table:
    """Precision and recall of what `annotate` marks. SoftPan's coefficients saw these topics."""
    found, truth = [], []
    for judged in duc():
        for match in pyramid_metric("given").match(replace(judged.topic, pyramid=judged.pyramid)):
            assert match is not None
            found += [(scu.window is not None, scu.found) for scu in match.scus]
        truth += judged.holds.ravel().tolist()
    rows = []
    for method, marked in zip(("autopan", "softpan"), np.array(found).T, strict=True):
        right = marked @ np.array(truth)
        rows.append([method, f"{right / marked.sum():.2f}", f"{right / sum(truth):.2f}"])
    return Table(["method", "precision", "recall"], rows)


if __name__ == "__main__":
    for table in (units(), matches()):
        write_table(table, "markdown", sys.stdout)
        print()
