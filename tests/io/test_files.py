import numpy as np
import pytest

import annovec as av
from annovec.io.files import atomic, claim_folder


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
