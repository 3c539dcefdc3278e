"""Which correlations a study takes, and what each one rests on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools
from evalkit.errors import InputError, check_choice, counted
from evalkit.names import Names, listed
from evalkit.stats.arrays import Floats, ranks, system_means, varies
from evalkit.stats.levels import AUC, LEVELS, METHODS, Coefficient
from evalkit.stats.means import check_resampling
from evalkit.stats.significance import effective_points
from evalkit.study.pairing import Study

CONSTANT_TOPICS = ("skip", "zero")
METHOD_NAMES = {
    "pearson": "Pearson's r",
    "spearman": "Spearman's rho",
    "kendall": "Kendall's tau-b",
    AUC: "ROC AUC",
}
UNITS = {
    "system": ("system", "systems"),
    "summary": ("topic", "topics"),
    "pooled": ("summary", "summaries"),
}


@dataclass(frozen=True)
class Plan:
    """The options of a study. Without `levels` or `methods`, it takes all that the tables allow."""

    levels: Names | None = None
    methods: Names | None = None
    constant_topics: str = "skip"
    resamples: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        for what, choices in (("level", LEVELS), ("method", METHOD_NAMES)):
            if (given := getattr(self, what + "s")) is not None:
                object.__setattr__(self, what + "s", names := listed(given))
                for name in names or [""]:
                    check_choice(what, name, choices)
        check_choice("way to count constant topics", self.constant_topics, CONSTANT_TOPICS)
        check_resampling(self.resamples, self.seed)

    def coefficients(self, study: Study, judgment: str) -> list[Coefficient]:
        levels = self.levels or LEVELS
        if study.by_system.issuperset(study.judgments) and "system" not in levels:
            raise InputError(
                "a table without a topic column gives the system level alone: ask for that level, "
                "or give a row for each summary (evalkit score --per-summary)"
            )
        has_auc = {name: _has_auc(study, name) for name in study.judgments}
        methods = self.methods or (*METHODS, AUC)
        if AUC in (self.methods or ()) and not (any(has_auc.values()) and {*levels} - {"system"}):
            raise InputError(
                "auc needs a yes-or-no judgment (two values) of each summary, at the summary or "
                "pooled level, and no --control: choose another method"
            )
        return [
            Coefficient(level, method, self.constant_topics == "zero" or method == AUC)
            for level in levels
            if level == "system" or judgment not in study.by_system
            for method in methods
            if method != AUC or (level != "system" and has_auc[judgment])
        ]

    def remarks(self, study: Study, metric: str, judgment: str) -> Iterable[str]:
        """What was left out of a metric's correlations with a judgment."""
        x, y = study.metric_for(metric, judgment), study.judgments[judgment]
        if unscored := int(np.sum(np.isnan(x) & ~np.isnan(y))):
            unit = UNITS["system" if judgment in study.by_system else "pooled"]
            yield f"left out {counted(unscored, *unit)} judged but not scored"
        if judgment in study.by_system:
            yield (
                "a table has no topics, so there is the system level alone, between means that "
                "may be over different summaries"
            )
            return
        x, y, *_ = study.paired(metric, judgment=judgment)
        if len(x) < 2:
            return
        if "system" in (self.levels or LEVELS) and np.isnan(x).any():
            topics = np.sum(~np.isnan(x), axis=1)
            spread = f"{topics.min():,} to " * bool(np.ptp(topics)) + f"{topics.max():,}"
            yield f"systems' means are over different topics ({spread} each), so less comparable"
        if "summary" in (self.levels or LEVELS):
            if flat := int(np.sum(~varies(y, 0))):
                yield (
                    f"the summary level leaves out {counted(flat, 'topic')} where the judgment is "
                    "constant, or given for one system"
                )
            if flat := int(np.sum(varies(y, 0) & ~varies(x, 0))):
                which = f"{counted(flat, 'topic')} where the metric is constant"
                yield (
                    f"the summary level counts {which} as 0"
                    if self.constant_topics == "zero"
                    else f"the summary level leaves out {which} (see --constant-topics)"
                )


def _has_auc(study: Study, judgment: str) -> bool:
    values = study.judgments[judgment]
    if judgment in study.by_system or study.control or not varies(values, None):
        return False
    return not ((values > np.nanmin(values)) & (values < np.nanmax(values))).any()


def usable_topics(x: Floats, y: Floats, coefficient: Coefficient) -> Bools:
    """The topics that count at the summary level."""
    return varies(y, 0) & (varies(x, 0) | coefficient.constant_is_zero)


def points(scores: Floats, level: str) -> Floats:
    """The one sample that the system or pooled level correlates."""
    return system_means(scores) if level == "system" else scores[~np.isnan(scores)]


def independent_points(x: Floats, y: Floats, coefficient: Coefficient) -> float:
    """How many independent points that sample is worth."""
    if coefficient.level == "system":
        return len(x)
    if coefficient.method != "pearson":
        x, y = (ranks(v.reshape(-1, 1)).reshape(v.shape) for v in (x, y))
    return effective_points(x, y)


def sample_size(x: Floats, y: Floats, coefficient: Coefficient) -> int:
    if coefficient.level == "summary":
        return int(usable_topics(x, y, coefficient).sum())
    return len(x) if coefficient.level == "system" else int(np.sum(~np.isnan(x)))


def why_undefined(x: Floats, y: Floats, level: str) -> str:
    """The reason that there is no correlation."""
    if not x.size:
        return "no correlation, as no summary has both"
    if len(x) < 2 and level != "pooled":
        return f"no {level}-level correlation, as only one system has both"
    if level == "summary":
        return "no summary-level correlation, as one side is constant on every topic"
    if len(sample := points(y, level)) < 2:
        return f"no {level}-level correlation, as only one {UNITS[level][0]} has both"
    if varies(sample, None) and varies(points(x, level), None):
        return f"no {level}-level correlation, as the control leaves nothing to explain"
    side = "metric" if varies(sample, None) else "judgment"
    return f"no {level}-level correlation, as the {side} is constant"
