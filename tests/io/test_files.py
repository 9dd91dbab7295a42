import _pyio
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import annovec as av
from annovec.io.files import atomic, claim_folder, write_text


def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(tmp_path):
    vectors = av.Embeddings(["a"], np.ones((1, 2)))
    vectors.save(tmp_path / "vectors")
    with pytest.raises(OSError, match="No space"), atomic(tmp_path / "vectors") as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [path.name for path in tmp_path.iterdir()] == ["vectors"]
    assert av.Embeddings.load(tmp_path / "vectors").keys == ["a"]


def test_a_folder_that_is_not_ours_is_refused(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(ValueError, match="not an annovec report"):
        claim_folder(tmp_path, "report")
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_write_removes_what_a_killed_write_left_and_spares_a_living_one(tmp_path):
    script = "import os, sys, annovec.io.files as f\nwith f.atomic(sys.argv[1]) as p: p.touch(); os._exit(0)"
    (tmp_path / ".mine.part").touch()
    with atomic(tmp_path / "a") as living:
        living.touch()
        left = []
        for _ in range(2):
            subprocess.run([sys.executable, "-c", script, tmp_path / "b"], check=True)
            left.append(set(tmp_path.iterdir()))
    assert [len(one) for one in left] == [3, 3] and left[0] & left[1] == {living, tmp_path / ".mine.part"}


def test_line_ends_are_written_as_they_are_on_windows_too(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "linesep", "\r\n")
    monkeypatch.setattr(io, "open", _pyio.open)  # Unlike the one in C, it follows os.linesep.
    write_text(tmp_path / "a.csv", pd.DataFrame({"a": [1]}).to_csv(index=False))
    assert (tmp_path / "a.csv").read_bytes() == b"a\r\n1\r\n"
