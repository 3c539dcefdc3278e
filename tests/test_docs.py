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
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(console|pycon)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    for kind, block in blocks(page):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, None)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
            continue
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            line, _, shown = step.partition("\n")
            done = subprocess.run(line, shell=True, capture_output=True, text=True)
            assert done.returncode == 0, f"{line}\n{done.stderr}"
            matches = doctest.OutputChecker().check_output(shown, done.stdout, FLAGS)
            assert matches or not shown.strip(), f"{line}\n{done.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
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
