"""What a study finds: rows, and what a reader must know about them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any

lazy from pandas import DataFrame

from evalkit.errors import notify, some
from evalkit.stats.significance import LEVEL


@dataclass(frozen=True)
class Results[Row]:
    """Rows are dataclasses, whose fields before `reason` are the columns of the CSV.

    `method` says how the figures were made; `caveats` say what was left out or is undefined.
    `findings` has what else JSON and a DataFrame's `attrs` keep, and `omitted` any unused columns.
    """

    rows: Sequence[Row]
    method: Sequence[str]
    caveats: Sequence[str]
    signature: str | None
    _: KW_ONLY
    findings: Mapping[str, Any] = field(default_factory=dict)
    omitted: Sequence[str] = ()

    @property
    def notes(self) -> list[str]:
        return [*self.method, *self.caveats]

    @property
    def columns(self) -> list[str]:
        first: Any = self.rows[0]
        names = [one.name for one in fields(first) if one.name not in self.omitted]
        return names[: names.index("reason")]

    def cells(self) -> list[list[Any]]:
        columns = self.columns
        return [[getattr(row, column) for column in columns] for row in self.rows]

    def to_frame(self) -> DataFrame:
        """The CSV's columns, with the notes and signature in `attrs`. Caveats become notices."""
        for caveat in self.caveats:
            notify(caveat)
        frame = DataFrame(self.cells(), columns=self.columns)
        frame.attrs.update(notes=self.notes, signature=self.signature, **self.findings)
        return frame


def gathered(remarks: Iterable[tuple[str, str]]) -> list[str]:
    """A sentence for each distinct remark, naming what it was made about."""
    subjects: dict[str, dict[str, None]] = {}
    for subject, remark in remarks:
        if remark:
            subjects.setdefault(remark, {})[subject] = None
    return [f"{some(names, 4)}: {remark}." for remark, names in subjects.items()]


def about_pairs(remarks: Mapping[tuple[str, str], Iterable[str]]) -> list[str]:
    """`gathered` remarks on (metric, judgment). One that holds for every metric names none."""
    made = {pair: list(said) for pair, said in remarks.items()}
    metrics = {metric for metric, _ in made}

    def subject(metric: str, judgment: str, remark: str) -> str:
        general = len(metrics) > 1 and all(remark in made[m, judgment] for m in metrics)
        return judgment if general else f"{metric} × {judgment}"

    return gathered((subject(*pair, r), r) for pair, said in made.items() for r in said)


def stars(p: float) -> str:
    """The significance mark: `**` below 0.01 and `*` below 0.05."""
    return "**" if p < 0.01 else "*" if p < LEVEL else ""
