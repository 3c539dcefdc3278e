"""Reference summarisers: corpus → candidate sentences → features → ranker → selection.

The public names load when first used, since scikit-learn is slow to import.
"""

lazy from evalkit.document import Document
lazy from summarizers.baselines import Lead, Oracle, Random
lazy from summarizers.boosted.estimator import Boosted
lazy from summarizers.corpora import read_corpus
lazy from summarizers.corpus import Budget, Sentence, Topic
lazy from summarizers.duc.cover import Cover
lazy from summarizers.duc.mlsum import MlSum
lazy from summarizers.duc.retrieval import LexSum, SemSum
lazy from summarizers.kaur.estimators import SvcSummarizer, SvrSummarizer
lazy from summarizers.running import summarize, train
lazy from summarizers.storage import load_model, save_model
lazy from summarizers.summarizer import Summarizer
lazy from summarizers.systems import SYSTEMS, make_system
lazy from summarizers.validation import CrossValidation, crossval, held_out_summaries

__all__ = [
    "SYSTEMS",
    "Boosted",
    "Budget",
    "Cover",
    "CrossValidation",
    "Document",
    "Lead",
    "LexSum",
    "MlSum",
    "Oracle",
    "Random",
    "SemSum",
    "Sentence",
    "Summarizer",
    "SvcSummarizer",
    "SvrSummarizer",
    "Topic",
    "crossval",
    "held_out_summaries",
    "load_model",
    "make_system",
    "read_corpus",
    "save_model",
    "summarize",
    "train",
]
