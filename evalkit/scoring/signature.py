"""The signature: one line with every setting that can change a score, which repeats a run."""

import os
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from evalkit.errors import InputError, notify
from evalkit.scoring.metrics import metric_names
from evalkit.scoring.settings import Options, Settings, settings_from
from evalkit.text.sentences import SPLITTER
from evalkit.version import __version__
lazy from evalkit.scoring.pyramid_metrics import pyramid_signature


def _limit(text: str) -> int | None:
    return None if text == "none" else int(text)


_flag = {"yes": True, "no": False}.__getitem__
_ALWAYS: dict[str, Callable[[str], object]] = {
    "profile": str,
    "metrics": metric_names,
    "stem": _flag,
    "stopwords": str,
    "max_words": _limit,
    "max_bytes": _limit,
    "multi_model": str,
    "sentences": str,
    "jackknife": _flag,
    "resamples": int,
    "seed": int,
}
_WITH_PYRAMIDS: dict[str, Callable[[str], object]] = {
    "pyramids": str,
    "threshold": float,
    "embeddings": lambda text: None if text == "none" else unquote(text),
}


def _written(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return ",".join(value) if isinstance(value, tuple) else quote(str(value))


def _versions(settings: Settings) -> dict[str, str]:
    """What can change a score but cannot be set."""
    versions = {"splitter": SPLITTER, "unicode": unicodedata.unidata_version}
    if settings.pyramids:
        versions["matcher"] = pyramid_signature(settings, settings.pyramid_metrics)
    return versions | {"evalkit": __version__}


def signature_of(settings: Settings) -> str:
    names = [*_ALWAYS, *(_WITH_PYRAMIDS if settings.pyramids else ())]
    parts = {name.replace("_", "-"): _written(getattr(settings, name)) for name in names}
    return "|".join(f"{key}:{value}" for key, value in (parts | _versions(settings)).items())


def parse_signature(signature: str) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings in a signature, and its other parts."""
    line = "".join(str(signature).split()).removeprefix("Signature:")
    parts = dict(part.partition(":")[::2] for part in line.split("|"))
    readers = _ALWAYS | (_WITH_PYRAMIDS if "pyramids" in parts else {})
    settings = {}
    for name, read in readers.items():
        try:
            settings[name] = read(parts.pop(key := name.replace("_", "-")))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"the signature has no valid {key!r}: copy the whole line, within quotes"
            ) from error
    return settings, parts


def resolve(options: Mapping[str, Any], pyramids: str | None, has_models: bool = True) -> Settings:
    """The settings that some keywords ask for. One that contradicts a signature is refused."""
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    given = {name: value for name, value in options.items() if value is not None}
    if "embeddings" in given:
        given["embeddings"] = os.fspath(given["embeddings"])
    if "signature" not in given:
        return settings_from(given, pyramids, has_models)
    signed, versions = parse_signature(given.pop("signature"))
    if pyramids:
        given["pyramids"] = pyramids
    elif signed.get("pyramids") == "given":
        raise InputError("the signature is of a run with pyramids: give --pyramids as well")
    for name, value in given.items():
        if signed.get(name) != (metric_names(value) if name == "metrics" else value):
            raise InputError(
                f"{name.replace('_', '-')} is {value}, but the signature has "
                f"{_written(signed.get(name))}: leave out one of the two"
            )
    settings = settings_from(signed, signed.get("pyramids"), has_models)
    current = _versions(settings)
    for key in sorted(versions.keys() ^ current.keys()):
        raise InputError(
            f"the signature {'has the unknown' if key in versions else 'lacks the'} part {key!r}: "
            "copy the whole line, or install the evalkit that wrote it"
        )
    for key, version in current.items():
        if versions[key] != version and key in ("splitter", "matcher"):
            raise InputError(
                f"the signature needs {key} {versions[key]}, and this is {version}: repeat the run "
                f"with evalkit {versions['evalkit']} and the same model, or give the options"
            )
        if versions[key] != version:
            notify(f"the signature was made with {key} {versions[key]}, and this is {version}")
    return settings
