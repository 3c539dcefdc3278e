"""Reference summarisers: corpus → candidate sentences → features → ranker → selection.

The public names load when first used, since scikit-learn is slow to import.
"""

lazy from evalkit.document import Document
lazy from summarizers.baselines import Lead, Random
lazy from summarizers.boosted.estimator import Boosted
lazy from summarizers.corpora import read_corpus
lazy from summarizers.corpus import Budget, Sentence, Topic
lazy from summarizers.cover.estimator import Cover
lazy from summarizers.fuentes.classy import Classy
lazy from summarizers.fuentes.defqa import DefQa
lazy from summarizers.fuentes.lexchain import LexChain
lazy from summarizers.fuentes.mlsum import MlSum
lazy from summarizers.fuentes.qasum import QaSum
lazy from summarizers.fuentes.retrieval import LexSum, SemSum
lazy from summarizers.fuentes.uam import Uam, UamSvm
lazy from summarizers.graphs import LexRank, TextRank
lazy from summarizers.kaur.estimators import SvcSummarizer, SvrSummarizer
lazy from summarizers.oracle import Oracle
lazy from summarizers.running import summarize, train
lazy from summarizers.storage import load_model, save_model
lazy from summarizers.summarizer import Summarizer
lazy from summarizers.systems import SYSTEMS, make_system
lazy from summarizers.validation import CrossValidation, crossval, held_out_summaries

__all__ = [
    "SYSTEMS",
    "Boosted",
    "Budget",
    "Classy",
    "Cover",
    "CrossValidation",
    "DefQa",
    "Document",
    "Lead",
    "LexChain",
    "LexRank",
    "LexSum",
    "MlSum",
    "Oracle",
    "QaSum",
    "Random",
    "SemSum",
    "Sentence",
    "Summarizer",
    "SvcSummarizer",
    "SvrSummarizer",
    "TextRank",
    "Topic",
    "Uam",
    "UamSvm",
    "crossval",
    "held_out_summaries",
    "load_model",
    "make_system",
    "read_corpus",
    "save_model",
    "summarize",
    "train",
]
