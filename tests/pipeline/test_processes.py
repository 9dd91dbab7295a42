"""Commands that run side by side, or are interrupted or killed."""

import os
import signal
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import psutil
import pytest
from reports import record, written

from annovec.cli import main

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
WORKERS = """
import os, time
from annovec.runtime.parallel import spread
def wait():
    os.write(2, b'working\\n')
    time.sleep(500)
list(spread(wait, [(), ()], '', workers=2))
"""


@pytest.fixture
def temporary(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield Path(folder)


def start(folder, *arguments):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal)


def family_at_work(process):
    assert len(list(islice(filter("working\n".__eq__, process.stderr), 2))) == 2
    return psutil.Process(process.pid).children(recursive=True)


def assert_ended(family):
    for _ in range(120):
        if not (family := [one for one in psutil.wait_procs(family, 0.5)[1] if one.status() != psutil.STATUS_ZOMBIE]):
            return
    raise AssertionError(f"Still running: {family}")


def test_commands_in_one_folder_take_turns_and_print_nothing_else(tmp_path, temporary):
    names = ["one", "one", "two"]
    notebooks = [written(tmp_path / f"{name}.ipynb", "", "print(1)") for name in names]
    commands = [start(tmp_path, "-m", "annovec", "run", notebook, "--out", "report") for notebook in notebooks]
    for name, command in zip(names, commands, strict=True):
        assert [line for line in command.stderr if not line.startswith("Waiting for")] == [f"Running {name}\n"]
        assert command.wait() == 0
    assert set(record(tmp_path / "report")) == {"one", "two"}
    assert {path.name for path in tmp_path.iterdir()} == {"one.ipynb", "two.ipynb", "report"}
    assert not any(temporary.iterdir())


@pytest.mark.parametrize("ending", ["", "raise OSError('no disk')"])
def test_what_a_kernel_says_as_it_ends_is_not_printed(tmp_path, ending):
    cell = f"""
import atexit, os, pathlib
os.write(2, b'at work\\n')
atexit.register(pathlib.Path('ended').touch)
atexit.register(os.write, 2, b'at the end\\n')
{ending}
"""
    command = start(tmp_path, "-m", "annovec", "run", written(tmp_path / "one.ipynb", "", cell), "--out", "report")
    said = command.stderr.read()
    assert "at work" in said and "at the end" not in said and ("no disk" in said) == bool(ending)
    assert command.wait() == (2 if ending else 0) and (tmp_path / "ended").exists()


def test_ctrl_c_prints_one_line_and_leaves_nothing(tmp_path, temporary):
    command = start(tmp_path, "-m", "annovec", "run", written(tmp_path / "long.ipynb", "", WORKERS), "--out", "report")
    family = family_at_work(command)
    command.send_signal(signal.SIGINT)
    assert command.stderr.read() == "annovec: interrupted. Run the same command to resume.\n" and command.wait() == 130
    assert_ended(family)
    assert not list(tmp_path.rglob("*.part")) and not any(temporary.iterdir())


def test_the_next_command_removes_what_a_killed_one_left(tmp_path, temporary):
    command = start(tmp_path, "-m", "annovec", "run", written(tmp_path / "long.ipynb", "", WORKERS), "--out", "report")
    family = family_at_work(command)
    command.kill(), command.wait()
    assert_ended(family)
    assert list(tmp_path.rglob("*.part")) and list(temporary.glob("*.part"))
    assert not start(tmp_path, "-m", "annovec", "run", written(tmp_path / "short.ipynb", ""), "--out", "report").wait()
    assert not list(tmp_path.rglob("*.part")) and not any(temporary.iterdir())


def test_workers_end_with_a_killed_parent(tmp_path):
    family = family_at_work(parent := start(tmp_path, "-c", WORKERS))
    parent.kill()
    assert_ended(family)


def test_a_killed_kernel_gets_a_message(tmp_path, capsys):
    notebook = written(tmp_path / "big.ipynb", "", "import os\nos.kill(os.getpid(), 9)")
    assert main(["run", str(notebook), "--out", str(tmp_path / "report")]) == 2
    assert "big.ipynb was killed" in capsys.readouterr().err
