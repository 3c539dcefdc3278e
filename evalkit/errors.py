"""The two ways in which evalkit speaks up: an error that stops a run, and a notice."""

import sys
import warnings
from collections.abc import Collection, Iterable
from itertools import islice
from numbers import Integral
lazy from importlib import metadata


class InputError(ValueError):
    """A mistake in the input. The message names the file or item, the cause and the cure."""


class Notice(UserWarning):
    """Something about the input that a reader of the results should know."""


def needs_extra(what: str, extra: str) -> str:
    """The message for a missing extra. Its command works wherever evalkit is installed."""
    needed = [
        f'"{line.partition(";")[0].strip()}"'
        for line in metadata.requires("summary-evalkit") or ()
        if line.endswith((f"extra == '{extra}'", f'extra == "{extra}"'))
    ]
    command = python_command(f"pip install {' '.join(needed)}")
    return f"{what} needs the extra `{extra}`: run {command}"


def python_command(module: str) -> str:
    """A command that runs a module with this very Python, in any shell."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m {module}"


def notify(message: str) -> None:
    """Issue a `Notice`: a warning in Python, a line on standard error in a command."""
    warnings.warn(message, Notice, stacklevel=3)


def some(items: Collection[object], most: int = 5) -> str:
    """The first few items, for a message: `a, b, c and 7 more`."""
    shown = ", ".join(map(str, islice(items, most)))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 topic`, `2 topics`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def check_whole(name: str, value: object, least: int, most: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(
            f"{name.replace('_', '-')} is {value!r}: give a whole number from {least} to {most:,}"
        )


def check_choice(what: str, value: object, choices: Iterable[str]) -> None:
    """Refuse a value that is not one of the choices."""
    known = list(choices)
    if value not in known:
        raise InputError(f"unknown {what} {value!r}: choose from {', '.join(known)}")
