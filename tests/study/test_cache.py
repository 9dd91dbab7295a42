import numpy as np
import pytest

import annovec as av
from annovec.io.files import atomic, claim_folder
from annovec.study import stages
from annovec.study.cache import Given, Step


def test_a_step_runs_once_and_again_when_an_input_changes():
    def count_calls(value):
        calls.append(value)
        return value + 1

    calls = []
    assert [Step(count_calls, Step(count_calls, value)).value for value in (10, 10, 20)] == [12, 12, 22]
    assert calls == [10, 11, 20, 21]


def test_a_key_covers_settings_seed_and_data():
    def key(dim=8, seed=0, data="x"):
        return Step(stages.fit, av.Word2Vec(dim), Given(None, data), seed).key

    assert len({key(), key(), key(dim=9), key(seed=1), key(data="y")}) == 4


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
