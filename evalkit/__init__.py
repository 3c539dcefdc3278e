"""Evaluate text summaries: ROUGE, pyramid scores, correlation studies and sentence alignment.

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evalkit.errors import InputError as InputError
from evalkit.errors import Notice as Notice
from evalkit.version import __version__ as __version__

if TYPE_CHECKING:
    from evalkit.scoring.batch import score as score
    from evalkit.scoring.one import Scorer as Scorer
    from evalkit.scoring.one import score_one as score_one
    from evalkit.scoring.scores import Scores as Scores

_HOMES = {
    "Scorer": "evalkit.scoring.one",
    "Scores": "evalkit.scoring.scores",
    "score": "evalkit.scoring.batch",
    "score_one": "evalkit.scoring.one",
}

__all__ = ["InputError", "Notice", "__version__", *_HOMES]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'evalkit' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(_HOMES[name]), name)
    return found


def __dir__() -> list[str]:
    return sorted(__all__)
