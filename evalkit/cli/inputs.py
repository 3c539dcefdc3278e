"""The options that name the texts and say how to read them, as `read_campaign`'s keywords do."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import Command, add_options
from evalkit.names import listed


def once(*names: str, **settings: Any) -> Callable[[Command], Command]:
    """An option that is refused when it is given twice, where click would let the last one win."""

    def only(_context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        if len(values) > 1:
            cure = f", as {','.join(values)}" if "," in (option.metavar or "") else ""
            raise click.UsageError(f"{names[0]} is given {len(values)} times: give it once{cure}")
        return values[0] if values else None

    return click.option(*names, multiple=True, callback=only, **settings)


def _paths_or_columns(context: click.Context, option: click.Parameter, values: Any) -> Any:
    if context.params.get("data") is None:
        found: tuple[object, ...] = tuple(map(Path, values))
    else:
        found = tuple(name for value in values for name in listed(value))
    return found or (None if option.name == "sources" else ())


def side_option(*names: str, about: str) -> Callable[[Command], Command]:
    """An option for paths or, with a table, for its columns."""
    return click.option(
        *names,
        type=click.Path(readable=False),
        metavar="PATH|COLUMNS",
        multiple=True,
        callback=_paths_or_columns,
        help=f"{about} May be repeated.",
    )


def table_argument(command: Command) -> Command:
    """Add TABLE, as `data`. It is parsed first, since it decides what the sides' options mean."""
    return click.argument("data", metavar="[TABLE]", required=False, is_eager=True)(command)


def encoding_option(command: Command) -> Command:
    about = "Of the files that are not UTF-8, such as cp1250. Default: detected."
    return once("--encoding", metavar="NAME", help=about)(command)


def reading_options(command: Command) -> Command:
    """Add `--layout`, the names of the records' fields, and `--encoding`."""
    options = [
        once(
            "--layout",
            metavar="NAME[,NAME]",
            help="duc, folders, single, lines, records or docs, where the names leave a doubt. "
            "Give one for each side where they differ.",
        ),
        *(
            once(f"--{name}-field", metavar="NAME[,NAME]", help=f"The field for the {name}.")
            for name in ("topic", "system", "text")
        ),
        encoding_option,
    ]
    return add_options(options, command)


def text_options(command: Command) -> Command:
    """Add TABLE, `--peers`, `--models`, `--sources`, `--pyramids` and how to read them.

    Absent peers and models are `()`, and all else is None.
    """
    return table_argument(_side_options(command))


def text_options_with_data(command: Command) -> Command:
    """The same with `--data TABLE`, for a command whose argument is something else."""
    about = "A table, whose columns --peers, --models and --sources then name."
    return once("--data", metavar="TABLE", is_eager=True, help=about)(_side_options(command))


def _side_options(command: Command) -> Command:
    options = [
        side_option("--peers", "--predictions", about="The summaries to score."),
        side_option("--models", "--references", about="The human summaries."),
        side_option("--sources", about="The documents that were summarised."),
        once(
            "--pyramids",
            metavar="DIR|FILE|auto",
            help="A folder of .pyr files, a file or table of SCUs, or auto to build them from the "
            "models. Adds autopan1, autopan2 and softpan.",
        ),
        reading_options,
    ]
    return add_options(options, command)


def input_paths(options: Mapping[str, Any]) -> list[object]:
    """What a command's options may name as input, which no output may touch."""
    sides = [each for side in ("peers", "models", "sources") for each in options.get(side) or ()]
    return [*sides, options.get("data"), options.get("pyramids")]
