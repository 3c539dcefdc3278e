"""Reference summarisers: corpus → candidate sentences → features → ranker → selection.

The public names load when first used, since scikit-learn is slow to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from summarizers.baselines import Lead as Lead
    from summarizers.baselines import Oracle as Oracle
    from summarizers.baselines import Random as Random
    from summarizers.boosted.estimator import Boosted as Boosted
    from summarizers.corpora import read_corpus as read_corpus
    from summarizers.corpus import Budget as Budget
    from summarizers.corpus import Document as Document
    from summarizers.corpus import Sentence as Sentence
    from summarizers.corpus import Topic as Topic
    from summarizers.duc.cover import Cover as Cover
    from summarizers.duc.mlsum import MlSum as MlSum
    from summarizers.duc.retrieval import LexSum as LexSum
    from summarizers.duc.retrieval import SemSum as SemSum
    from summarizers.kaur.estimators import SvcSummarizer as SvcSummarizer
    from summarizers.kaur.estimators import SvrSummarizer as SvrSummarizer
    from summarizers.running import summarize as summarize
    from summarizers.running import train as train
    from summarizers.storage import load_model as load_model
    from summarizers.storage import save_model as save_model
    from summarizers.summarizer import Summarizer as Summarizer
    from summarizers.systems import SYSTEMS as SYSTEMS
    from summarizers.systems import make_system as make_system
    from summarizers.validation import CrossValidation as CrossValidation
    from summarizers.validation import crossval as crossval
    from summarizers.validation import held_out_summaries as held_out_summaries

_NAMES = {
    "baselines": ["Lead", "Oracle", "Random"],
    "boosted.estimator": ["Boosted"],
    "corpora": ["read_corpus"],
    "corpus": ["Budget", "Document", "Sentence", "Topic"],
    "duc.cover": ["Cover"],
    "duc.mlsum": ["MlSum"],
    "duc.retrieval": ["LexSum", "SemSum"],
    "kaur.estimators": ["SvcSummarizer", "SvrSummarizer"],
    "running": ["summarize", "train"],
    "storage": ["load_model", "save_model"],
    "summarizer": ["Summarizer"],
    "systems": ["SYSTEMS", "make_system"],
    "validation": ["CrossValidation", "crossval", "held_out_summaries"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
