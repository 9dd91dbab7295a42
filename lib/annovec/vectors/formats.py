"""Other tools' vector files: word2vec text and binary, GloVe text, and TensorFlow Projector."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import psutil

from annovec.io.files import PathLike, atomic, claim_folder
from annovec.io.streams import codec, not_text, open_bytes, read_lines, write_bytes
from annovec.runtime.errors import InputError

# In these formats a space ends a key, so white space is written as a symbol such as ␠. A real ␠ is escaped with ␛.
_PICTURES = {" ": "␠", "\t": "␉", "\n": "␊", "\r": "␍"}
_ESCAPES = _PICTURES | {picture: f"␛{picture}" for picture in "␠␉␊␍␛"}
_ESCAPE = str.maketrans(_ESCAPES)
_UNESCAPES = {written: character for character, written in _ESCAPES.items()}
_ESCAPED = re.compile("|".join(_UNESCAPES))
_SIZE_LINE = re.compile(r"\s*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")
_UNDECODED = re.compile("[\udc80-\udcff]")
_CUT_CHARACTER = re.compile("[\udcc2-\udcf4][\udc80-\udcbf]{0,2}$")
_BLOCK = 1 << 20

Vectors = tuple[list[str], np.ndarray]


def write_word2vec(path: PathLike, keys: Sequence[str], matrix: np.ndarray, binary: bool = False) -> None:
    rows = (row.astype("<f4").tobytes() + b"\n" for row in matrix) if binary else _numbers(matrix, " ")
    _write(path, chain([b"%d %d\n" % matrix.shape], _keyed(keys, rows)))


def write_glove(path: PathLike, keys: Sequence[str], matrix: np.ndarray) -> None:
    _write(path, _keyed(keys, _numbers(matrix, " ")))


def write_projector(folder: PathLike, columns: dict[str, list[str]], matrix: np.ndarray) -> None:
    """Write `vectors.tsv` and `metadata.tsv`. The Projector expects a header only above several columns."""
    target = claim_folder(folder, "projector")
    rows = chain([tuple(columns)] if len(columns) > 1 else [], zip(*columns.values(), strict=True))
    # The Projector skips blank lines, which would shift every later label, so a blank cell is written in quotes.
    lines = ("\t".join(" ".join(cell.split()) or repr(cell) for cell in row) + "\n" for row in rows)
    with atomic(target / "metadata.tsv") as scratch:
        scratch.write_bytes("".join(lines).encode())
        _write(target / "vectors.tsv", _numbers(matrix, "\t"))


def read_word2vec(path: PathLike, binary: bool = False, encoding: str = "utf-8") -> Vectors:
    """Read a word2vec file. Text may lack the size line, which makes it GloVe's format."""
    with open_bytes(path) as stream:
        first, start = stream.readline(100), stream.read(_BLOCK)
    size = _SIZE_LINE.fullmatch(first.decode("latin-1"))
    if size and _is_binary(start, int(size[2])) is (not binary):
        raise InputError(f"{path} is a {'text' if binary else 'binary'} file. Read it with binary={not binary}.")
    if first.startswith(b"PAR1\x15"):
        raise InputError(f"{path} is not a word2vec file. If Embeddings.save wrote it, use Embeddings.load.")
    if binary and not size:
        raise InputError(f"{path} does not start with word2vec's size line. For a text file, use binary=False.")
    keys, matrix = _read_binary(path, codec(encoding)) if binary else _read_text(path, encoding)
    keys = [_ESCAPED.sub(lambda found: _UNESCAPES[found[0]], key) for key in keys]
    return _distinct(path, keys, matrix)


def _decoded(key: str, path: PathLike, encoding: str) -> str:
    """word2vec cuts a long key after so many bytes, even inside a character. That character becomes U+FFFD."""
    if key.isascii() or not _UNDECODED.search(key):
        return key
    rest = _CUT_CHARACTER.sub("", key)
    if _UNDECODED.search(rest) or (rest.isascii() and len(rest) < 40):  # A short "café" in Latin-1 looks cut too.
        raise not_text(path, encoding, '"utf-16"' if "\0" in key else '"latin-1"')
    return rest + "\ufffd"


def _distinct(path: PathLike, keys: list[str], matrix: np.ndarray) -> Vectors:
    """Keep the first vector of each key, which is the commoner one in a file that is sorted as usual."""
    firsts: dict[str, int] = {}
    if not (repeats := [row for row, key in enumerate(keys) if firsts.setdefault(key, row) != row]):
        return keys, matrix
    warnings.warn(
        f"{path} has keys that occur again, such as {keys[repeats[0]]!r}. The first vector of each is kept."
        f" Vectors left out: {len(repeats):,}.",
        stacklevel=4,
    )
    for to, row in enumerate(firsts.values()):  # In place, since a large file leaves no room for a copy.
        matrix[to] = matrix[row]
    return list(firsts), matrix[: len(firsts)]


def _numbers(matrix: np.ndarray, separator: str) -> Iterator[bytes]:
    pattern = (separator.join(["%.9g"] * matrix.shape[1]) + "\n").encode()  # Nine digits restore a float32 exactly.
    return (pattern % tuple(row.tolist()) for row in matrix)


def _keyed(keys: Sequence[str], rows: Iterable[bytes]) -> Iterator[bytes]:
    if "" in keys:
        raise InputError("One key is empty, which this format cannot hold. Name it, or use Embeddings.save.")
    return (key.translate(_ESCAPE).encode() + b" " + row for key, row in zip(keys, rows, strict=True))


def _write(path: PathLike, lines: Iterable[bytes]) -> None:
    with write_bytes(path) as stream:
        stream.writelines(lines)


def _is_binary(start: bytes, dim: int) -> bool | None:
    """Whether what follows the first key is packed floats. None where a few bytes could be either."""
    numbers = start.partition(b" ")[2]
    line = numbers.partition(b"\n")[0]
    if re.fullmatch(rb"[-+.0-9eE \t\r]{3,}", line) and len(line.split()) == dim:
        return False
    return True if re.search(rb"[\x00-\x08\x0e-\x1f]", numbers[:4096]) else None


def _measure(path: PathLike) -> tuple[int, int]:
    """The file's size in bytes, and an upper bound on its lines. Counting them is far faster than parsing."""
    size = feeds = returns = 0
    with open_bytes(path) as stream:
        while block := stream.read(_BLOCK):
            size, feeds, returns = size + len(block), feeds + block.count(b"\n"), returns + block.count(b"\r")
    return size, max(feeds, returns) + 1


def _allocate(path: PathLike, count: int, dim: int) -> np.ndarray:
    if not count or not dim:
        raise InputError(f"{path} holds no vectors. Each line needs a key and its numbers, with spaces between them.")
    if (needed := 2 * 4 * count * dim) > (memory := psutil.virtual_memory().total):  # Embeddings takes a copy.
        raise InputError(
            f"{path} needs {needed / 1e9:,.1f} GB of memory, and this machine has {memory / 1e9:,.1f} GB."
            " Keep only its first, commonest keys."
        )
    return np.empty((count, dim), np.float32)


def _broken_promise(path: PathLike, count: int, dim: int, held: str) -> InputError:
    return InputError(
        f"{path}, line 1: the header promises {count:,} vectors of {dim:,} numbers, but the file holds {held}."
        " Copy or download it again, or correct the header."
    )


def _filled_lines(path: PathLike, encoding: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path, encoding, "surrogateescape"), 1):
        if not line.isascii() and _UNDECODED.search(line):
            line = " ".join(_decoded(field, path, encoding) for field in re.split("[ \t]", line))
        if not line[-1].isspace():
            warnings.warn(
                f"{path}, line {number} has no line end. If the file was cut short, its last number is wrong.",
                stacklevel=5,
            )
        if stripped := line.rstrip(" \t\n").replace("\t", " "):
            yield number, stripped


def _read_text(path: PathLike, encoding: str) -> Vectors:
    lines = _filled_lines(path, encoding)
    head = list(islice(lines, 2))
    size, most = _measure(path)
    if not head:
        raise InputError(f"{path} is empty.")
    if promised := _SIZE_LINE.fullmatch(head[0][1]):
        count, dim, head = int(promised[1]), int(promised[2]), head[1:]
        if count >= most or count * (2 * dim + 1) > size:
            raise _broken_promise(path, count, dim, "fewer")
    else:
        dim = len(_fields(head[0][1])) - 1
        count = min(most, size // (2 * dim + 1))
    matrix = _allocate(path, count, dim)
    keys: list[str] = []
    places = []
    for number, line in chain(head, lines):
        fields = _fields(line)
        words, numbers = fields[:-dim], fields[-dim:]
        # Stanford's largest files have keys with spaces, so extra fields join the key unless they are numbers.
        if not words or any(map(_is_number, words[1:])):
            raise InputError(f"{path}, line {number}: expected a key and {dim} numbers, but found {len(fields) - 1}.")
        if len(keys) == count:
            raise _broken_promise(path, count, dim, f"more, from line {number} on")
        try:
            with np.errstate(over="ignore"):
                matrix[len(keys)] = list(map(float, numbers))
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {str(error)[:80]}. Write numbers like -0.25.") from None
        keys.append(" ".join(words))
        places.append(number)
    if promised and len(keys) < count:
        raise _broken_promise(path, count, dim, f"{len(keys):,}")
    if not (finite := np.isfinite(matrix[: len(keys)]).all(axis=1)).all():
        raise InputError(f"{path}, line {places[finite.argmin()]} holds NaN or infinity. Remove it.")
    return keys, matrix[: len(keys)]


def _fields(line: str) -> list[str]:
    """Split at ASCII spaces only: a no-break space can be a key."""
    return list(filter(None, line.split(" ")))


def _is_number(field: str) -> bool:
    return re.fullmatch(r"[-+]?[.,]?\d[-+\d.,eE]*|nan|-?inf", field) is not None


def _read_binary(path: PathLike, encoding: str) -> Vectors:
    with open_bytes(path) as stream:
        count, dim = map(int, stream.readline().split())
        start, size = stream.tell(), stream.seek(0, 2)
        if count * (4 * dim + 2) > size - start:
            raise _broken_promise(path, count, dim, "fewer")
        stream.seek(start)
        matrix, keys, buffer, at = _allocate(path, count, dim), [], b"", 0
        for row in range(count):
            if len(buffer) - at < _BLOCK + 4 * dim and (more := stream.read(2 * _BLOCK + 4 * dim)):
                buffer, at = buffer[at:] + more, 0
            space = buffer.find(b" ", at)
            if space < 0 or space + 1 + 4 * dim > len(buffer):
                raise _broken_promise(path, count, dim, f"{row:,}")
            try:
                key = buffer[at:space].lstrip(b"\n").decode(encoding, "surrogateescape")
            except UnicodeError:
                raise not_text(path, encoding, '"latin-1"') from None
            keys.append(_decoded(key, path, encoding))
            matrix[row] = np.frombuffer(buffer, "<f4", dim, space + 1)
            at = space + 1 + 4 * dim
        if buffer[at:].strip():
            raise _broken_promise(path, count, dim, "more")
    return keys, matrix
