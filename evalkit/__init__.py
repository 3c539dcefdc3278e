"""Evaluate text summaries: ROUGE, pyramid scores, correlation studies and sentence alignment.

The public names load on first use, so that importing the package costs nothing.
"""

from evalkit.errors import InputError, Notice
from evalkit.version import __version__
lazy from evalkit.alignment.aligning import align
lazy from evalkit.alignment.results import Alignment
lazy from evalkit.campaign import Campaign
lazy from evalkit.explanations.explanation import Explanation
lazy from evalkit.explanations.summary import explain
lazy from evalkit.formats.scu import read_scu
lazy from evalkit.metrics.protocol import Measure, Metric
lazy from evalkit.pyramids.manual import manual_scores
lazy from evalkit.pyramids.matches import match_scus
lazy from evalkit.pyramids.writing import (
    annotate,
    build_pyramids,
    write_annotations,
    write_pyramids,
)
lazy from evalkit.readers.campaigns import read_campaign
lazy from evalkit.readers.pyramids import read_annotations, read_pyramids
lazy from evalkit.report.page.writing import write_report
lazy from evalkit.report.plots.charts import (
    plot_correlations,
    plot_differences,
    plot_intervals,
    plot_scatter,
)
lazy from evalkit.scoring.batch import score
lazy from evalkit.scoring.claims import check_claims
lazy from evalkit.scoring.scorer import Scorer, score_one
lazy from evalkit.scoring.scores import Scores
lazy from evalkit.scoring.stored import read_scores
lazy from evalkit.study.annotators import agreement
lazy from evalkit.study.comparisons import compare
lazy from evalkit.study.correlations import correlate
lazy from evalkit.study.metric_comparisons import compare_metrics
lazy from evalkit.study.regression import Regression, regress
lazy from pyramid.matching import PeerMatch, ScuMatch
lazy from pyramid.scus import Pyramid

__all__ = [
    "Alignment",
    "Campaign",
    "Explanation",
    "InputError",
    "Measure",
    "Metric",
    "Notice",
    "PeerMatch",
    "Pyramid",
    "Regression",
    "Scorer",
    "Scores",
    "ScuMatch",
    "__version__",
    "agreement",
    "align",
    "annotate",
    "build_pyramids",
    "check_claims",
    "compare",
    "compare_metrics",
    "correlate",
    "explain",
    "manual_scores",
    "match_scus",
    "plot_correlations",
    "plot_differences",
    "plot_intervals",
    "plot_scatter",
    "read_annotations",
    "read_campaign",
    "read_pyramids",
    "read_scores",
    "read_scu",
    "regress",
    "score",
    "score_one",
    "write_annotations",
    "write_pyramids",
    "write_report",
]
