import sys

import numpy as np
import pandas as pd
import pytest

import annovec as av
from benchmark import limits, readings
from benchmark.naive import naive_vectors, vector_loss
from benchmark.races import ROWS, Races
from benchmark.settings import TINY, Settings

PAIRS = pd.DataFrame({"word1": ["aa", "aa", "aa"], "word2": ["ab", "ac", "ba"], "score": [3.0, 2.0, 1.0]})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng = np.random.default_rng(0)
    topics = [[first + second for second in "abcdefghij"] for first in "abcd"]
    texts = [". ".join(" ".join(rng.choice(topics[at % 4], 9)) for _ in range(6)) for at in range(40)]
    documents = pd.DataFrame({"id": range(40), "text": texts})
    return av.annotate(documents, tmp_path_factory.mktemp("races"), pipeline="blank:en", workers=1)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))


def test_without_peers_our_side_runs_and_a_second_run_repeats_nothing(corpus):
    settings = Settings(**TINY, rows=[name for name in ROWS if name not in ("whole", "parsing")])
    races = Races(settings, corpus, PAIRS)
    table = readings.ratios(races.runs)
    assert list(table["row"]) == settings.rows and set(table["verdict"]) == {"not timed"}
    assert table["our quality"].notna().all() and (races.kernels()["of the call"].between(1e-9, 1)).all()
    assert list(races.scaling()["same bits"]) == [True] * 6
    pd.testing.assert_frame_equal(Races(settings, corpus, PAIRS).runs, races.runs)


def test_parsing_is_raced_against_plain_spacy_without_any_peer(corpus):
    runs = Races(Settings(**TINY, rows=["parsing"]), corpus, PAIRS).runs
    assert runs["peer_cpu"].notna().all() and runs["peer_quality"].tolist() == [0]


def test_a_peer_runs_in_the_named_python(corpus):
    pytest.importorskip("gensim")
    settings = Settings(**TINY | {"epochs": 30}, peers=sys.executable, rows=["skipgram"])
    assert (Races(settings, corpus, PAIRS).runs["peer_quality"] >= 0.5).all()


def test_the_naive_trainer_reaches_the_real_one_s_loss(corpus):
    model, counts = av.Attr2Vec(dim=200, epochs=5), av.window_counts(corpus.sentences(), ["pos"])
    naive, real = naive_vectors(model, counts, 0), model.fit(counts, threads=1).matrix
    assert vector_loss(model, counts, naive) == pytest.approx(vector_loss(model, counts, real), rel=0.15)


def test_the_loss_of_vectors_is_what_no_biases_can_explain():
    """Four pairs in a ring leave one degree of freedom: the alternating sum of their errors, shared among them."""
    counts = av.window_counts([list(pair) for pair in ["ab"] * 8 + ["bc", "cd", "da"]], min_count=1)
    model, vectors = av.Attr2Vec(dim=1, x_max=1), np.zeros((4, 1), np.float32)
    assert vector_loss(model, counts, vectors) == pytest.approx((np.log(8) / 4) ** 2, rel=1e-3)
    vectors[:2] = np.sqrt(np.log(8))
    assert vector_loss(model, counts, vectors) == pytest.approx(0, abs=1e-6)


def test_a_kernel_s_operations_are_added_up_over_its_calls():
    left, right, out = np.ones((3, 4)), np.ones((4, 5)), np.empty((3, 5))
    tally = limits.tallied("cnn", lambda: [np.matmul(left, right, out=out) for _ in range(2)])
    assert tally[limits.ARITHMETIC] == 2 * (2 * 3 * 4 * 5) and (out == 4).all()


def test_parameters_are_checked(corpus, tmp_path):
    assert Settings.of(True, ["walks"], seeds=2, steps=None, epochs=2, walks=55) == Settings(
        **TINY | {"seeds": 2, "walks": 55}
    )
    for wrong in [{"seeds": 0}, {"epochs": "3"}, {"glove": str(tmp_path / "absent")}, {"sedes": 1}]:
        with pytest.raises(av.InputError, match=next(iter(wrong))):
            Settings.of(False, [], **wrong)
    with pytest.raises(av.InputError, match="glove"):
        Races(Settings(rows=["golve"]), corpus)
