"""Stopwatches for a call and for another program, a profiler, and the store that lets a run resume."""

import contextlib
import json
import linecache
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import annovec
from annovec.io.files import data_home, write_text
from annovec.io.hashing import digest
from annovec.pipeline.record import machine, versions
from annovec.runtime.errors import InputError

_LIBRARY = Path(annovec.__file__).resolve().parent


class Timing(NamedTuple):
    cpu: float
    wall: float


def timed(work: Callable[[], Any]) -> tuple[Timing, Any]:
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return Timing(time.process_time() - cpu, time.perf_counter() - wall), result


def environment(threads: int) -> dict[str, str]:
    """For a child process that works on this machine alone, and on no more than `threads` threads."""
    limits = dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], str(threads)
    )
    return {"USER": "annovec", **os.environ, **limits, "ANNOVEC_SCHEDULER": "", "ANNOVEC_QUIET": "1"}


def watch(
    command: Sequence[Any],
    folder: Path,
    start: bytes,
    stop: bytes,
    *,
    threads: int = 1,
    pipe: tuple[Any, Any] | None = None,
) -> Timing:
    """Run a program in `folder`, and time it from the first `start` that it prints to the last `stop`.

    That leaves out its start-up and its saving. `pipe` is the files for the input and the output of a filter.
    """
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    if pipe:
        streams = {"stdin": pipe[0], "stdout": pipe[1], "stderr": subprocess.PIPE}
    first = last = None
    said, cpu = b"", 0.0
    with psutil.Popen(list(map(str, command)), cwd=folder, env=environment(threads), bufsize=0, **streams) as child:
        try:
            while chunk := (child.stderr if pipe else child.stdout).read(1 << 16):
                with contextlib.suppress(psutil.Error):  # some systems tell nothing of a process that has just ended
                    cpu = sum(child.cpu_times()[:2])
                now, said = Timing(cpu, time.perf_counter()), said[-600:] + chunk
                first = first or (now if start in said else None)
                last = now if stop in said[-len(chunk) - len(stop) + 1 :] else last
        except BaseException:
            child.kill()
            raise
        if child.wait() or not first or not last:
            ending = said[-600:].decode(errors="replace")
            raise InputError(f"{Path(command[0]).name} failed, or is not the expected program. It said:\n{ending}")
    return Timing(last.cpu - first.cpu, last.wall - first.wall)


def profile(work: Callable[[], Any], top: int = 5) -> list[dict[str, Any]]:
    """The library's lines that `work` spends most time on. Kernels release the GIL, so a thread can take samples."""
    samples: Counter[tuple[str, int]] = Counter()
    done, watched = threading.Event(), threading.get_ident()

    def sample() -> None:
        while not done.wait(0.002):
            frame: Any = sys._current_frames()[watched]
            while frame and not frame.f_code.co_filename.startswith(str(_LIBRARY)):
                frame = frame.f_back
            if frame and frame.f_lineno:
                samples[frame.f_code.co_filename, frame.f_lineno] += 1

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        work()
    finally:
        done.set()
        sampler.join()
    return [
        {
            "share": count / samples.total(),
            "place": f"{Path(file).relative_to(_LIBRARY).as_posix()}:{line}",
            "line": linecache.getline(file, line).strip(),
        }
        for (file, line), count in samples.most_common(top)
    ]


def home() -> Path:
    (folder := data_home() / "work" / "speed").mkdir(parents=True, exist_ok=True)
    return folder


def remembered(key: Sequence[Any], measure: Callable[[], Any]) -> Any:
    """`measure()`, or what it gave before under this key, on this kind of machine and with these libraries."""
    path = home() / "measured" / f"{digest(key, machine(), versions())}.json"
    with contextlib.suppress(OSError, ValueError):  # A missing or damaged measurement is taken again.
        return json.loads(path.read_text(encoding="utf-8"))
    write_text(path, json.dumps(measure()))
    return json.loads(path.read_text(encoding="utf-8"))
