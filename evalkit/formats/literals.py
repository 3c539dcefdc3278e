"""Lists and dictionaries that were written into a cell of text, by JSON, Python or NumPy."""

import json
import re
import warnings
from typing import Any
lazy import ast

_STRING = "|".join(rf"{quote}(?>(?:[^{quote}\\]|\\.)*){quote}" for quote in "'\"")
# NumPy parts the items of an array by white space alone.
_ITEM_END = re.compile(
    rf"""((?:{_STRING})|None|nan|[\])}}])(\s+(?=['"\[{{]|None|nan|np\.|array))?"""
)
_NAMES = {"nan": None, "NaN": None, "null": None, "true": True, "false": False}


class JsonNumber(str):
    """A number as it was typed, so that an id such as `1e3` or `1.10` keeps its spelling."""

    __slots__ = ()


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Raises a `KeyError` where JSON's parser would let the last value win."""
    if len(fields := dict(pairs)) < len(pairs):
        seen: set[str] = set()
        raise KeyError(next(key for key, _ in pairs if key in seen or seen.add(key)))  # type: ignore[func-returns-value]
    return fields


JSON = json.JSONDecoder(parse_int=JsonNumber, parse_float=JsonNumber, object_pairs_hook=unique_keys)


def parsed(cell: Any) -> Any:
    """The list or dictionary that a cell spells out, or else the cell. No code is run."""
    if not (
        isinstance(cell, str) and cell.startswith(("[", "(", "{")) and cell.rstrip()[-1] in "])}"
    ):
        return cell
    try:
        return JSON.decode(cell)
    except ValueError, KeyError, RecursionError:
        pass
    code = _ITEM_END.sub(lambda item: item[1] + ("," if item[2] else ""), cell)
    try:
        with warnings.catch_warnings(action="ignore"):  # about unknown escapes
            value = _value(ast.parse(code, mode="eval").body)
    except SyntaxError, ValueError, KeyError, RecursionError, MemoryError:
        return cell
    return value if isinstance(value, list | dict) else cell


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=str() | bool() | None as value):
            return value
        case ast.Constant(value=int() | float()) | ast.UnaryOp(operand=ast.Constant()):
            return JsonNumber(ast.unparse(node))
        case ast.Name(id=name):
            return _NAMES[name]
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return list(map(_value, items))
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return unique_keys([(str(_value(key)), _value(value)) for key, value in pairs])
        case ast.Call(func=ast.Attribute(value=ast.Name("np")) | ast.Name("array"), args=[inner]):
            return _value(inner)
    raise ValueError
