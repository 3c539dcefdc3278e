"""Evaluate text summaries: ROUGE, pyramid scores, correlation studies and sentence alignment.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evalkit.errors import InputError as InputError
from evalkit.errors import Notice as Notice
from evalkit.version import __version__ as __version__

if TYPE_CHECKING:
    from evalkit.alignment.aligning import align as align
    from evalkit.alignment.results import Alignment as Alignment
    from evalkit.readers.pyramids import read_annotations as read_annotations
    from evalkit.readers.pyramids import read_pyramids as read_pyramids
    from evalkit.readers.scu import read_scu as read_scu
    from evalkit.report.explaining.explanation import Explanation as Explanation
    from evalkit.report.explaining.one import explain as explain
    from evalkit.report.page.writing import write_report as write_report
    from evalkit.report.plots.charts import plot_correlations as plot_correlations
    from evalkit.report.plots.charts import plot_differences as plot_differences
    from evalkit.report.plots.charts import plot_intervals as plot_intervals
    from evalkit.report.plots.charts import plot_scatter as plot_scatter
    from evalkit.scoring.batch import score as score
    from evalkit.scoring.one import Scorer as Scorer
    from evalkit.scoring.one import score_one as score_one
    from evalkit.scoring.pyramid_files import annotate as annotate
    from evalkit.scoring.pyramid_files import build_pyramids as build_pyramids
    from evalkit.scoring.pyramid_files import manual_scores as manual_scores
    from evalkit.scoring.pyramid_matches import PeerMatch as PeerMatch
    from evalkit.scoring.pyramid_matches import ScuMatch as ScuMatch
    from evalkit.scoring.pyramid_matches import match_scus as match_scus
    from evalkit.scoring.scores import Scores as Scores
    from evalkit.study.comparisons import compare as compare
    from evalkit.study.contests import compare_metrics as compare_metrics
    from evalkit.study.correlations import correlate as correlate
    from evalkit.study.regression import Regression as Regression
    from evalkit.study.regression import regress as regress
    from pyramid.scus import Pyramid as Pyramid

_HOMES = {
    "Alignment": "evalkit.alignment.results",
    "Explanation": "evalkit.report.explaining.explanation",
    "PeerMatch": "evalkit.scoring.pyramid_matches",
    "Pyramid": "pyramid.scus",
    "Regression": "evalkit.study.regression",
    "Scorer": "evalkit.scoring.one",
    "Scores": "evalkit.scoring.scores",
    "ScuMatch": "evalkit.scoring.pyramid_matches",
    "align": "evalkit.alignment.aligning",
    "annotate": "evalkit.scoring.pyramid_files",
    "build_pyramids": "evalkit.scoring.pyramid_files",
    "compare": "evalkit.study.comparisons",
    "compare_metrics": "evalkit.study.contests",
    "correlate": "evalkit.study.correlations",
    "explain": "evalkit.report.explaining.one",
    "manual_scores": "evalkit.scoring.pyramid_files",
    "match_scus": "evalkit.scoring.pyramid_matches",
    "plot_correlations": "evalkit.report.plots.charts",
    "plot_differences": "evalkit.report.plots.charts",
    "plot_intervals": "evalkit.report.plots.charts",
    "plot_scatter": "evalkit.report.plots.charts",
    "read_annotations": "evalkit.readers.pyramids",
    "read_pyramids": "evalkit.readers.pyramids",
    "read_scu": "evalkit.readers.scu",
    "regress": "evalkit.study.regression",
    "score": "evalkit.scoring.batch",
    "score_one": "evalkit.scoring.one",
    "write_report": "evalkit.report.page.writing",
}

__all__ = ["InputError", "Notice", "__version__", *_HOMES]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'evalkit' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(_HOMES[name]), name)
    return found


def __dir__() -> list[str]:
    return sorted(__all__)
