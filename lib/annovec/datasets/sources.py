"""Fetch and verify the files that `data/sources.yml` lists."""

import hashlib
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from annovec.datasets.download import download
from annovec.io.files import PROJECT, atomic, data_home, expanded, scratch_in
from annovec.io.hashing import digest, file_digest
from annovec.runtime.errors import InputError
from annovec.runtime.parallel import progress

RAW_URL = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
ARCHIVE_URL = "https://github.com/{repository}/archive/{commit}.tar.gz"

used: set[str] = set()
"""The sources that this process has read, or has named as the origin of a step."""
_parsed = cache(yaml.safe_load)


def sources() -> dict[str, dict[str, Any]]:
    """Every source by name, with its credit, terms and checksums."""
    return _parsed((PROJECT / "data" / "sources.yml").read_text(encoding="utf-8"))


def _source(name: str) -> dict[str, Any]:
    used.add(name)
    return sources()[name]


def pinned(*names: str) -> str:
    """A key for the content of these sources. It needs no download."""
    listed = [sources()[name] for name in names]
    sums = [source.get("sha256") or source.get("digest") or digest(source["files"]) for source in listed]
    return sums[0] if len(sums) == 1 else digest(sums)


def checksum(*names: str) -> str:
    """`pinned` as the origin of a step, which puts the sources on the report's record."""
    used.update(names)
    return pinned(*names)


def fetch(name: str) -> dict[str, Path]:
    """The verified files of a source, by their path inside it. Downloads what is not there yet."""
    source = _source(name)
    if "wheel" in source:
        return {source["wheel"]: _wheel(name, source)}
    files = {}
    with progress(len(source["files"]), f"Fetching {name}", "file") as bar:
        for path, sha256 in source["files"].items():
            files[path] = _raw_file(name, source, path, sha256)
            bar.update()
    return files


def fetch_all(names: Iterable[str]) -> None:
    """Download whatever these sources lack."""
    for name in names:
        if "members" not in (source := _source(name)):
            fetch(name)
        elif not _archive(source).exists():
            archive_members(name)


def downloaded() -> list[Path]:
    """The files and folders that downloads go to."""
    return sorted({_downloads() / (source.get("wheel") or source["repository"]) for source in sources().values()})


def _archive(source: dict[str, Any]) -> Path:
    stem = f"{source['repository']}/archive/{source['commit']}"
    return _mirrored(f"{stem}.tar.xz") or _mirrored(f"{stem}.tar.gz") or _downloads() / f"{stem}.tar.gz"


def archive_members(name: str) -> dict[str, bytes]:
    """Read the files we use from a repository's archive. GitHub's archives vary, so the files are verified instead."""
    path = _archive(source := _source(name))
    if path.exists():
        return _verified_members(name, source, path)
    with atomic(path) as scratch:
        download(name, ARCHIVE_URL.format(**source), scratch)
        return _verified_members(name, source, scratch)


def _verified_members(name: str, source: dict[str, Any], path: Path) -> dict[str, bytes]:
    try:
        members = dict(sorted(_members(path, source["members"])))
    except (tarfile.TarError, EOFError) as error:
        raise InputError(f"The archive of source {name!r} is damaged ({error}). Delete {path} and run again.") from None
    listing = "".join(f"{hashlib.sha256(content).hexdigest()}  {member}\n" for member, content in members.items())
    _check(name, path, hashlib.sha256(listing.encode()).hexdigest(), source["digest"])
    return members


def _members(path: Path, pattern: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            below_top = member.name.partition("/")[2]
            if member.isfile() and fnmatch(below_top, pattern) and (stream := archive.extractfile(member)):
                yield below_top, stream.read()


def _raw_file(name: str, source: dict[str, Any], path: str, sha256: str) -> Path:
    below = f"{source['repository']}/{source['commit']}/{source.get('folder', '')}{path}"
    local = _mirrored(below) or _downloads() / below
    if local.exists():
        _check(name, local, file_digest(local), sha256)
        return local
    with atomic(local) as scratch:
        download(name, RAW_URL.format(**source, path=source.get("folder", "") + path), scratch)
        _check(name, local, file_digest(scratch), sha256)
    return local


def _wheel(name: str, source: dict[str, Any]) -> Path:
    """Download a wheel with pip, which knows the user's package index. It is read as a zip file, never installed."""
    local = _mirrored(source["wheel"]) or _downloads() / source["wheel"]
    if local.exists():
        _check(name, local, file_digest(local), source["sha256"])
        return local
    with atomic(local) as scratch, scratch_in(local.parent) as folder:
        options = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--quiet", "--dest", str(folder)]
        command = [sys.executable, "-m", "pip", "download", *options, source["requirement"]]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"pip could not download source {name!r}. Check your package index.\n{done.stderr[-600:]}")
        next(folder.glob("*.whl")).replace(scratch)
        _check(name, local, file_digest(scratch), source["sha256"])
    return local


def _check(name: str, path: Path, found: str, expected: str) -> None:
    if found != expected:
        raise InputError(
            f"Source {name!r} has the wrong checksum: {path.name} gives {found}, not {expected}. "
            f"If {path} exists, delete it. Then run again."
        )


def _mirrored(below: str) -> Path | None:
    mirror = os.environ.get("ANNOVEC_MIRROR")
    return path.resolve() if mirror and (path := expanded(mirror) / below).is_file() else None


def _downloads() -> Path:
    return data_home() / "downloads"
