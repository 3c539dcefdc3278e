"""A trained system as a file: NumPy's zip of arrays, with a JSON header and no pickle.

The file only holds values. Their types come from the annotations of the estimator's class.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.files import PathLike, read_bytes
from evalkit.output import replacing
from evalkit.text.languages import standard_code
from evalkit.version import __version__
from summarizers.corpus import Topic
from summarizers.summarizer import Summarizer
from summarizers.systems import SYSTEMS

FORMAT = "evalkit-summarizer"
FORMAT_VERSION = 1

_CLASSES = {type(system).__name__: type(system) for system in SYSTEMS.values()}
_SPARSE_PARTS = ("data", "indices", "indptr")
_TRIAL = Topic("trial", "Do owls hunt?", (Document(("Owls hunt mice in the woods at night.",)),))


def save_model(system: Summarizer, path: PathLike) -> None:
    """Write a trained system to a file."""
    kind = type(system)
    if kind not in _CLASSES.values():
        raise InputError(f"cannot save a {kind.__name__}: only evalkit's own systems have a format")
    system.check_trained()
    arrays: dict[str, Any] = {}
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "written_by": f"evalkit {__version__}",
        "estimator": kind.__name__,
        "language": system.language,
        "parameters": system.get_params(),
        "state": {name: _pack(getattr(system, name), name, arrays) for name in _learned(kind)},
    }
    encoded = json.dumps(header, default=lambda scalar: scalar.item()).encode()
    with replacing(path, binary=True) as file:
        np.savez_compressed(file, header=np.frombuffer(encoded, np.uint8), **arrays)


def load_model(path: PathLike) -> Summarizer:
    """Read a system that `save_model` or `evalkit train` wrote."""
    raw = read_bytes(path)
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(raw), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            version = header["format_version"]
            if header["format"] != FORMAT or version < 1:
                raise ValueError("another format")
            if version <= FORMAT_VERSION:
                return _restore(header, arrays)
    except Exception as error:  # zip, zlib, NumPy and JSON each fail in many ways of their own
        raise InputError(
            f"{path} is damaged, or is not a trained system's file: "
            "write it again with `evalkit train`"
        ) from error
    raise InputError(
        f"{path} has format version {version}, and this evalkit reads up to {FORMAT_VERSION}: "
        "upgrade evalkit, or train again"
    )


def _restore(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Summarizer:
    kind = _CLASSES[header["estimator"]]
    system = kind(**header["parameters"])
    system.language = standard_code(code) if (code := header.get("language")) else None
    for name, hint in _learned(kind).items():
        setattr(system, name, _unpack(header["state"][name], hint, name, arrays))
    system.predict([_TRIAL])  # parts that do not fit together fail here, not in the user's run
    return system


def _learned(kind: type[Summarizer]) -> dict[str, Any]:
    hints = get_type_hints(kind).items()
    return {name: hint for name, hint in hints if name.endswith("_") and name[0] != "_"}


def _pack(value: Any, key: str, arrays: dict[str, Any]) -> Any:
    """What stands for a value in the header. Its arrays go to `arrays`, named by their place."""
    if is_dataclass(value):
        names = [field.name for field in fields(value)]
        return {name: _pack(getattr(value, name), f"{key}.{name}", arrays) for name in names}
    if isinstance(value, csr_array):
        arrays.update({f"{key}.{part}": getattr(value, part) for part in _SPARSE_PARTS})
    elif isinstance(value, np.ndarray):
        arrays[key] = value
    else:
        return value
    return value.shape


def _unpack(packed: Any, hint: Any, key: str, arrays: Mapping[str, NDArray[Any]]) -> Any:
    kind: Any = get_origin(hint) or hint
    if hasattr(kind, "__value__"):  # a type alias, as `NDArray` is in newer NumPy
        return _unpack(packed, kind.__value__, key, arrays)
    if isinstance(kind, type) and is_dataclass(kind):
        parts = get_type_hints(kind).items()
        return kind(**{at: _unpack(packed[at], of, f"{key}.{at}", arrays) for at, of in parts})
    if kind is csr_array:
        vectors = csr_array(
            tuple(_finite(arrays[f"{key}.{part}"]) for part in _SPARSE_PARTS), shape=tuple(packed)
        )
        vectors.check_format(full_check=True)
        return vectors
    if kind is np.ndarray:
        return _finite(arrays[key]).reshape(packed)
    if kind is float:
        return float(_finite(np.array(packed)))
    if not isinstance(packed, kind):
        raise TypeError(f"{key} is not a {kind}")
    return packed


def _finite(array: NDArray[Any]) -> NDArray[Any]:
    if not np.isfinite(array).all():
        raise ValueError("not a number")
    return array
