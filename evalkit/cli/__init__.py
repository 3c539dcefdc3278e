"""The `evalkit` command. Each subcommand is the `command` of the module with its name."""

from importlib import import_module

import click

from evalkit.cli.common import reporting
from evalkit.version import __version__

# The summaries are here so that `--help` imports no subcommand.
_COMMANDS = {
    "score": "Score peers against their models and sources.",
    "explain": "Show what one summary matched and missed.",
    "pyramid": "Score annotations, annotate peers, build pyramids.",
    "correlate": "Correlate metrics with human judgments.",
    "compare": "Test which systems really differ.",
    "agreement": "Measure how well annotators agree.",
    "report": "Write a self-contained HTML report.",
    "plot": "Draw scores as SVG, PNG or PDF.",
    "align": "Find the source sentences of summary sentences.",
    "train": "Train a reference summariser.",
    "summarize": "Write summaries with a reference summariser.",
    "crossval": "Cross-validate reference summarisers.",
    "example": "Print a small table to try evalkit on.",
    "rouge155": "Stand in for ROUGE-1.5.5.pl.",
}


class _Evalkit(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"evalkit.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        with reporting():
            return super().invoke(ctx)


@click.group(cls=_Evalkit)
@click.version_option(__version__, prog_name="evalkit")
def main() -> None:
    """Evaluate text summaries.

    A peer is a summary being scored. Models, also called references, are the human summaries of
    the same topic.
    """
