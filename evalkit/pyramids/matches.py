"""What lies behind a peer's pyramid scores: which SCUs were found, where, and how surely."""

from typing import Any

from evalkit.campaign import TopicView
from evalkit.errors import InputError
from evalkit.formats.files import PathLike
from evalkit.metrics.pyramid import PyramidScores
from evalkit.readers.memory import check_text, topic_models
from evalkit.readers.pyramids import load_pyramids
from evalkit.scoring.batch import TopicModels, TopicPyramid
from evalkit.scoring.signature import pyramids_kind, resolve
from pyramid.matching import PeerMatch


def pyramid_metric(kind: str | None, **options: Any) -> PyramidScores:
    """The object that matches SCUs under these keywords of `evalkit.score`."""
    (metric,) = resolve(options | {"metrics": "softpan"}, ["models", "pyramids"], kind).objects
    assert isinstance(metric, PyramidScores)
    return metric


def match_scus(
    *,
    peer: str,
    pyramid: TopicPyramid | None = None,
    models: TopicModels | None = None,
    system: str = "",
    threshold: float | None = None,
    embeddings: PathLike | None = None,
    sentences: str | None = None,
) -> PeerMatch:
    """Find a pyramid's SCUs in one peer.

    Args:
        peer: The summary's text.
        pyramid: A `Pyramid`, the path of one, or a list of SCUs' labels.
        models: In place of `pyramid`: one text, several or `{author: text}`, to build one from.
        system: The peer's name. The author of one of the models is scored against the others.

    The other keywords are those of `evalkit.score`.
    """
    if (pyramids_kind(pyramid) == "given") == (models is not None):
        raise InputError("give either a pyramid, or the models to build one from")
    named = [] if models is None else topic_models(models, "models")
    known = [] if named else list(load_pyramids(pyramid, "pyramid").values())
    if len(known) > 1:
        raise InputError("`pyramid` holds several pyramids: choose one from evalkit.read_pyramids")
    authors, texts = ([one[at] for one in named] for at in (0, 1))
    topic = TopicView("1", [system], [check_text(peer, "peer")], authors, texts, (), (), *known)
    options = {"threshold": threshold, "sentences": sentences, "embeddings": embeddings}
    (match,) = pyramid_metric("auto" if named else "given", **options).match(topic)
    if match is None:
        raise InputError("there are no SCUs to look for, but for the peer's own: give other models")
    return match
