"""Runs in other processes, and runs that end badly."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings

import psutil
import pytest

import evalkit
from evalkit import parallel
from evalkit.scoring import batch

TEXTS = {"peers": [f"Owls hunt {n} mice." * n for n in range(1, 9)]}


def length(peer):
    return len(peer)


def expected():
    return [[len(peer) for peer in TEXTS["peers"]]]


def test_a_lost_worker_costs_no_result(tmp_path):
    def length(peer):
        if "5" in peer and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if "7" in peer:
            warnings.warn("seven", evalkit.Notice, stacklevel=1)
        return len(peer)

    with pytest.warns(evalkit.Notice) as raised:
        assert evalkit.score(**TEXTS, metrics=[length], jobs=2)["length"].tolist() == expected()
    assert {"seven", "a worker was lost, and its work is being done again"} == {
        str(warning.message) for warning in raised
    }


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_worker_that_always_dies_is_an_error():
    with pytest.raises(evalkit.InputError, match="lost again and again"):
        evalkit.score(**TEXTS, metrics=[lambda peer: os._exit(9)], jobs=2)


def test_what_cannot_be_sent_is_named():
    lock = threading.Lock()
    with pytest.raises(evalkit.InputError, match="cannot be sent"):
        evalkit.score(**TEXTS, metrics=[lambda peer: lock.locked()], jobs=2)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_worker_and_no_file(tmp_path, number):
    (tmp_path / "peers.txt").write_text("oak elm\n" * 200)
    (tmp_path / "slow.py").write_text(
        "import time\ndef metric(peer):\n    open('started', 'w').close()\n    time.sleep(60)\n"
    )
    line = "-m evalkit score --peers peers.txt --metrics slow:metric --jobs 2 -o out/scores.json"
    with psutil.Popen([sys.executable, *line.split()], cwd=tmp_path, stderr=subprocess.PIPE) as run:
        while not (tmp_path / "started").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.05)
        workers = run.children()
        run.send_signal(number)
        assert b"Traceback" not in run.communicate(timeout=30)[1]  # which all of them hold open
    assert len(workers) >= 2
    assert not [*tmp_path.rglob("*.part"), *tmp_path.rglob("*.json")]


def test_the_command_uses_processes_only_for_a_large_run(run, fixtures, monkeypatch):
    asked = []
    monkeypatch.setattr(batch, "cores", lambda: 3)
    monkeypatch.setattr(batch, "plan_chunks", lambda *_: [slice(n, n + 10) for n in (0, 10, 20)])
    monkeypatch.setattr(
        batch, "spread", lambda *given: asked.append(given[2]) or parallel.spread(*given[:2], 1)
    )
    campaign = ["score", "--peers", fixtures / "peers", "--models", fixtures / "models"]
    small = run(*campaign).stdout
    monkeypatch.setattr(batch, "_WORTH_A_PROCESS", 100)
    assert run(*campaign).stdout == small
    assert asked == [None, 3]


def test_a_cluster_of_one_worker_does_the_work():
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        metrics = [lambda peer: {"length": len(peer), "process": os.getpid()}]
        scores = evalkit.score(**TEXTS, metrics=metrics, cluster=cluster.scheduler_address)
    assert scores["length"].tolist() == expected()
    assert os.getpid() not in scores["process"]
    assert evalkit.score(**TEXTS, metrics=metrics, jobs=-1)["length"].tolist() == expected()


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "_WAIT", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        with pytest.raises(evalkit.InputError, match="no Dask scheduler answers"):
            evalkit.score(**TEXTS, metrics=[length], cluster=address)
