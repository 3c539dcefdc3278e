"""The one table of system names."""

from sklearn.base import clone

from evalkit.errors import check_choice
from summarizers.baselines import Lead, Random
from summarizers.boosted.estimator import Boosted
from summarizers.cover.estimator import Cover
from summarizers.fuentes.classy import Classy
from summarizers.fuentes.defqa import DefQa
from summarizers.fuentes.lexchain import LexChain
from summarizers.fuentes.mlsum import MlSum
from summarizers.fuentes.qasum import QaSum
from summarizers.fuentes.retrieval import LexSum, SemSum
from summarizers.fuentes.uam import Uam, UamSvm
from summarizers.graphs import LexRank, TextRank
from summarizers.kaur.estimators import SvcSummarizer, SvrSummarizer
from summarizers.oracle import Oracle
from summarizers.summarizer import Summarizer

# The thesis's experiment.
KAUR_SYSTEMS: dict[str, Summarizer] = {
    "random": Random(),
    "lead": Lead(),
    "oracle": Oracle(),
    "svr": SvrSummarizer(),
    "svr-balanced": SvrSummarizer(balanced=True),
    "svc-threshold": SvcSummarizer("threshold"),
    "svc-top3": SvcSummarizer("top3"),
    "svc-marcu": SvcSummarizer("marcu"),
    "svc-ouyang": SvcSummarizer("ouyang"),
    "svc-balanced": SvcSummarizer("threshold", balanced=True),
}

DUC_SYSTEMS: dict[str, Summarizer] = {
    "lexsum": LexSum(),
    "semsum": SemSum(),
    "mlsum": MlSum(),
    "mlsum-auto": MlSum(negatives="auto"),
    "mlsum-models": MlSum(positives="models"),
    "mlsum-models-auto": MlSum(positives="models", negatives="auto"),
    **{f"mlsum-poly{degree}": MlSum(kernel="poly", degree=degree) for degree in (1, 2, 3)},
    "lexchain": LexChain(),
    "qasum": QaSum(),
    "defqa": DefQa(),
    "uam": Uam(),
    "uam-svm": UamSvm(),
    "uam-svm-models-auto": UamSvm(positives="models", negatives="auto"),
    "classy": Classy(),
    "cover": Cover(),
}

SYSTEMS: dict[str, Summarizer] = {
    **KAUR_SYSTEMS,
    "oracle-su4": Oracle("su4"),
    "oracle-rouge12": Oracle("rouge12"),
    "lexrank": LexRank(),
    "textrank": TextRank(),
    "boosted": Boosted(),
    "boosted-full": Boosted(fill_budget=True),
    **DUC_SYSTEMS,
}


def make_system(system: str | Summarizer, seed: int = 0) -> Summarizer:
    """A new, untrained estimator: a named one with this seed, or a copy of the one given."""
    if not isinstance(system, Summarizer):
        check_choice("system", system, SYSTEMS)
    made: Summarizer = clone(SYSTEMS[system] if isinstance(system, str) else system)
    if isinstance(system, str) and "seed" in made.get_params():
        made.set_params(seed=seed)
    return made


def name_of(system: Summarizer) -> str:
    """An estimator's name in the table, whatever its seed, or else its class's name."""
    for name, listed in SYSTEMS.items():
        if type(listed) is type(system) and _variant(listed) == _variant(system):
            return name
    return type(system).__name__


def _variant(system: Summarizer) -> dict[str, object]:
    return {**system.get_params(), "seed": None}
