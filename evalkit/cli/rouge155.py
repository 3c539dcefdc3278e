"""`evalkit rouge155`, which is also the program `evalkit-rouge155`."""

import click

from evalkit.cli.common import opened, reporting
from evalkit.errors import InputError
lazy from evalkit.compat.rouge155.flags import parse_flags
lazy from evalkit.compat.rouge155.home import make_home
lazy from evalkit.compat.rouge155.printing import output


class _Getopt(click.Command):
    """Hands its arguments on untouched, since they follow getopt's rules and not click's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args:
            raise click.exceptions.NoArgsIsHelpError(ctx)
        ctx.params["arguments"] = args
        return []


@click.command(cls=_Getopt, add_help_option=False, options_metavar="[FLAGS] CONFIG [SYSTEM]")
@click.pass_context
def command(context: click.Context, arguments: list[str]) -> None:
    """Stand in for ROUGE-1.5.5.pl: the same flags, files and output.

    CONFIG says which peers are scored against which models (also called references).

    \b
    What is scored
      -a         every system in CONFIG, and not SYSTEM alone
      -z FORMAT  CONFIG has lines `peer model model ...`, and is not XML;
                 FORMAT is SPL, SEE, ISI or SIMPLE
      -m         stem words
      -s         drop stop words
      -l N       keep the first N words of each peer and model
      -b N       keep the first N bytes

    \b
    Metrics
      -n N       ROUGE-1 to ROUGE-N
      -x         no ROUGE-L
      -w WEIGHT  ROUGE-W; 1.2 is usual
      -2 GAP     ROUGE-S, with at most GAP words between two; -1 for any number
      -u         ROUGE-SU in place of ROUGE-S
      -U         ROUGE-SU as well as ROUGE-S
      -3 MODE    Basic Elements: H, HM, HM1, HMR, HMR1 or HMR2

    \b
    Figures
      -f A|B     pool the models (A, the default) or take the best (B)
      -p ALPHA   the weight of precision in F, from 0 to 1 (0.5)
      -t 0|1|2   average scores (0, the default), pool counts (1), print counts (2)
      -c LEVEL   the confidence of the intervals, in percent (95)
      -r N       resamples (1000)
      -d         a line for each eval too

    \b
    Other
      -e DIR           accepted, and not needed
      --make-home DIR  write ROUGE-1.5.5.pl and data/ in DIR, for wrappers
      -h, --help       show this
    """
    if "-h" in arguments or "--help" in arguments:
        click.echo(context.get_help())
        return
    with reporting():
        if arguments[0] == "--make-home":
            _make_home(arguments[1:])
        else:
            _score(arguments)


def _make_home(folders: list[str]) -> None:
    if len(folders) != 1:
        raise InputError("--make-home takes one folder and nothing else")
    click.echo(make_home(folders[0]))


def _score(arguments: list[str]) -> None:
    with opened(None) as out:
        out.writelines(output(parse_flags(arguments)))


main = command
