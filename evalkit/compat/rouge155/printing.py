"""The script's output."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from evalkit.arrays import Floats
from evalkit.compat.rouge155 import figures
from evalkit.compat.rouge155.counting import count_instances
from evalkit.compat.rouge155.flags import Flags
from evalkit.compat.rouge155.instances import load_run
from evalkit.errors import notify

_LEADING_NUMBER = re.compile("[0-9]+")


def output(flags: Flags) -> Iterator[str]:
    """A block of lines for each system and metric. Bad input is refused before the first."""
    run = load_run(flags)
    if not flags.metrics:
        notify("-x leaves nothing to compute: add -n, -w or -2")
        return
    counts, start = count_instances(run, flags), 0
    for system, instances in groupby(run.instances, key=lambda instance: instance.system):
        names = [instance.name for instance in instances]
        yield from _system(system, names, counts[..., start : start + len(names)], flags)
        start += len(names)


def _system(system: str, names: list[str], counts: Floats, flags: Flags) -> Iterator[str]:
    if flags.counting:
        shown, number = counts[:, [1, 2, 0]], "%.15g"
    else:
        by_metric = zip(counts, flags.metrics.values(), strict=True)
        scores = [figures.instance_scores(one, m.weight, flags.alpha) for one, m in by_metric]
        shown, number = np.array(scores), "%.5f"
    summaries = _totals(shown) if flags.counting == 2 else _averages(counts, shown, flags)
    order = sorted(range(len(names)), key=lambda at: _detail_order(names[at]))
    detail = f"Eval %s R:{number} P:{number} F:{number}"
    for label, lines, values in zip(flags.metrics, summaries, shown, strict=True):
        prefix = f"{system} {label} "
        yield "-" * 45 + "\n" + "".join([f"{prefix}{line}\n" for line in lines])
        if flags.details:
            rows = zip([names[at] for at in order], *values[:, order].tolist(), strict=True)
            yield "." * 45 + "\n" + "".join([f"{prefix}{detail % row}\n" for row in rows])


def _totals(shown: Floats) -> Iterator[list[str]]:
    for model, peer, hits in figures.total(shown).tolist():
        yield [f"M_count: {int(model)} P_count: {int(peer)} H_count: {int(hits)}"]


def _averages(counts: Floats, scores: Floats, flags: Flags) -> Iterator[list[str]]:
    if flags.counting:
        sums = figures.resampled_sums(counts, flags.resamples)
        samples = np.array([figures.pooled_scores(one, flags.alpha) for one in sums])
    else:
        samples = figures.resampled_sums(scores, flags.resamples) / scores.shape[-1]
    for rows in figures.average_and_interval(samples, float(flags.confidence)).tolist():
        yield [
            f"Average_{measure}: {mean:.5f} ({flags.confidence}%-conf.int. {low:.5f} - {high:.5f})"
            for measure, (mean, low, high) in zip("RPF", rows, strict=True)
        ]


def _detail_order(name: str) -> tuple[str, float, str]:
    """By leading numbers where both names have one, else as strings."""
    number = _LEADING_NUMBER.match(name)
    return ("0", float(number[0]), name) if number else (name, 0, name)
