"""A user's function as a metric. Its parameters say by their names which texts it gets."""

import inspect
import math
import pkgutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evalkit.arrays import Floats
from evalkit.campaign import Campaign, Input
from evalkit.errors import InputError, some
from evalkit.metrics import notices
from evalkit.metrics.protocol import Measure
from evalkit.text.analysis import Analysis

_TEXTS = ("peer", "models", "sources")


def name_of(function: Any) -> str:
    """`MODULE:FUNCTION`. A partial is named after its function, and an object after its class."""
    if not hasattr(function, "__name__"):
        return name_of(getattr(function, "func", type(function)))
    name = "".join(char for char in function.__name__ if char.isalnum() or char == "_")
    return f"{getattr(function, '__module__', None) or 'user'}:{name or 'function'}"


def load(name: str, folder: str) -> Callable[..., Any]:
    """Import `MODULE:FUNCTION`, where the module is installed or is in this folder."""
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that no file there can stand in for a library
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(name)
    except Exception as error:  # whatever the user's module raises as it is imported
        raise InputError(
            f"cannot import {name} ({type(error).__name__}: {error}): name a function of a module "
            "that is installed or in the working folder, without .py"
        ) from error
    if not callable(function):
        raise InputError(f"{name} is not a function: name one that takes a peer")
    return function


@dataclass(frozen=True)
class Functions:
    names: tuple[str, ...]
    own: Mapping[str, Any]  # those that were given as objects; each process imports the others
    analysis: Analysis
    folder: str = field(init=False, default_factory=lambda: str(Path.cwd()))

    measures = ()  # a function may return a dictionary, whose keys are not known before

    def _function(self, name: str) -> Callable[..., Any]:
        return self.own[name] if name in self.own else load(name, self.folder)

    @cached_property
    def _parameters(self) -> dict[str, dict[str, bool]]:
        """For each function, the texts that it takes and whether it must have them."""
        return {name: _texts_taken(name, self._function(name)) for name in self.names}

    @property
    def needs(self) -> list[Input]:
        inputs: tuple[Input, ...] = ("models", "sources")
        return [one for one in inputs if any(of.get(one) for of in self._parameters.values())]

    def signature(self) -> Mapping[str, str]:
        return {}

    def score(self, chunk: Campaign) -> dict[Measure, Floats]:
        columns: dict[Measure, Floats] = {}
        for name in self.names:
            columns |= self._score(name, chunk)
        return columns

    def _score(self, name: str, chunk: Campaign) -> dict[Measure, Floats]:
        function, taken = self._function(name), self._parameters[name]
        found: dict[str, Floats] = {}
        peers = ((topic, at) for topic in chunk.by_topic() for at in range(len(topic.peers)))
        for row, (topic, at) in enumerate(peers):
            texts = {
                "peer": self.analysis.as_asked(topic.peers[at]),
                "models": [
                    self.analysis.as_asked(topic.models[model]) for model in topic.others(at)
                ],
                "sources": list(topic.sources),
            }
            if taken.get("models") and not texts["models"]:
                notices.doubt(notices.ONLY_ITSELF, chunk.peer_name(row))
                continue
            try:
                result = function(
                    **{key: texts[key] for key in taken if key == "peer" or texts[key]}
                )
            except Exception as error:
                problem = f"raised {type(error).__name__} on {chunk.peer_name(row)}: {error}"
                raise InputError(f"{name} {problem}") from error
            values = result if isinstance(result, Mapping) else {name.split(":")[1]: result}
            found = found or {str(key): np.full(len(chunk.peers), np.nan) for key in values}
            if not values or found.keys() != set(map(str, values)):
                raise InputError(
                    f"{name} returned the keys [{some(values)}] for {chunk.peer_name(row)}: "
                    "return the same keys, one or more, for every peer"
                )
            for key, value in values.items():
                if (number := _finite(value)) is None:
                    raise InputError(
                        f"{name} returned {value!r:.60} for {chunk.peer_name(row)}: "
                        "return a finite number, or a dictionary of those"
                    )
                found[str(key)][row] = number
        return {_measure(key, name, function): values for key, values in found.items()}


def _texts_taken(name: str, function: Callable[..., Any]) -> dict[str, bool]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some of Python's own functions do not tell
        parameters = {}.values()
    required = {
        one.name: one.default is one.empty
        for one in parameters
        if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)
    }
    if "peer" not in required or any(must and key not in _TEXTS for key, must in required.items()):
        raise InputError(
            f"{name} takes ({', '.join(one.name for one in parameters)}): a metric takes "
            "peer and, if it needs them, models and sources, by those names"
        )
    return {key: must for key, must in required.items() if key in _TEXTS}


def _finite(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(value) else None
    except TypeError, ValueError, OverflowError:
        return None


def _measure(key: str, name: str, function: Callable[..., Any]) -> Measure:
    """A function's attribute `higher_is_better` holds one direction, or one for each key."""
    direction = getattr(function, "higher_is_better", True)
    direction = direction.get(key, True) if isinstance(direction, Mapping) else direction
    if direction not in (True, False, None):
        raise InputError(f"{name}.higher_is_better is {direction!r}: give True, False or None")
    about = (inspect.getdoc(function) or "").partition("\n")[0] * inspect.isroutine(function)
    return Measure(key, direction, about, metric=name, group=name.split(":")[1])
