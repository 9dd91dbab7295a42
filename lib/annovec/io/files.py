"""Where annovec keeps things, and how it writes them without ever leaving half a file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annovec.runtime.errors import InputError

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED = (_PACKAGE / "_project").is_dir()
PROJECT = _PACKAGE / "_project" if _INSTALLED else _PACKAGE.parents[1]
"""The folder that holds `notebooks/` and `data/`: the checkout, or the copy inside an installed wheel."""


def data_home() -> Path:
    """The folder for downloads and cached work."""
    if named := os.environ.get("ANNOVEC_DATA"):
        return Path(named).expanduser().resolve()
    return Path.home() / ".cache" / "annovec" if _INSTALLED else PROJECT / "data"


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path to write to. It replaces `path` only if the block ends without an exception."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def claim_folder(path: PathLike, purpose: str) -> Path:
    """Create a folder for `purpose` ("corpus", "report"), or reopen it. Refuse one that holds anything else."""
    folder = Path(path).expanduser().resolve()
    marker = folder / f".annovec-{purpose}"
    if not marker.exists():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} exists and is not an annovec {purpose}. Name a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return folder
