"""The leaderboard, and which of its differences are significant."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

import numpy as np

from evalkit.arrays import Floats
from evalkit.errors import some
from evalkit.metrics.protocol import Measure
from evalkit.report.page.length import Length, against_length
from evalkit.report.standings import MOST_COMPARED, Verdicts, verdicts
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.tables import decimals_for

MOST_ROWS = 500
_MOST_HEADLINES = 10
GROUPS = {
    "ranked": "",
    "apart": "Not ranked: scored on other topics",
    "writers": "Human writers, scored against the other models",
}
_MOST_GAPS = 10_000_000  # pairs times topics times measures, up to which all measures are tested
_DIRECTIONS = {
    True: (1, "Higher is better."),
    False: (-1, "Lower is better."),
    None: (0, "It only describes: neither end is better."),
}


@dataclass(frozen=True, eq=False)
class Board:
    """All that the page says of one measure."""

    systems: list[str]
    kind: Measure
    standing: Standing
    tests: Verdicts | None
    untested: str  # why a pair has no test
    length: Length | None

    @property
    def measure(self) -> str:
        return self.kind.name

    @property
    def verdicts(self) -> Verdicts | None:
        """The tests, where they say which systems are better."""
        return self.tests if self.direction else None

    @property
    def direction(self) -> int:
        return _DIRECTIONS[self.kind.higher_is_better][0]

    @property
    def sense(self) -> str:
        return _DIRECTIONS[self.kind.higher_is_better][1]

    @property
    def decimals(self) -> int:
        return decimals_for(self.standing.mean.tolist())

    @property
    def groups(self) -> dict[str, list[int]]:
        """The rows, in order. A measure that only describes is sorted, though not ranked."""
        standing = self.standing
        ranked = standing.comparable
        if not self.direction:
            ranked = sorted(ranked, key=lambda at: -standing.mean[at])
        return dict(zip(GROUPS, (ranked, standing.apart, standing.writers), strict=True))

    @property
    def finding(self) -> list[str]:
        """In sentences, of which the first can stand alone."""
        if self.verdicts:
            return list(self.verdicts.finding)
        if not (best := [self.systems[at] for at in self.standing.best]):
            why = [self.standing.why_apart or self.untested] if self.direction else []
            return [f"No system is ranked by {self.measure}.", *why]
        verb = "has" if len(best) == 1 else "share"
        return [f"{some(best)} {verb} the best mean of {self.measure}, untested.", self.untested]

    def beaten(self, system: int) -> list[int] | None:
        """The systems that this one is significantly better than, if it was tested."""
        if self.verdicts is None or system not in (tested := self.verdicts.systems):
            return None
        ahead = self.verdicts.signs[tested.index(system)] == self.direction
        return [tested[at] for at in np.flatnonzero(ahead)]

    def beats(self, system: int) -> str:
        if self.verdicts is None or (beaten := self.beaten(system)) is None:
            return ""
        return f"{len(beaten)} of {len(self.verdicts.systems) - 1}"

    def data(self) -> dict[str, object]:
        """For the scripts. Numbers keep every digit, so that they are rounded only once."""
        standing = self.standing
        return described(self.kind, standing.mean) | {
            "groups": self.groups,
            "means": plain(standing.mean.tolist()),
            "lows": plain(standing.low.tolist()),
            "highs": plain(standing.high.tolist()),
            "tests": self.tests and _tests(self.tests),
            "untested": self.untested,
            "length": self.length and asdict(self.length),
        }


def _tests(found: Verdicts) -> dict[str, object]:
    """The pairs are those of the grid's upper half."""
    upper = np.triu_indices(len(found.systems), 1)
    grids = found.signs, found.difference, found.low, found.high, found.p, found.topics
    return {
        "systems": found.systems,
        "pairs": [plain(grid[upper].tolist()) for grid in grids],
        "decimals": decimals_for(found.difference[upper].tolist()),
        "correction": found.correction,
        "notes": " ".join([*found.method, *found.caveats]),
    }


def described(kind: Measure, means: Floats) -> dict[str, object]:
    direction, sense = _DIRECTIONS[kind.higher_is_better]
    own = {"name": kind.name, "about": kind.about, "group": kind.group, "label": kind.label}
    return own | {"direction": direction, "sense": sense, "decimals": decimals_for(means.tolist())}


def plain(values: Iterable[float]) -> list[float | None]:
    """Numbers for JSON, which has no NaN."""
    return [None if math.isnan(value) else value for value in values]


def parts_of(board: list[Board]) -> list[str]:
    """The labels that several metrics share, such as recall. The page shows one at a time."""
    counts = Counter(one.kind.label for one in board if one.kind.label)
    shared = [label for label, count in counts.items() if count > 1]
    return shared if len(shared) > 1 else []


def headlines(board: list[Board]) -> list[Board]:
    """Of each metric that was tested, the measure that it is ranked by."""
    tested = [one for one in board if one.verdicts]
    led = {one.kind.group for one in tested if one.kind.leads}
    return [one for one in tested if one.kind.leads or one.kind.group not in led][:_MOST_HEADLINES]


def boards(table: Scores, leader: str, authors: bool, words: Floats | None) -> list[Board]:
    pairs = math.comb(min(len(table.systems), MOST_COMPARED), 2)
    tests_all = pairs * len(table.columns) * max(len(table.topics), 300) <= _MOST_GAPS
    found = []
    for measure in table:
        standing, is_tested = table.standing(measure), tests_all or measure == leader
        # Two systems can differ on a measure that only describes, though neither is better.
        tested = replace(standing, higher_is_better=standing.higher_is_better is not False)
        tests = verdicts(table, tested, authors) if is_tested else None
        if tests:
            untested = (
                "Human writers are tested only with --authors, and at most "
                f"{MOST_COMPARED} systems are."
            )
        elif is_tested:
            untested = (
                "A test takes resamples, and two systems with scores for each of two topics or "
                "more (evalkit score --per-summary)."
            )
        else:
            untested = f"In a table this large only {leader} is tested: --measure chooses another."
        length = None if words is None else against_length(table, standing, words)
        found.append(Board(table.systems, table.kinds[measure], standing, tests, untested, length))
    return found
