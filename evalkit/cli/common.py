"""What the commands share: errors and notices, list options, and printing a table."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import IO, Any, TypeVar

import click

from evalkit.errors import InputError, Notice
from evalkit.signals import handling
lazy from evalkit.output import check_output, replacing
lazy from evalkit.tables import Table, write_table

Command = TypeVar("Command", bound=Callable[..., Any])

FORMATS = ("table", "csv", "json", "markdown", "latex")
MACHINE_FORMATS = ("csv", "json")


class _Refusal(click.ClickException):
    exit_code = 2  # 1 is for a system that fails the gate of `compare`


@contextmanager
def reporting() -> Iterator[None]:
    """Print notices as plain lines, and end a failed run with one message and no traceback."""
    # Ending by an exception stops the workers and removes a file that is half written.
    with warnings.catch_warnings(), handling(signal.SIGTERM, lambda *_: sys.exit(143)):
        warnings.simplefilter("always", Notice)
        say_once = cache(lambda line: click.echo(line, err=True))
        warnings.showwarning = lambda message, *_, **__: say_once(f"Notice: {message}")
        try:
            yield
            if sys.stdout:
                sys.stdout.flush()
        except InputError as error:
            raise _Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly on it
        except OSError as error:
            sys.stdout = None  # or Python would try the failed write again as it exits
            raise _Refusal(str(error)) from error
        except MemoryError as error:
            raise _Refusal("out of memory: try a smaller input") from error


def add_options[Command: Callable[..., Any]](
    options: Sequence[Callable[[Command], Command]], command: Command
) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def table_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--format` (as `form`) and `-o` (as `output`)."""
    command = click.option(
        "-o", "--output", type=click.Path(dir_okay=False), help="Write to this file."
    )(command)
    return click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS),
        help="Default: as the suffix of -o says (.csv, .json, .md, .tex), or else table.",
    )(command)


def choose_format(form: str | None, output: str | None, inputs: Iterable[object]) -> str:
    """The format to print in. Call it before the work, since it refuses to overwrite an input."""
    if output is None:
        return form or "table"
    check_output(output, inputs)
    suffixes = {"csv": "csv", "json": "json", "md": "markdown", "tex": "latex"}
    suffix = output.rpartition(".")[2].lower()
    if not form and suffix in ("tsv", "jsonl", "xls", "xlsx", "html", "parquet"):
        raise InputError(
            f"{output}: there is no .{suffix} output; end it in .csv, .json, .md or .tex"
        )
    return form or suffixes.get(suffix, "table")


@contextmanager
def opened(output: str | None) -> Iterator[IO[str]]:
    """Standard output, or a file that appears only once it is whole."""
    if output is None and sys.stdout:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # What is redirected is a file like any other. A name may not fit a terminal's encoding.
            encoding = None if sys.stdout.isatty() else "utf-8"
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        yield sys.stdout
    else:
        with replacing(output or os.devnull) as file:
            yield file


def print_table(table: Table, form: str, output: str | None) -> None:
    """Print a table or save it. CSV has no place for notes, so they go to standard error."""
    with opened(output) as out:
        write_table(table, form, out)
    if form == "csv":
        for note in table.notes:
            click.echo(note, err=True)
