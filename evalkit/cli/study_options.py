"""The options that `compare`, `correlate` and `agreement` share."""

import click

from evalkit.cli.common import Command, add_options, table_options
from evalkit.cli.inputs import encoding_option


def resampling_options(command: Command) -> Command:
    options = [
        click.option("--resamples", default=1000, show_default=True, help="0 skips resampling."),
        click.option("--seed", default=0, show_default=True, help="Seed of the resamples."),
        table_options,
    ]
    return add_options(options, command)


def study_options(command: Command) -> Command:
    options = [
        click.option("--control", metavar="MEASURE", help="Hold this fixed, such as words."),
        click.option(
            "--lower-is-better",
            metavar="LIST",
            help="Columns on which it is, where the table does not say so itself.",
        ),
        click.option("--systems", metavar="LIST", help="Only these systems."),
        click.option("--exclude", metavar="LIST", help="Not these systems."),
        click.option("--authors", is_flag=True, help="Include human writers (is_author rows)."),
        resampling_options,
    ]
    return add_options(options, command)


def judgment_options(command: Command) -> Command:
    options = [
        click.option("--judgments", metavar="LIST", help="Only these judgments."),
        click.option("--topic-field", metavar="NAME", help="The judgments' column of topics."),
        click.option("--system-field", metavar="NAME", help="The judgments' column of systems."),
        encoding_option,
    ]
    return add_options(options, command)
