"""Open a user's file, packed or not, as bytes or as text."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from annovec.io.files import PathLike, atomic, expanded, missing
from annovec.runtime.errors import InputError, OptionError

MAX_CELL = 100_000_000
"""The longest line or cell that is read, and so the size of the largest document."""
TOO_LONG = "is over the limit of 100 MB. Split it into several documents."
_PACKERS: dict[str, Callable[[Any, str], Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 1, file, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def format_of(path: PathLike) -> str:
    """The file's ending in lower case, without that of its compression."""
    name = Path(expanded(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _PACKERS else name.suffix


def _packed(file: Any, path: PathLike, mode: str) -> Any:
    packer = _PACKERS.get(Path(path).suffix.lower())
    return packer(file, mode) if packer else nullcontext(file)


@contextmanager
def write_bytes(path: PathLike) -> Iterator[Any]:
    """Write a file atomically, and compress it if its ending says so."""
    with atomic(path) as scratch, scratch.open("wb") as file, _packed(file, path, "wb") as stream:
        yield stream


@contextmanager
def open_bytes(path: PathLike) -> Iterator[Any]:
    """A failure to read the file becomes an InputError with a clear message."""
    if (ending := format_of(path)) in (".zip", ".7z", ".rar", ".tar", ".tgz", ".zst"):
        raise InputError(f"{path}: annovec does not read {ending} files. Unpack it, and name what it holds.")
    try:
        with expanded(path).open("rb") as file, _packed(file, path, "rb") as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(missing(path)) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path} cannot be read: {error}.") from error


def codec(encoding: str) -> str:
    """The usual name of an encoding."""
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(f'encoding={encoding!r} is unknown. Try "utf-8", "cp1252" or "utf-16".') from None
    return codecs.lookup(encoding).name


def not_text(path: PathLike, encoding: str, examples: str = '"cp1252" or encoding="utf-16"') -> OptionError:
    return OptionError(
        f'{path} is not {encoding} text. Save it as UTF-8, which Excel calls "CSV UTF-8".',
        f"Or name its encoding, such as encoding={examples}.",
    )


@contextmanager
def open_text(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[io.TextIOWrapper]:
    """As `open_bytes`, for text. Every line ending becomes a line feed."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig" if codec(encoding) == "utf-8" else encoding, errors)
        except UnicodeError:
            raise not_text(path, encoding) from None


def read_lines(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[str]:
    with open_text(path, encoding, errors) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_CELL + 1), ""), 1):
            if len(line) > MAX_CELL:
                raise InputError(f"{path}, line {number} {TOO_LONG}")
            yield line


def whole_characters(text: str) -> str:
    """The text with U+FFFD for each half of an emoji, as JavaScript leaves when it cuts a string."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
