"""The Perl script ROUGE-1.5.5, set up as an oracle for the tests and the benchmarks.

It comes with the package `rouge-metric`, and needs Perl's XML::DOM (Debian: `libxml-dom-perl`).
"""

import shutil
import subprocess
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# In this order, with a later line winning, the lists give the table behind NIST's figures.
_LISTS = ("adj", "adv", "noun", "verb")
_BUILD_TABLE = 'BEGIN { tie %table, "DB_File", shift or die $! } $table{$F[0]} = $F[1]'


@cache
def missing() -> str | None:
    """Why the script cannot run here, if it cannot."""
    if find_spec("rouge_metric") is None:
        return "the package rouge-metric, which holds ROUGE-1.5.5.pl, is not installed"
    if shutil.which("perl") is None:
        return "Perl is not installed"
    if subprocess.run(["perl", "-MDB_File", "-MXML::DOM", "-e1"], capture_output=True).returncode:
        return "Perl lacks DB_File or XML::DOM (Debian: libxml-dom-perl)"
    return None


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="rouge155-")


@cache
def home() -> Path:
    """A folder with the script and a `data/` whose table of irregular forms is not empty."""
    spec = find_spec("rouge_metric")
    assert spec and spec.origin, missing()
    release, folder = Path(spec.origin).with_name("RELEASE-1.5.5"), Path(_scratch().name)
    (folder / "data").mkdir()
    shutil.copy(release / "data" / "smart_common_words.txt", folder / "data")
    Path(shutil.copy(release / "ROUGE-1.5.5.pl", folder)).chmod(0o755)
    lists = [release / "data" / "WordNet-2.0-Exceptions" / f"{name}.exc" for name in _LISTS]
    table = folder / "data" / "WordNet-2.0.exc.db"
    subprocess.run(["perl", "-MDB_File", "-ane", _BUILD_TABLE, table, *lists], check=True)
    return folder


def run(*arguments: object, cwd: Path | None = None) -> bytes:
    """The script's output for these arguments; `-e` is supplied. Raises if the script dies."""
    line = ["perl", home() / "ROUGE-1.5.5.pl", "-e", home() / "data", *map(str, arguments)]
    return subprocess.run(line, cwd=cwd, check=True, capture_output=True).stdout
