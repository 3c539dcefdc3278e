"""Each instance's counts, pooled over its models or from the best one."""

from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from evalkit.arrays import Floats, Ints, offsets, portions
from evalkit.compat.rouge155.figures import rounded
from evalkit.compat.rouge155.flags import Flags
from evalkit.compat.rouge155.instances import Run
from evalkit.errors import InputError
from evalkit.rouge.engine import count
from evalkit.rouge.limits import TextError
from evalkit.rouge.pairs import pair_up
from evalkit.rouge.pooling import Counts, best, pooled, recall_merit
from evalkit.rouge.variants import Variant

_CHUNK = 1 << 20  # characters

_Meeting = tuple[tuple[int, ...], int]  # every model that a peer meets in any eval, and the peer


def count_instances(run: Run, flags: Flags) -> Floats:
    """Metrics × (hits, model total, peer total) × instances.

    A jackknife lists a pair in many evals, so pairs are counted first, once each.
    """
    metrics = list(flags.metrics.values())
    chunks = [_count_chunk(chunk, run, flags) for chunk in _chunks(run)]
    keys, by_pair = (np.concatenate(part, axis=-1) for part in zip(*chunks, strict=True))
    sizes = np.array([len(instance.models) for instance in run.instances])
    peers = np.repeat([instance.peer for instance in run.instances], sizes)
    models = np.fromiter(chain.from_iterable(one.models for one in run.instances), np.int64)
    order = keys.argsort()
    pairs = order[keys[order].searchsorted(peers * len(run.texts) + models)]
    firsts = offsets(sizes)
    counts = np.empty((len(metrics), 3, len(sizes)))
    for size in set(sizes.tolist()):
        alike = np.flatnonzero(sizes == size)
        by_model = [pairs[firsts[alike] + model] for model in range(size)]
        for metric, counted, combined in zip(metrics, by_pair, counts, strict=True):
            combined[:, alike] = _combine([tuple(counted[:, at]) for at in by_model], metric, flags)
    return counts


def _chunks(run: Run) -> Iterator[list[_Meeting]]:
    met: dict[int, set[int]] = {}
    for instance in run.instances:
        met.setdefault(instance.peer, set()).update(instance.models)
    meetings = sorted((tuple(sorted(models)), peer) for peer, models in met.items())
    costs = []
    for models, alike in groupby(meetings, key=lambda meeting: meeting[0]):
        size = sum(len(run.texts[model]) + 16 for model in models)
        # Models are read once for all their peers, but every pair takes some memory too.
        for at, (_, peer) in enumerate(alike):
            costs.append(len(run.texts[peer]) + 16 + (size // 16 if at else size))
    return (meetings[part] for part in portions(np.array(costs), _CHUNK))


def _count_chunk(chunk: list[_Meeting], run: Run, flags: Flags) -> tuple[Ints, Floats]:
    """A key for each pair, and its counts. Peers that meet the same models make a topic."""
    topics = [
        (models, [peer for _, peer in alike])
        for models, alike in groupby(chunk, key=lambda meeting: meeting[0])
    ]
    files = np.array([file for models, peers in topics for file in (*models, *peers)])
    pairs = pair_up(*np.array([(len(models), len(peers)) for models, peers in topics]).T)
    texts, metrics = [run.texts[file] for file in files.tolist()], list(flags.metrics.values())
    try:
        counts, _ = count(texts, pairs, metrics, flags.analysis)
    except TextError as error:
        raise InputError(f"{run.paths[files[error.text]]} {error.problem}") from None
    for metric, (_, model_total, _) in zip(metrics, counts, strict=True):
        if metric.kind == "w" and not model_total.all():
            raise InputError(
                f"the model {run.paths[files[pairs.model[model_total.argmin()]]]} has no words "
                "(of ASCII letters or digits, after any -s, -l or -b), and ROUGE-W divides by "
                "their number: mend that file, or leave out -w"
            )
    return files[pairs.peer] * len(run.texts) + files[pairs.model], np.array(counts, np.float64)


def _combine(by_model: list[Counts], metric: Variant, flags: Flags) -> Counts:
    if not flags.best_model:
        return pooled(by_model)
    merits = [recall_merit(counts, metric.weight) for counts in by_model]
    return best(by_model, merits if metric.needs_sentences else list(map(rounded, merits)))
