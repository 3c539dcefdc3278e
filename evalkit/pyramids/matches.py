"""What lies behind a peer's pyramid scores: which SCUs were found, where, and how surely."""

from typing import Any, Protocol, cast

from evalkit.campaign import TopicView
from evalkit.errors import InputError, check_choice
from evalkit.formats.files import PathLike
from evalkit.metrics.pyramid import PyramidScores
from evalkit.readers.memory import one_text, topic_models
from evalkit.readers.pyramids import load_pyramids
from evalkit.scoring.batch import TopicModels, TopicPyramid
from evalkit.scoring.signature import pyramids_kind, resolve
from pyramid.matching import PeerMatch

METHODS = ("autopan", "softpan", "sempan")


class Matching(Protocol):
    def match(self, topic: TopicView) -> list[PeerMatch | None]: ...


def matcher_for(method: str, kind: str | None, **options: Any) -> Matching:
    """The metric that finds SCUs by a method, under these keywords of `evalkit.score`."""
    name = "sempan" if method == "sempan" else "softpan"
    (metric,) = resolve(options | {"metrics": name}, ["models", "pyramids"], kind).objects
    return cast(Matching, metric)


def pyramid_metric(kind: str | None, **options: Any) -> PyramidScores:
    metric = matcher_for("softpan", kind, **options)
    assert isinstance(metric, PyramidScores)
    return metric


def match_scus(
    *,
    peer: str,
    pyramid: TopicPyramid | None = None,
    models: TopicModels | None = None,
    system: str = "",
    method: str = "softpan",
    threshold: float | None = None,
    embeddings: PathLike | None = None,
    checker: Any = None,
    device: str | None = None,
    language: str | None = None,
    sentences: str | None = None,
) -> PeerMatch:
    """Find a pyramid's SCUs in one peer.

    Args:
        peer: The summary's text.
        pyramid: A `Pyramid`, the path of one, or a list of SCUs' labels.
        models: In place of `pyramid`: one text, several or `{author: text}`, to build one from.
        system: The peer's name. The author of one of the models is scored against the others.
        method: `"sempan"` adds SemPan's findings to those of AutoPan and SoftPan.

    The other keywords are those of `evalkit.score`.
    """
    check_choice("method", method, METHODS)
    if (pyramids_kind(pyramid) == "given") == (models is not None):
        raise InputError("give either a pyramid, or the models to build one from")
    named = [] if models is None else topic_models(models, "models")
    known = [] if named else list(load_pyramids(pyramid, "pyramid").values())
    if len(known) > 1:
        raise InputError("`pyramid` holds several pyramids: choose one from evalkit.read_pyramids")
    authors, texts = ([one[at] for one in named] for at in (0, 1))
    topic = TopicView("1", [system], [one_text(peer, "peer")], authors, texts, (), (), *known)
    options = {"threshold": threshold, "embeddings": embeddings, "checker": checker}
    options |= {"device": device, "language": language, "sentences": sentences}
    (match,) = matcher_for(method, "auto" if named else "given", **options).match(topic)
    if match is None:
        raise InputError("there are no SCUs to look for, but for the peer's own: give other models")
    return match
