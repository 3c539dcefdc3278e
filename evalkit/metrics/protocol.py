"""What a metric is. Everything above this package asks the object, and never looks at its name."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Protocol, runtime_checkable

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, Input


@dataclass(frozen=True)
class Measure:
    """A column of scores.

    Attributes:
        name: Such as `rouge-2-r`.
        higher_is_better: None for a measure that only describes, and is never ranked.
        about: A sentence that explains it to a reader.
        metric: The name under which it is asked for, where that is not its own.
        group: The title of the printed table that it stands in.
        label: Its heading there, where that is not its name.
        leads: Whether that table is ranked by it.
        counted_in: The column of a table of means that says how many topics are behind it.
    """

    name: str
    higher_is_better: bool | None = True
    about: str = ""
    _: KW_ONLY
    metric: str = ""
    group: str = ""
    label: str = ""
    leads: bool = False
    counted_in: str = "topics"


@runtime_checkable
class Metric(Protocol):
    """A metric, or a family of metrics that share their work.

    A built-in one is a frozen dataclass. Its field `names` gets the metrics that were asked for,
    and each other field gets the setting of the same name. It may also have these:

    - `explain(topic)` gives the `Findings` of each peer of a `TopicView`.
    - `prepare(topic)` gives a function from one peer to its values, as the fast path of single
      calls. Either may give None, and the peer is then scored as a chunk.
    - `vectorised = True` says that NumPy does the work, so that it gains from threads.
    """

    @property
    def needs(self) -> Collection[Input]:
        """The inputs that it cannot do without."""

    @property
    def measures(self) -> Sequence[Measure]:
        """Its columns."""

    def score(self, chunk: Campaign) -> Floats | Mapping[Measure, Floats]:
        """Measures by peers, or a row for each measure where only scoring finds those."""

    def signature(self) -> Mapping[str, str]:
        """Whatever else can change its scores: options of its own, and versions."""


def recall_precision_f(metric: str, shared: str) -> tuple[Measure, ...]:
    """The three measures of a metric that counts what a peer and its models share."""
    parts = {
        "recall": f"The share of the models' {shared} that the peer has.",
        "precision": f"The share of the peer's {shared} that the models have.",
        "F": f"The harmonic mean of recall (the share of the models' {shared} that the peer has) "
        "and precision (the share of the peer's that the models have).",
    }
    return tuple(
        Measure(
            f"{metric}-{label[0].lower()}",
            about=about,
            metric=metric,
            group=metric.upper(),
            label=label,
            leads=label == "F",
        )
        for label, about in parts.items()
    )
