"""Pyramid scores from the SCUs that a peer holds."""

import math
from collections import Counter
from dataclasses import dataclass

from pyramid.language import Language
from pyramid.scus import Annotation, Model, Pyramid, Span

_SAME_TEXT = 0.9  # a pyramid's copy of a model may differ by a mended typo or a mangled letter


@dataclass(frozen=True)
class ManualScore:
    """The original and modified scores, the SCUs found, and the further times they were found."""

    manpan1: float
    manpan2: float
    scus: int
    repetitions: int


def ratio(observed: float, most: int) -> float:
    """OBS / Max. Where nothing could be found, the score is 0."""
    return observed / most if most else 0.0


def own_model(pyramid: Pyramid, system: str | None, peer: str, language: Language) -> Model | None:
    """The model that a peer is, by its name and its text."""
    for model in pyramid.models:
        if model.author == system:
            ours, theirs = (
                Counter(language.words(peer)),
                Counter(language.words(pyramid.text_of(model))),
            )
            if (ours & theirs).total() >= _SAME_TEXT * max(ours.total(), theirs.total()):
                return model
    return None


def pyramid_for(
    pyramid: Pyramid, system: str | None, peer: str, language: Language
) -> Pyramid | None:
    """What a peer is scored against: one of the models loses its own contributors.

    There is no pyramid for the author of the only model, nor where there are no SCUs.
    """
    if model := own_model(pyramid, system, peer, language):
        pyramid = pyramid.without(model)
    return pyramid if pyramid.scus and pyramid.models else None


def manual_score(annotation: Annotation, system: str | None, language: Language) -> ManualScore:
    """`manpan1` is NaN where the annotator left the non-matching text unmarked."""
    pyramid = pyramid_for(annotation.pyramid, system, annotation.text, language)
    if pyramid is None:
        return ManualScore(math.nan, math.nan, 0, 0)
    found = [scu for scu in pyramid.scus if scu.uid in annotation.found]
    observed = sum(scu.weight for scu in found)
    units = len(annotation.unmatched) + sum(map(len, annotation.found.values()))
    countable = annotation.unmatched or not unmarked_sentences(annotation, language)
    return ManualScore(
        ratio(observed, pyramid.max_weight(units)) if countable else math.nan,
        ratio(observed, pyramid.ideal_weight),
        len(found),
        sum(len(annotation.found[scu.uid]) - 1 for scu in found),
    )


def unmarked_sentences(annotation: Annotation, language: Language) -> list[Span]:
    """The sentences with words that no SCU's contributor touches."""
    marked = [span for found in annotation.found.values() for one in found for span in one.spans]
    return [
        (start, end)
        for start, end in language.sentences(annotation.text)
        if not any(first < end and start < last for first, last in marked)
        and language.words(annotation.text[start:end])
    ]
