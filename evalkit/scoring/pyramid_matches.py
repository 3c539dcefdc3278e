"""What lies behind a peer's pyramid scores: which SCUs were found, where, and how surely."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from evalkit.campaign import Topic
from evalkit.errors import InputError, check_choice
from evalkit.formats.files import PathLike
from evalkit.readers.memory import check_text, topic_models
from evalkit.readers.pyramids import blaming, pyramids_in_memory, read_pyramids
from evalkit.scoring.batch import TopicModels, TopicPyramid, pyramids_kind
from evalkit.scoring.pyramid_metrics import language, matchers, plain
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import resolve
from pyramid.manual import unmarked_sentences
from pyramid.scus import Annotation, Contributor, Pyramid, Span

METHODS = ("autopan", "softpan")
LIKELY = 0.5


@dataclass(frozen=True)
class ScuMatch:
    """One SCU in one peer. Spans are (start, end) in the characters of the peer as it was given.

    `probability` is SoftPan's, and `span` the sentence that best supports it. `window` is AutoPan's
    match. A span is None where there is nothing to point at.
    """

    uid: int
    label: str
    weight: int
    probability: float
    span: Span | None
    window: Span | None

    @property
    def found(self) -> bool:
        """Whether SoftPan holds the SCU more likely present than absent."""
        return self.probability >= LIKELY


@dataclass(frozen=True)
class PeerMatch:
    """A peer's scores, the pyramid that it was scored against, and a match for each of its SCUs."""

    peer: str
    pyramid: Pyramid
    autopan1: float
    autopan2: float
    softpan: float
    scus: tuple[ScuMatch, ...]

    def annotation(self, method: str = "autopan") -> Annotation:
        """One method's matches, with each sentence that none touches as a non-matching unit."""
        check_choice("method", method, METHODS)
        found = {}
        for scu in self.scus:
            if span := scu.window if method == "autopan" else scu.span if scu.found else None:
                comment = f"SoftPan {scu.probability:.2f}"
                found[scu.uid] = (Contributor.at(self.peer, [span], comment),)
        # Blanked markers keep their length, so the sentences' offsets hold for the peer as given.
        rest = unmarked_sentences(Annotation(self.pyramid, plain(self.peer), found), language())
        unmatched = tuple(Contributor.at(self.peer, [span]) for span in rest)
        return Annotation(self.pyramid, self.peer, found, unmatched)


def match_topic(
    topic: Topic, pyramids: Mapping[str, Pyramid] | None, settings: Settings
) -> list[PeerMatch | None]:
    """Each peer's matches, or None where it has no pyramid. `pyramids=None` builds one."""
    found: list[PeerMatch | None] = [None] * len(topic.peers)
    with blaming(f"topic {topic.name}"):
        for matcher, places, texts in matchers(topic, pyramids, settings):
            for place, text, soft in zip(places, texts, matcher.softpan.score(texts), strict=True):
                auto = matcher.autopan.score(text)
                windows = matcher.autopan.spans(text, auto.windows)
                spans = [soft.sentences[at] if at >= 0 else None for at in soft.best.tolist()]
                present = soft.probabilities.tolist()
                scus = tuple(
                    ScuMatch(
                        scu.uid, scu.label, scu.weight, present[at], spans[at], windows.get(at)
                    )
                    for at, scu in enumerate(matcher.pyramid.scus)
                )
                scores = auto.autopan1, auto.autopan2, soft.softpan
                found[place] = PeerMatch(topic.peers[place], matcher.pyramid, *scores, scus)
    return found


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
    topic = Topic(
        "1", [system], [check_text(peer, "peer")], *([one[at] for one in named] for at in (0, 1))
    )
    given = {"threshold": threshold, "sentences": sentences, "embeddings": embeddings}
    settings = resolve(given, "given", has_models=False)
    (match,) = match_topic(topic, None if named else {"1": _one_pyramid(pyramid)}, settings)
    if match is None:
        raise InputError("there are no SCUs to look for, but for the peer's own: give other models")
    return match


def _one_pyramid(given: object) -> Pyramid:
    pyramid, *others = (
        read_pyramids(given)
        if isinstance(given, str | os.PathLike)
        else pyramids_in_memory(given, "pyramid")
    ).values()
    if others:
        raise InputError("`pyramid` holds several pyramids: choose one from evalkit.read_pyramids")
    return pyramid
