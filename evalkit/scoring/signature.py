"""The signature: one line with every setting that can change a score, which repeats a run."""

import os
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Any

from evalkit.campaign import Campaign, Input
from evalkit.errors import InputError, notify
from evalkit.metrics.table import named, runs_outside_code
from evalkit.names import listed
from evalkit.rouge.elements import are_elements
from evalkit.scoring.settings import Options, Settings, settings_from
from evalkit.text.languages import standard_code
from evalkit.version import __version__


def _limit(text: str) -> int | None:
    return None if text == "none" else int(text)


_flag = {"yes": True, "no": False}.__getitem__
# The settings that a signature gives back. A checkpoint is never among them: a file runs no code.
_ALWAYS: dict[str, Callable[[str], object]] = {
    "profile": str,
    "metrics": lambda text: tuple(listed(text)),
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
_IF_SET: dict[str, Callable[[str], object]] = {
    "language": standard_code,
    "segmented": _flag,
    "strip_preambles": _flag,
    "pyramids": str,
    "intervals": str,
}
_OF_METRICS: dict[str, Callable[[str], object]] = {"threshold": float}
_READERS = _ALWAYS | _IF_SET | _OF_METRICS
_HARMLESS = ("unicode", "evalkit")  # whatever changes a score has a part of its own


def _written(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _parts(settings: Settings) -> dict[str, str]:
    names = [*_ALWAYS, *(name for name in _IF_SET if getattr(settings, name))]
    parts = {name.replace("_", "-"): _written(getattr(settings, name)) for name in names}
    for metric in settings.objects:
        parts |= metric.signature()
    versions = {"unicode": unicodedata.unidata_version, "evalkit": __version__}
    return parts | settings.analysis.signature() | versions


def signature_of(settings: Settings) -> str:
    return "|".join(f"{key}:{_escaped(str(value))}" for key, value in _parts(settings).items())


def _escaped(value: str) -> str:
    """White space in a signature is ignored, and a bar ends a part."""
    return "".join(f"%{ord(c):02X}" if c == "|" or c.isspace() else c for c in value)


def parse_signature(signature: str) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings in a signature, and its other parts."""
    line = "".join(str(signature).split()).removeprefix("Signature:")
    parts = dict(part.partition(":")[::2] for part in line.split("|"))
    settings: dict[str, Any] = (
        {"intervals": "percentile"} if parts.get("evalkit") == "0.1.0" else {}
    )
    for name, read in _READERS.items():
        try:
            if (key := name.replace("_", "-")) in parts or name in _ALWAYS:
                settings[name] = read(parts.pop(key))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"the signature has no valid {key!r}: copy the whole line, within quotes"
            ) from error
    return settings, parts


def asked_for(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that are set."""
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    if options.get("language") is not None:
        options = {**options, "language": standard_code(options["language"])}
    return {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in options.items()
        if value is not None
    }


def with_signed(given: Mapping[str, Any], signed: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords and a signature's settings together. A keyword that contradicts it is refused."""
    for name in given.keys() & _READERS.keys():
        value = tuple(named(given[name])) if name == "metrics" else given[name]
        if signed.get(name, getattr(Settings, name)) != value:
            raise InputError(
                f"{name.replace('_', '-')} is {value if name != 'metrics' else _written(value)}, "
                f"but the signature has {_written(signed.get(name))}: leave out one of the two"
            )
    return {**signed, **given}


def pyramids_kind(pyramids: object) -> str | None:
    if pyramids is None:
        return None
    return "auto" if isinstance(pyramids, str) and pyramids == "auto" else "given"


def settings_for(campaign: Campaign, options: Mapping[str, Any]) -> Settings:
    parsed = any(map(are_elements, campaign.models.named(slice(0, 4))[1]))
    return resolve(options, campaign.inputs, pyramids_kind(campaign.pyramids), parsed)


def resolve(
    options: Mapping[str, Any],
    inputs: Collection[Input],
    pyramids: str | None,
    parsed: bool = False,
) -> Settings:
    """The settings that some keywords ask for, given these inputs and this kind of pyramids."""
    given = asked_for(options) | {"parsed": parsed} | ({"pyramids": pyramids} if pyramids else {})
    if "signature" not in given:
        return settings_from(given, inputs)
    signed, theirs = parse_signature(str(given.pop("signature")))
    if signed.get("pyramids") == "given" and not pyramids:
        raise InputError("the signature is of a run with pyramids: give --pyramids as well")
    if "metrics" not in given and (outside := [*filter(runs_outside_code, signed["metrics"])]):
        raise InputError(
            f"the signature has {outside[0]}, which runs only where you name it yourself: "
            f"add --metrics {_written(signed['metrics'])}"
        )
    built: list[Input] = ["pyramids"] if signed.get("pyramids") else []
    settings = settings_from(with_signed(given, signed), [*inputs, *built])
    _check_parts(theirs, parse_signature(signature_of(settings))[1])
    return settings


def _check_parts(theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    for key in sorted(theirs.keys() ^ ours.keys()):
        raise InputError(
            f"the signature {'has the unknown' if key in theirs else 'lacks the'} part {key!r}: "
            "copy the whole line, or install the evalkit that wrote it"
        )
    for key, value in ours.items():
        if theirs[key] != value and key in _HARMLESS:
            notify(f"the signature was made with {key} {theirs[key]}, and this is {value}")
        elif theirs[key] != value:
            cure = f"repeat the run with evalkit {theirs['evalkit']} and the same checkpoints"
            if key in Options.__optional_keys__:
                cure = f"name it yourself with --{key}"
            raise InputError(
                f"the signature needs {key} {theirs[key]}, and this is {value}: {cure}, "
                "or give the options in place of the signature"
            )
