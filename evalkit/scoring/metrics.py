"""The one table of metric names, and the measures that each gives."""

from collections.abc import Iterable, Sequence

from evalkit.errors import InputError
from evalkit.rouge.metrics import NAMES, Metric, parse_metric

DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-l", "rouge-su4")
PYRAMID_METRICS = ("autopan1", "autopan2", "softpan")

# `rougeL` is not our `rouge-l`, so the names of `rouge-score` are explained, never guessed at.
_ELSEWHERE = {"rougel": "rouge-l-flat", "rougelsum": "rouge-l"} | {
    f"rouge{n}": f"rouge-{n}" for n in range(1, 10)
}


def metric_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """The standard names of a list, or of a comma-separated string, of metrics."""
    names = []
    for item in given.split(",") if isinstance(given, str) else given:
        name = str(item).strip().lower()
        if metric := parse_metric(name):
            names.append(metric.name)
        elif name in PYRAMID_METRICS:
            names.append(name)
        elif name in _ELSEWHERE:
            raise InputError(f"unknown metric {item!r}: that one is called {_ELSEWHERE[name]} here")
        elif name:
            raise InputError(
                f"unknown metric {item!r}: choose from {NAMES}, {', '.join(PYRAMID_METRICS)}"
            )
    if not names:
        raise InputError("no metric is named: give at least one, such as rouge-2")
    if len({name.startswith("be-") for name in names}) > 1:
        raise InputError(
            "be-* metrics read files of Basic Elements and the others read summaries: "
            "score them in separate runs"
        )
    return tuple(dict.fromkeys(names))


def rouge_metrics(names: Sequence[str]) -> list[Metric]:
    return [metric for name in names if (metric := parse_metric(name))]


def measures_of(name: str) -> tuple[str, ...]:
    return (name,) if name in PYRAMID_METRICS else (f"{name}-r", f"{name}-p", f"{name}-f")
