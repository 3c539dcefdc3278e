"""The command on values worked out on paper, and on bad input. None of this needs Perl."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evalkit.cli.rouge155 import main
from evalkit.compat.rouge155 import counting
from evalkit.compat.rouge155.figures import rounded
from evalkit.compat.rouge155.flags import parse_flags
from evalkit.errors import InputError
from tests.compat.spread import write_config

reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("peer").write_text("oak elm\n")
    Path("near").write_text("oak elm\n")
    Path("far").write_text("oak ash fir yew\n")
    Path("list").write_text("# peer, then models\n\npeer near\tfar\r\n")
    write_config(Path("config"), [("t", {"a": "peer", "b": "far"}, ["near", "far"])], "SPL")


def test_the_whole_output(run):
    result = run("rouge155", "-e", "nowhere", "-xdn1", "-c90", "-z", "spl", "--", "list")
    assert result.stderr == ""
    assert result.stdout.split("\n") == [
        "-" * 45,
        "X ROUGE-1 Average_R: 0.50000 (90%-conf.int. 0.50000 - 0.50000)",
        "X ROUGE-1 Average_P: 0.75000 (90%-conf.int. 0.75000 - 0.75000)",
        "X ROUGE-1 Average_F: 0.60000 (90%-conf.int. 0.60000 - 0.60000)",
        "." * 45,
        "X ROUGE-1 Eval 1.X R:0.50000 P:0.75000 F:0.60000",
        "",
    ]


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("-t 2 config a", "a ROUGE-L M_count: 6 P_count: 4 H_count: 3"),
        ("-t 2 -f B config a", "a ROUGE-L M_count: 2 P_count: 2 H_count: 2"),
        ("-t 2 -l 1 config b", "b ROUGE-L M_count: 2 P_count: 2 H_count: 2"),
        ("-t 2 -x -2 -1 -u config a", "a ROUGE-SU* M_count: 11 P_count: 4 H_count: 3"),
    ],
)
def test_counts(flags, line):
    assert CliRunner().invoke(main, flags.split()).stdout == "-" * 45 + f"\n{line}\n"


def test_chunks_change_nothing(run, monkeypatch):
    arguments = ["rouge155", "-a", "-d", "-n", 2, "-w", 1.2, "config"]
    whole = run(*arguments).stdout
    monkeypatch.setattr(counting, "_CHUNK", 1)
    assert run(*arguments).stdout == whole


def test_rounding_is_that_of_printing():
    halves = (np.arange(20_000) * 5 + 0.5) / 1e5
    assert rounded(halves).tolist() == [float(f"{half:.5f}") for half in halves]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-v -a config", "-v is not supported"),
        ("--stem -a config", "--stem is not supported"),
        ("-a -n", "-n needs a value"),
        ("-a", "no CONFIG"),
        ("config", "no system is chosen"),
        ("config c", "no system 'c': choose from a, b"),
        ("-a config -m", "-m comes after config"),
        ("config a b", "b is one argument too many"),
        ("-l 5 -b 5 -a config", "-l and -b"),
        ("-r 0 -a config", "-r 0: give a whole number from 1"),
        ("-c 101 -a config", "-c 101: give a number from 0 to 100"),
        ("-w nan -a config", "-w nan: give a number"),
        ("-f b -a config", "value of -f 'b'"),
        ("-3 hm -a config", "value of -3 'hm'"),
        ("-3 HM -a config", "format SIMPLE, not SPL"),
        ("-z SIMPLE list", "have no ROUGE-L"),
        ("-z SIMPLE -3 HM list", "near has a line that cannot be scored"),
        ("-z SPL config", "config is XML"),
        ("-a list", "list is not well-formed XML"),
        ("-a absent", "cannot read absent"),
        ("--make-home", "takes one folder"),
    ],
)
def test_refusals(run, flags, message):
    result = run("rouge155", *flags.split(), code=2)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<P ID="a">', "<P>", 'line 9: P needs ID="..."'),
        ("SPL", "TXT", "unknown INPUT-FORMAT 'TXT'"),
        ("MODEL-ROOT", "MODELROOT", "EVAL t needs a MODEL-ROOT"),
        (">near<", "><", "M is empty"),
        (">near<", ">gone<", "./gone: No such file or directory; check it in config"),
        ("EVAL", "TEST", "has no EVAL"),
        ("<ROUGE-EVAL", '<!DOCTYPE r [<!ENTITY x SYSTEM "far">]><ROUGE-EVAL', "never expanded"),
    ],
)
def test_bad_configurations(run, old, new, message):
    Path("config").write_text(Path("config").read_text().replace(old, new))
    assert message in run("rouge155", "-a", "config", code=2).stderr


@pytest.mark.parametrize(
    ("raw", "flags", "code", "message"),
    [
        (b"?!\n", "-z SPL -w 1.2", 2, "the model far has no words"),
        (b"of the\n", "-z SPL -s -w 1.2", 2, "the model far has no words"),
        ("oak".encode("utf-16"), "-z SPL", 2, "far is UTF-16"),
        (b"oak " * 500_001, "-z SPL", 2, "far is past the limit"),
        (b"?!\n", "-z SPL", 0, "no words in 1 text"),
        ("река течёт".encode(), "-z SPL", 0, "drops most of 1 text: far"),
        (b"<t> oak </t>", "-z SPL", 0, "markers such as <t> as words, in 1 text: far"),
        (b"\xef\xbb\xbfoak", "-z SPL -b 5", 0, "byte-order mark"),
        (b"oak\relm", "-z SPL", 0, "ends no line at a CR"),
        (b"oak", "-z SEE", 0, "no line of 3 texts starts with the tags"),
    ],
    ids=range(10),
)
def test_a_doubtful_file_is_named(run, raw, flags, code, message):
    Path("far").write_bytes(raw)
    assert message in run("rouge155", *flags.split(), "list", code=code).stderr


def test_make_home_spares_the_real_script(run):
    run("rouge155", "--make-home", "home")
    run("rouge155", "--make-home", "home")
    assert Path("home/data").is_dir()
    Path("home/ROUGE-1.5.5.pl").write_text("#!/usr/bin/perl\n")
    assert "not evalkit's" in run("rouge155", "--make-home", "home", code=2).stderr
    assert Path("home/ROUGE-1.5.5.pl").read_text() == "#!/usr/bin/perl\n"


@given(st.lists(st.sampled_from([f"-{letter}" for letter in "abcflnprtwz23"]) | st.text("-.19eB")))
def test_any_flags_parse_or_are_refused(arguments):
    with suppress(InputError):
        assert parse_flags([*arguments, "config"]).resamples > 0


@reusing_folder
@given(
    st.sampled_from(["config", "list", "peer", "far"]),
    st.integers(0, 250),
    st.integers(0, 20),
    st.binary(max_size=6),
)
def test_any_damage_gives_scores_or_a_message(name, at, length, noise):
    whole = Path(name).read_bytes()
    at %= len(whole)
    Path(name).write_bytes(whole[:at] + noise + whole[at + length :])
    arguments = ["-r5", "-w1.2", *(["-zSPL", "list"] if name == "list" else ["-a", "config"])]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    Path(name).write_bytes(whole)
    assert (result.exit_code, "Average_F" in result.stdout) in [(0, True), (2, False)]
