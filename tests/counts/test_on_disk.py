import gc
import pickle
import shutil

import numpy as np
import pytest

import annovec as av
from annovec.counts import bands
from annovec.io import spill
from annovec.io.files import data_home
from annovec.models import blocks
from annovec.pipeline.steps import Step

COUNTS = {
    "plain": lambda corpus: av.window_counts(corpus.sentences(), min_count=2),
    "attributes": lambda corpus: av.window_counts(corpus.sentences(), ["pos", "entity"], min_count=2, min_weight=0.5),
    "arcs": lambda corpus: av.dependency_counts(corpus, ["pos"], min_count=2),
}


@pytest.fixture
def cramp(monkeypatch, tmp_path):
    """Call it to leave no room in memory, and to cut the rows into many bands."""
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    monkeypatch.setattr(blocks, "CHUNK_ROWS", (300, 300))
    monkeypatch.setattr(blocks, "FEW_CELLS", 10)
    monkeypatch.setattr(bands, "DEAL_ROWS", 500)

    def cramp():
        monkeypatch.setattr(spill, "SHARE", 0)
        monkeypatch.setattr(bands, "BAND_ROWS", 300)

    return cramp


def files():
    gc.collect()
    return list((data_home() / "work" / "counts").rglob("*"))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", COUNTS)
def test_counts_on_disk_are_those_in_memory_and_train_to_the_same_bits(archived, cramp, name, threads):
    model = (av.GloVe if name == "plain" else av.Attr2Vec)(dim=16, epochs=2)
    held = COUNTS[name](archived)
    expected = model.fit(held, threads=threads)
    assert not files()
    cramp()
    stored = COUNTS[name](archived)
    assert isinstance(stored.count, spill.Column)
    assert len(files()) > 12
    assert stored.to_frame().equals(held.to_frame())
    assert stored.to_frame(7).equals(held.to_frame(7))
    assert (stored.vocabulary.counts == held.vocabulary.counts).all()
    assert model.fit(stored, threads=threads).matrix.tobytes() == expected.matrix.tobytes()
    del stored
    assert not files()


def test_a_graph_that_is_built_on_disk_is_the_same(archived, cramp):
    held = av.entity_graph(archived, min_count=2, min_weight=0.3)
    cramp()
    stored = av.entity_graph(archived, min_count=2, min_weight=0.3)
    assert stored.keys == held.keys
    assert (stored.matrix != held.matrix).nnz == (held.matrix != held.matrix.T).nnz == 0
    assert not files()


def test_a_pickle_keeps_the_files_and_names_one_that_is_lost(planted, cramp):
    cramp()
    counts = av.window_counts(planted[:300])
    expected, saved = counts.to_frame(), pickle.dumps(counts)
    del counts
    assert expected["count"].to_numpy()[:8].tobytes() not in saved
    assert files()
    assert pickle.loads(saved).to_frame().equals(expected)
    shutil.rmtree(data_home() / "work" / "counts")
    with pytest.raises(av.InputError, match="missing or damaged. Count again"):
        av.GloVe().fit(pickle.loads(saved))


def test_a_step_counts_again_when_its_files_are_lost(planted, cramp):
    cramp()
    counts = Step(av.window_counts, planted[:300])
    first = Step(av.GloVe(dim=16, epochs=1).fit, counts, threads=1).value
    shutil.rmtree(data_home() / "work" / "counts")
    again = Step(av.GloVe(dim=16, epochs=1).fit, counts, 0, threads=1).value
    assert (again.matrix == first.matrix).all()


def test_a_folder_that_cannot_be_written_is_named(planted, cramp, tmp_path):
    cramp()
    (tmp_path / "work").touch()
    with pytest.raises(av.InputError, match="cannot be written to .*ANNOVEC_DATA"):
        av.window_counts(planted[:300])


@pytest.mark.parametrize("seed", range(5))
def test_a_column_slices_as_an_array_does(seed, cramp):
    random, owner, whole = np.random.default_rng(seed), spill.Scratch(), np.arange(50)
    parts = np.split(whole, np.sort(random.integers(50, size=6)))
    column = spill.Column([owner.shelf(at % 2 * 1e9).keep(part)[0] for at, part in enumerate(parts)], owner)
    for index in [slice(*random.integers(-60, 60, size=2)) for _ in range(20)] + [7, slice(None, None, 3), whole > 9]:
        assert np.array_equal(column[index], whole[index])


@pytest.mark.parametrize("value", ["lots", "0", "-1", "8GB", "0,8"])
def test_a_cap_that_is_no_number_is_named(value, monkeypatch):
    monkeypatch.setenv("ANNOVEC_MEMORY", value)
    with pytest.raises(av.InputError, match="ANNOVEC_MEMORY must be a number of gigabytes"):
        av.window_counts([["a", "b"]], min_count=1)


def test_the_cap_decides_what_goes_to_disk_and_what_is_refused(planted, monkeypatch):
    monkeypatch.setenv("ANNOVEC_MEMORY", "0.0005")
    assert isinstance((counts := av.window_counts(planted)).count, spill.Column)
    with pytest.raises(av.InputError, match="in ANNOVEC_MEMORY"):
        av.GloVe().fit(counts)
