import bz2
from types import SimpleNamespace

import numpy as np
import pytest

from annovec import Embeddings, InputError
from annovec.vectors import formats

KEYS = ["New York", "New_York", "New␠York", "␛ ", "\u00a0", "a\u2009b", "a\tb\r\n", "null", "100%", "person/Q76", "7"]
MATRIX = np.random.default_rng(0).normal(size=(len(KEYS), 4)).astype(np.float32)
VECTORS = Embeddings(KEYS, MATRIX)


@pytest.mark.parametrize("name", ["v", "v.gz", "v.txt.bz2", "v.XZ"])
@pytest.mark.parametrize("binary", [False, True])
def test_any_key_and_every_bit_come_back(tmp_path, name, binary):
    VECTORS.to_word2vec(tmp_path / name, binary=binary)
    loaded = Embeddings.from_word2vec(tmp_path / name, binary=binary)
    assert loaded.keys == KEYS and np.array_equal(loaded.matrix, MATRIX)
    with pytest.raises(InputError, match=f"binary={binary}"):
        Embeddings.from_word2vec(tmp_path / name, binary=not binary)


@pytest.mark.parametrize(("binary", "glove"), [(False, False), (True, False), (False, True)])
def test_gensim_reads_ours_and_we_read_gensims(tmp_path, binary, glove):
    models = pytest.importorskip("gensim.models")
    ours, theirs = str(tmp_path / "ours"), str(tmp_path / "theirs")
    if glove:
        VECTORS.to_glove(ours)
    else:
        VECTORS.to_word2vec(ours, binary)
    peer = models.KeyedVectors.load_word2vec_format(ours, binary=binary, no_header=glove)
    assert np.array_equal(peer.vectors, MATRIX) and peer.index_to_key[-4:] == KEYS[-4:]
    peer.save_word2vec_format(theirs, binary=binary, write_header=not glove)
    loaded = Embeddings.from_glove(theirs) if glove else Embeddings.from_word2vec(theirs, binary)
    assert loaded.keys == KEYS and np.array_equal(loaded.matrix, MATRIX)


def test_binary_rows_span_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_BLOCK", 20)
    VECTORS.to_word2vec(tmp_path / "v", binary=True)
    assert np.array_equal(Embeddings.from_word2vec(tmp_path / "v", binary=True).matrix, MATRIX)


@pytest.mark.parametrize("header", ["", "3 2\r\n"])
def test_the_size_line_is_optional(tmp_path, header):
    (tmp_path / "v").write_bytes(f"\ufeff{header}\u00a0 0.5 2 \r\n\r\n. . . 3 4\r\nnan 5 6\r\n".encode())
    loaded = Embeddings.from_word2vec(tmp_path / "v")
    assert loaded.keys == ["\u00a0", ". . .", "nan"] and loaded.matrix.tolist() == [[0.5, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize("line", ["b 1", "b 1 2 3", "June 2016 1 2", "b 0,1 2", "b nan 1", "b 1e99 1"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "v").write_text(f"2 2\na 0.1 0.2\n{line}\n")
    with pytest.raises(InputError, match="line 3"):
        Embeddings.from_word2vec(tmp_path / "v")


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("header", [b"999999999999 4", b"11 999999999999", b"12 4", b"10 4"])
def test_a_false_header_is_refused(tmp_path, binary, header):
    VECTORS.to_word2vec(tmp_path / "v", binary=binary)
    (tmp_path / "v").write_bytes(header + b"\n" + (tmp_path / "v").read_bytes().partition(b"\n")[2])
    with pytest.raises(InputError, match="the header promises"):
        Embeddings.from_word2vec(tmp_path / "v", binary=binary)


def test_vectors_larger_than_memory_are_refused(tmp_path, monkeypatch):
    VECTORS.to_glove(tmp_path / "v")
    monkeypatch.setattr(formats.psutil, "virtual_memory", lambda: SimpleNamespace(total=100))
    with pytest.raises(InputError, match="memory"):
        Embeddings.from_glove(tmp_path / "v")


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    (tmp_path / "v").write_text("earlier")
    with pytest.raises(InputError, match="empty"):
        Embeddings(["a", ""], np.eye(2)).to_word2vec(tmp_path / "v")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_projector_has_a_header_only_over_several_columns(tmp_path):
    Embeddings(["a\tb\n", " "], np.eye(2)).to_projector(tmp_path)
    assert (tmp_path / "metadata.tsv").read_text() == "a b\n' '\n"
    assert (tmp_path / "vectors.tsv").read_text() == "1\t0\n0\t1\n"
    Embeddings(["a", "person/Jo_Doe"], np.eye(2)).to_projector(tmp_path)
    assert (tmp_path / "metadata.tsv").read_text() == "label\tkind\tkey\na\tterm\ta\nJo Doe\tperson\tperson/Jo_Doe\n"


def raw_file(path, keys, binary):
    """A file with these keys, given as bytes. Key number n has the vector (n, 1)."""
    rows = [np.float32([n, 1]).tobytes() if binary else b"%d 1" % n for n in range(len(keys))]
    path.write_bytes(b"%d 2\n" % len(keys) + b"".join(b"%s %s\n" % pair for pair in zip(keys, rows, strict=True)))
    return path


@pytest.mark.parametrize("binary", [False, True])
def test_the_first_vector_of_a_repeated_key_stays(tmp_path, binary):
    with pytest.warns(UserWarning, match="'odd'.*left out: 1"):
        loaded = Embeddings.from_word2vec(raw_file(tmp_path / "v", b"cat odd odd dog".split(), binary), binary)
    assert loaded.keys == ["cat", "odd", "dog"] and loaded.matrix[:, 0].tolist() == [0, 1, 3]


@pytest.mark.parametrize("binary", [False, True])
def test_a_key_cut_inside_a_character_costs_no_other_key(tmp_path, binary):
    path = raw_file(tmp_path / "v", ["Köln".encode(), ("語" * 40).encode()[:97], "Åre".encode()], binary)
    assert Embeddings.from_word2vec(path, binary).keys == ["Köln", "語" * 32 + "\ufffd", "Åre"]


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("key", ["café", "Köln"])
def test_latin_1_is_not_taken_for_a_cut_key(tmp_path, binary, key):
    with pytest.raises(InputError, match='encoding="latin-1"'):
        Embeddings.from_word2vec(raw_file(tmp_path / "v", [key.encode("latin-1")], binary), binary)
    assert Embeddings.from_word2vec(tmp_path / "v", binary, encoding="latin-1").keys == [key]


def test_a_file_cut_inside_its_last_number_gives_a_warning(tmp_path):
    VECTORS.to_word2vec(tmp_path / "v")
    (tmp_path / "v").write_bytes((tmp_path / "v").read_bytes()[:-4])
    with pytest.warns(UserWarning, match="line 12 has no line end"):
        Embeddings.from_word2vec(tmp_path / "v")


def test_other_programs_can_unpack_what_is_written(tmp_path):
    Embeddings(["a"], [[1, 2]]).to_glove(tmp_path / "v.bz2")
    assert bz2.decompress((tmp_path / "v.bz2").read_bytes()) == b"a 1 2\n"
