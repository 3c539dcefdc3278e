"""The manual's examples run, its links lead somewhere, and it names all that is public."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import evalkit
import summarizers
from evalkit.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(console|pycon|\w+ title="(.*)")\n((?s:.*?))^```', re.MULTILINE)


def name_of(page):
    return str(page.relative_to(ROOT))


def printed_by(line):
    """All that a command shows on a terminal 80 columns wide."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "COLUMNS": "80", "PYTHONUNBUFFERED": "1"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(line, shell=True, text=True, env=environment, **streams)
    assert done.returncode == 0, f"{line}\n{done.stdout}"
    return re.sub(" +$", "", done.stdout, flags=re.MULTILINE)


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=name_of)
def test_examples(page, tmp_path, monkeypatch):
    """Each example prints just what the page shows. A block with a title is a file to save."""
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for kind, file, block in BLOCK.findall(page.read_text()):
        if file:
            Path(file).write_text(block)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, None)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs
        else:
            for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                line, _, shown = step.partition("\n")
                assert printed_by(line).rstrip() == shown.rstrip(), line


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{target}#{anchor}"


def public_words(command, path):
    yield path
    yield from (max(option.opts, key=len) for option in command.params if option.opts[0][0] == "-")
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from public_words(command.get_command(None, name), f"{path} {name}")


def test_the_manual_names_every_command_option_and_public_name():
    manual = "".join(page.read_text() for page in PAGES)
    words = {*public_words(main, "evalkit"), *evalkit.__all__, *summarizers.__all__} - {"--output"}
    assert sorted(word for word in words if word not in manual) == []


def test_every_public_name_loads():
    for package in (evalkit, summarizers):
        assert all(getattr(package, name) is not None for name in package.__all__)
