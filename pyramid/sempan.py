"""SemPan: SoftPan's probabilities, corrected by whether the peer entails each SCU."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from pyramid.overlap import Floats
from pyramid.scus import Pyramid
from pyramid.sempan_questions import Question
from pyramid.softpan import SoftPanScore

BLEND = Path(__file__).with_name("sempan_blend.json")
FEATURES = ("softpan", "checker", "checker_above_0", "bias", "unasked_softpan", "unasked_bias")

_SURE_SOFTPAN, _SURE_CHECKER = 5.0, 9.0  # logits past which either says no more
# Bounds on SoftPan's logit. Sharing no word must not outweigh a firm "yes", as in a paraphrase,
# nor sharing every word a firm "no", as in a denial. A built SCU may hold several facts, so a "no"
# says less about it.
_MOST_BELOW, _HIGHEST_FLOOR = 7.0, -1.0
_MOST_ABOVE = {"manual": 8.0, "built": 9.0}


@cache
def fitted() -> dict[str, dict[str, float]]:
    """The coefficient of each feature, for each kind of pyramid."""
    coefficients: dict[str, dict[str, float]] = json.loads(BLEND.read_bytes())
    return coefficients


def kind_of(pyramid: Pyramid) -> str:
    """People mark an SCU that several models share more freely than a small fact from one."""
    models = "one model" if len(pyramid.models) == 1 else "several models"
    return f"{'built' if pyramid.is_built else 'manual'}, {models}"


def features(pyramid: Pyramid, soft: Floats, answers: Floats) -> Floats:
    """`FEATURES` by SCUs. `answers` are the checker's, with NaN where it was not asked."""
    asked = ~np.isnan(answers)
    words = _logit(soft, _SURE_SOFTPAN)
    meaning = _logit(np.where(asked, answers, 0.5), _SURE_CHECKER)
    floor = np.minimum(meaning - _MOST_BELOW, _HIGHEST_FLOOR)
    bounded = words.clip(floor, meaning + _MOST_ABOVE["built" if pyramid.is_built else "manual"])
    return np.array([bounded * asked, meaning, meaning.clip(0), asked, words * ~asked, ~asked])


def settled(soft: Floats, answers: Floats) -> Floats:
    """1 for a copy, 0 where nothing speaks for an SCU, and NaN where the blend decides."""
    return np.where(np.isnan(answers) & np.isin(soft, (0, 1)), soft, np.nan)


def by_scu(pyramid: Pyramid, asked: Sequence[Question], answers: Floats) -> Floats:
    row = np.full(len(pyramid.scus), np.nan)
    row[[question.scu for question in asked]] = answers
    return row


def blended(
    pyramid: Pyramid, soft: SoftPanScore, asked: Sequence[Question], answers: Floats
) -> tuple[float, Floats]:
    """A peer's score, and each SCU's probability."""
    answers, coefficients = by_scu(pyramid, asked, answers), fitted()[kind_of(pyramid)]
    rows = features(pyramid, soft.probabilities, answers)
    logits = [coefficients[name] for name in FEATURES] @ rows
    fixed = settled(soft.probabilities, answers)
    present = np.where(np.isnan(fixed), 1 / (1 + np.exp(-logits)), fixed)
    observed = math.fsum(scu.weight * p for scu, p in zip(pyramid.scus, present, strict=True))
    return observed / pyramid.ideal_weight, present


def _logit(probabilities: Floats, most: float) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.clip(np.log(probabilities) - np.log1p(-probabilities), -most, most))
