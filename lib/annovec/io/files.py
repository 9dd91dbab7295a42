"""Where annovec keeps things, and how it writes them without ever leaving half a file."""

import contextlib
import json
import os
import re
import shutil
import socket
import time
import uuid
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from annovec.runtime.errors import InputError

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED = (_PACKAGE / "_project").is_dir()
PROJECT = _PACKAGE / "_project" if _INSTALLED else _PACKAGE.parents[1]
"""The folder that holds `notebooks/` and `data/`: the checkout, or the copy inside an installed wheel."""

KEPT = ".kept"
"""A scratch folder that holds this file outlives its process."""
_HOST = f"{zlib.crc32(socket.gethostname().encode()):08x}"
_SCRATCH = re.compile(r"\.(?:av(?P<host>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}|[0-9a-f]{32})\.part")
_PATIENCE = 7 * 86_400
"""The seconds after which a scratch file from another machine counts as abandoned."""


def expanded(path: PathLike) -> Path:
    """A user's path, with `~` as the home folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a file or a folder, not {path!r:.80}.")
    return Path(os.path.expanduser(path))


def missing(path: PathLike) -> str:
    """A sentence that says where a file was looked for."""
    return f"{os.path.abspath(expanded(path))[:500]} does not exist."


def data_home() -> Path:
    """The folder for downloads and cached work."""
    if named := os.environ.get("ANNOVEC_DATA"):
        return expanded(named).resolve()
    return Path.home() / ".cache" / "annovec" if _INSTALLED else PROJECT / "data"


def scratch_path(folder: Path) -> Path:
    """A free path. Its name tells which process made it, so the next to write here removes what a killed one left."""
    _sweep(folder)
    return folder / f".av{_HOST}-{os.getpid()}-{uuid.uuid4().hex[:8]}.part"


@contextlib.contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A free path, for a file or a folder that goes when the block ends."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = scratch_path(folder)
    try:
        yield scratch
    finally:
        remove(scratch)


def abandoned(path: Path) -> bool:
    """Whether this is a scratch path whose process has ended."""
    if not (name := _SCRATCH.fullmatch(path.name)) or os.path.exists(path / KEPT):
        return False
    if name["host"] == _HOST:
        return not psutil.pid_exists(int(name["process"]))
    return time.time() - path.lstat().st_mtime > _PATIENCE


@cache
def _sweep(folder: Path) -> None:
    for path in folder.glob(".*.part"):
        with contextlib.suppress(OSError):  # It may be another user's, or just have gone.
            if abandoned(path):
                remove(path)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` only if the block ends without an exception."""
    target = expanded(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    with scratch_in(target.parent) as scratch:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8, with the line ends that the text has."""
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode())


def read_json(path: Path, remedy: str = "Delete it, and run again.") -> Any:
    """Read a file that annovec wrote."""
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise InputError(f"{path} is damaged. {remedy}") from None


def claim_folder(path: PathLike, purpose: str) -> Path:
    """Create a folder for `purpose` ("corpus", "report"), or reopen it. Refuse one that holds anything else."""
    folder = expanded(path).resolve()
    marker = folder / f".annovec-{purpose}"
    # The marker is looked for last, since another process may be claiming the folder at this moment.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())) and not marker.exists():
        raise InputError(f"{folder} exists and is not an annovec {purpose}. Name a new or empty folder.")
    if not marker.exists():
        folder.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return folder
