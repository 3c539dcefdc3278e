"""The options that `correlate` and `compare` share."""

import click

from evalkit.cli.common import Command, add_options, table_options


def study_options(command: Command) -> Command:
    options = [
        click.option("--systems", metavar="LIST", help="Only these systems."),
        click.option("--exclude", metavar="LIST", help="Not these systems."),
        click.option("--authors", is_flag=True, help="Include human writers (is_author rows)."),
        click.option("--resamples", default=1000, show_default=True, help="0 skips resampling."),
        click.option("--seed", default=0, show_default=True, help="Seed of the resamples."),
        table_options,
    ]
    return add_options(options, command)
