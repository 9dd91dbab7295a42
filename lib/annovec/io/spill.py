"""Arrays that move to disk when they would take too much of the memory."""

import shutil
import uuid
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from annovec.io.files import KEPT, data_home, scratch_path
from annovec.runtime import checks
from annovec.runtime.errors import DamagedCorpusError, InputError

SHARE = 1 / 8
"""The share of the memory that one table of counts may take. Building it takes a few times as much."""


def allowance() -> float:
    """The bytes that one table may take in memory."""
    return SHARE * checks.memory()


@dataclass(frozen=True)
class Stored:
    """An array in a file. `np.asarray` maps it, and the pages that were read leave memory with that array."""

    path: Path
    dtype: np.dtype
    size: int

    def __len__(self) -> int:
        return self.size

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        try:
            return np.asarray(np.memmap(self.path, self.dtype, "c", shape=self.size), dtype)
        except (FileNotFoundError, ValueError) as error:
            raise DamagedCorpusError(f"{self.path} is missing or damaged. Count again.") from error


Piece = np.ndarray | Stored


@dataclass(frozen=True)
class Shelf:
    """Where one job keeps its arrays: in memory if they take at most `room` bytes, or else in `folder`."""

    folder: Path
    room: float

    def keep(self, *arrays: np.ndarray) -> tuple[Piece, ...]:
        if sum(array.nbytes for array in arrays) <= self.room:
            return arrays
        return tuple(self.write([array], array.dtype) if len(array) else array for array in arrays)

    def write(self, arrays: Iterable[np.ndarray], dtype: np.dtype) -> Stored:
        """Write arrays end to end. The name is new, so a job that runs twice does no harm."""
        path = self.folder / uuid.uuid4().hex
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                for array in arrays:
                    file.write(np.ascontiguousarray(array).view(np.uint8).data)
                return Stored(path, dtype, file.tell() // dtype.itemsize)
        except OSError as error:
            raise InputError(
                f"The counts do not fit in memory, and cannot be written to {self.folder}: {error.strerror}. "
                "Make room there, point ANNOVEC_DATA elsewhere, or raise min_count."
            ) from error


class Scratch:
    """A folder that goes at the end of a `with` block, or with this object. Once pickled, it stays for the copies."""

    def __init__(self) -> None:
        self.path = scratch_path(data_home() / "work" / "counts")
        self._removal = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def __enter__(self) -> "Scratch":
        return self

    def __exit__(self, *_: object) -> None:
        self._removal()

    def shelf(self, room: float) -> Shelf:
        return Shelf(self.path, room)

    def __reduce__(self) -> tuple[Any, ...]:
        self._removal.detach()
        if self.path.exists():
            (self.path / KEPT).touch()
        return Path, (self.path,)


class Column:
    """Pieces end to end, some of them on disk. A slice reads only its own part; `np.asarray` reads it all."""

    def __init__(self, pieces: Sequence[Piece], owner: Scratch) -> None:
        self._pieces, self._owner, self.dtype = pieces, owner, pieces[0].dtype
        self._starts = np.cumsum([0, *map(len, pieces)]).tolist()

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> np.ndarray:
        if not isinstance(index, slice) or index.step is not None:
            return self[:][index]
        start, stop, _ = index.indices(len(self))
        part = np.empty(max(stop - start, 0), self.dtype)
        for piece, first in zip(self._pieces, self._starts, strict=False):
            if (low := max(start, first)) < (high := min(stop, first + len(piece))):
                part[low - start : high - start] = np.asarray(piece)[low - first : high - first]
        return part

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self[:], dtype)

    def __deepcopy__(self, _: Any) -> "Column":
        return self


def rewrite(piece: Piece, values: np.ndarray) -> None:
    if isinstance(piece, Stored):
        np.memmap(piece.path, piece.dtype, "r+")[:] = values
    else:
        piece[:] = values


def joined(pieces: Sequence[Piece], owner: Scratch) -> Any:
    """An ordinary array if the pieces fit in memory, or else a `Column`."""
    return Column(pieces, owner) if any(isinstance(piece, Stored) for piece in pieces) else np.concatenate(pieces)
