"""A folder that wrappers such as pyrouge take for an installation of ROUGE-1.5.5."""

import shlex
import sys
from pathlib import Path

from evalkit.errors import InputError
from evalkit.formats.files import PathLike, read_bytes
from evalkit.output import replacing

# Perl hands a file to the interpreter on its first line, so `perl ROUGE-1.5.5.pl` works too.
_HEADER = "#!/bin/sh\n# Written by `evalkit rouge155 --make-home`.\n"


def make_home(folder: PathLike) -> Path:
    """Write an executable `ROUGE-1.5.5.pl` that runs evalkit, beside an empty `data/`."""
    script = Path(folder, "ROUGE-1.5.5.pl")
    if script.exists() and not read_bytes(script).startswith(_HEADER.encode()):
        raise InputError(f"{script} exists and is not evalkit's: choose another folder")
    with replacing(script) as file:
        # -P: modules in the wrapper's working directory must not shadow installed ones.
        file.write(f'{_HEADER}exec {shlex.quote(sys.executable)} -P -m evalkit rouge155 "$@"\n')
    script.chmod(0o755)
    Path(folder, "data").mkdir(exist_ok=True)
    return script
