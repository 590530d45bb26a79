"""The real command, stopped in each way that a run can be stopped."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

REPORT = [sys.executable, "-m", "sgdcheck", "report"]
HANGING = """
import os, signal
from sgdcheck import Claim
from sgdtheory import Equal

def hang(goal):
    os.write(2, b"hanging\\n")
    signal.pause()

stuck = Claim("stuck", says=Equal(1, 1), proof=hang)
"""


@pytest.fixture
def folder(small_report, tmp_path):
    return shutil.copytree(small_report, tmp_path / "report")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_last_report_and_no_worker(folder, small_report, contents, stop):
    claims = folder.parent / "hanging.py"
    claims.write_text(HANGING)
    with subprocess.Popen(
        [*REPORT, claims, "--out", folder],
        stderr=subprocess.PIPE,
        bufsize=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert any(b"hanging" in line for line in command.stderr)
        command.send_signal(stop)
        # Every worker holds this pipe, so it closes only when all have gone.
        _, said = command.communicate(timeout=60)
    assert command.returncode == (130 if stop == signal.SIGINT else -stop)
    assert b"Traceback" not in said
    assert contents(folder) == contents(small_report)


def test_a_full_disk_leaves_the_last_report(folder, small_report, claims_file, contents):
    finished = subprocess.run(
        [*REPORT, claims_file, "--out", folder, "--seed", "1"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000)),
    )
    assert finished.returncode == 2 and b"Traceback" not in finished.stderr
    assert contents(folder) == contents(small_report)


def test_two_runs_into_one_folder_leave_one_whole_report(tmp_path, claims_file, contents):
    folder, again = tmp_path / "report", tmp_path / "again"
    runs = [subprocess.Popen([*REPORT, claims_file, "--out", folder, "--seed", n]) for n in "12"]
    assert [each.wait() for each in runs] == [0, 0]
    subprocess.run([*REPORT, "--from", folder / "results.json", "--out", again], check=True)
    assert contents(folder) == contents(again)


def test_a_home_that_cannot_be_written_does_not_stop_a_run(tmp_path):
    # Below a file nothing can be made, even by root.
    (tmp_path / "file").touch()
    names = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "NUMBA_CACHE_DIR"]
    environment = os.environ | dict.fromkeys(names, str(tmp_path / "file" / "home"))
    command = [*REPORT, "history.rec-step", "--out", tmp_path / "report"]
    assert subprocess.run(command, env=environment).returncode == 0
