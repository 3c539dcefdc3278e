"""The command beside NIST's published output, the Perl script and pyrouge."""

import csv
import io
import os
import random
import re
import subprocess
from collections import defaultdict

import pytest

from benchmarks import perl
from tests.compat import spread

NIST = "-n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d nist/rougejk.in"


@pytest.mark.parametrize(
    ("folder", "flags", "published"),
    [
        ("duc2006", NIST, "nist/rougejk.m.out"),
        ("duc2006/be", "-m -a -d -3 HM simplejk.in", "simplejk.m.hm.out"),
    ],
)
def test_nists_output_byte_for_byte(run, data, monkeypatch, folder, flags, published):
    monkeypatch.chdir(data / folder)
    ours = run("rouge155", *flags.split()).stdout_bytes
    assert ours.split(b"\n") == (data / folder / published).read_bytes().split(b"\n")


def test_score_gives_nists_basic_element_scores(run, data):
    folder = data / "duc2006" / "be"
    rounds = defaultdict(list)
    published = (folder / "simplejk.m.hm.out").read_text()
    for system, topic, *values in re.findall(
        r"(\S+) \S+ Eval (\w+)\S+ R:(\S+) P:(\S+) F:(\S+)", published
    ):
        rounds[system, topic].append(list(map(float, values)))
    options = "--metrics be-hm --profile rouge155 --jackknife --per-summary --format csv"
    table = run(
        "score", "--peers", folder / "BEpeers", "--models", folder / "BEmodels", *options.split()
    )
    rows = {(row["system"], row["topic"]): row for row in csv.DictReader(io.StringIO(table.stdout))}
    assert rows.keys() == rounds.keys()
    for key, row in rows.items():
        means = [sum(column) / len(column) for column in zip(*rounds[key], strict=True)]
        assert [float(row[f"be-hm-{part}"]) for part in "rpf"] == pytest.approx(means, abs=2e-5)


def agree(run, script, *arguments):
    try:
        expected = script(*arguments)
    except subprocess.CalledProcessError as death:
        assert b"division by zero" in death.stderr
        assert "has no words" in run("rouge155", *arguments, code=2).stderr
    else:
        assert expected
        assert run("rouge155", *arguments).stdout_bytes.split(b"\n") == expected.split(b"\n")


@pytest.mark.parametrize("seed", range(60))
def test_odd_bytes_under_random_flags(run, script, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    rng, form = random.Random(seed), ("SPL", "SEE", "SIMPLE", "SPL", "ISI", "SIMPLE")[seed % 6]
    config = spread.odd_campaign(rng, tmp_path, form)
    agree(run, script, *spread.random_flags(rng, form == "SIMPLE"), "-a", config)


@pytest.mark.parametrize("seed", range(15))
def test_sl2003_under_random_flags(run, script, data, tmp_path, seed):
    rng = random.Random(seed)
    config = spread.sl2003_config(rng, data, tmp_path / "config.xml")
    agree(run, script, *spread.random_flags(rng), "-a", config)


@pytest.mark.parametrize("seed", range(9))
def test_duc_under_random_flags(run, script, data, tmp_path, seed):
    rng, elements = random.Random(seed), seed % 3 == 0
    config = spread.duc_list(rng, data, tmp_path / "list", elements)
    flags = spread.random_flags(rng, elements, scale=15)
    agree(run, script, *flags, "-z", "SIMPLE" if elements else "SPL", config, "24")


@pytest.mark.parametrize("mode", spread.BE_MODES)
def test_a_modifier_whose_stem_is_nil(run, script, tmp_path, monkeypatch, mode):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "be").write_text("flew|Nils|subj\ngoose|nil|nil\nwild  geese |rode|obj\n")
    (tmp_path / "list").write_text("be be\n")
    agree(run, script, "-m", "-t", 2, "-3", mode, "-z", "SIMPLE", "list")


def test_repeated_ids_are_merged_as_the_script_does(run, script, fixtures, tmp_path):
    evals = [
        (1, {"a": "lead/bees.txt"}, ["bees.A.txt", "bees.B.txt"]),
        (1, {"b": "drift/bees.txt"}, ["bees.C.txt"]),
    ]
    config = spread.write_config(
        tmp_path / "c", evals, "SPL", fixtures / "peers", fixtures / "models"
    )
    agree(run, script, "-a", "-d", "-t", 2, config)
    assert "repeats an ID in EVAL 1" in run("rouge155", "-a", config).stderr


@pytest.mark.skipif(os.name == "nt", reason="pyrouge runs the script as a Unix program")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pyrouge_cannot_tell_the_difference(run, script, fixtures, tmp_path, monkeypatch):
    pyrouge = pytest.importorskip("pyrouge")
    monkeypatch.setenv("HOME", str(tmp_path))  # where pyrouge keeps its settings
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run("rouge155", "--make-home", tmp_path / "our home")
    results = []
    for home in (tmp_path / "our home", perl.home()):
        rouge = pyrouge.Rouge155(str(home))
        rouge.system_dir, rouge.model_dir = str(fixtures / "peers/lead"), str(fixtures / "models")
        rouge.system_filename_pattern = r"(\w+).txt"
        rouge.model_filename_pattern = "#ID#.[A-Z].txt"
        text = rouge.convert_and_evaluate()
        results.append((text, rouge.output_to_dict(text)))
    assert results[0] == results[1]
    assert 0 < results[0][1]["rouge_su*_f_score"] < 1


def test_the_stand_in_also_runs_under_perl(run, script, tmp_path):
    stand_in = run("rouge155", "--make-home", tmp_path).stdout.strip()
    assert b"Stand in for" in subprocess.check_output(["perl", stand_in, "-h"])
