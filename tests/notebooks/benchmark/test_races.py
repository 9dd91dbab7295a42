import sys

import numpy as np
import pandas as pd
import pytest

import annovec as av
from benchmark import readings
from benchmark.naive import naive_loss
from benchmark.races import ROWS, Races
from benchmark.settings import TINY, Settings
from benchmark.workloads import pairs_within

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
    races = Races(Settings(**TINY), corpus, PAIRS)
    table = readings.ratios(races.runs)
    assert list(table["row"]) == list(ROWS) and set(table["verdict"]) == {"not timed"}
    assert table["our quality"].notna().all() and (races.runs["amount"] > 0).all()
    assert list(races.scaling()["same bits"]) == [True] * 6
    pd.testing.assert_frame_equal(Races(Settings(**TINY), corpus, PAIRS).runs, races.runs)


def test_a_peer_runs_in_the_named_python(corpus):
    pytest.importorskip("gensim")
    settings = Settings(**TINY | {"epochs": 30}, peers=sys.executable, rows=["skipgram"])
    assert (Races(settings, corpus, PAIRS).runs["peer_quality"] >= 0.5).all()


def test_the_naive_trainer_reaches_the_real_one_s_loss(corpus):
    model, counts = av.Attr2Vec(dim=200, epochs=5), av.window_counts(corpus.sentences(), ["pos"])
    assert naive_loss(model, counts, 0) == pytest.approx(model.fit(counts, threads=1).history[-1], rel=0.15)


def test_pairs_are_counted_in_both_orders_and_thinned_by_distance():
    assert pairs_within(np.array([1, 4]), 2, shrinking=False) == 2 * (3 + 2)
    assert pairs_within(np.array([1, 4]), 2, shrinking=True) == 2 * (3 + 2 / 2)


def test_parameters_are_checked(corpus, tmp_path):
    assert Settings.of(True, ["walks"], seeds=2, steps=None, epochs=2, walks=55) == Settings(
        **TINY | {"seeds": 2, "walks": 55}
    )
    for wrong in [{"seeds": 0}, {"epochs": "3"}, {"glove": str(tmp_path / "absent")}, {"sedes": 1}]:
        with pytest.raises(av.InputError, match=next(iter(wrong))):
            Settings.of(False, [], **wrong)
    with pytest.raises(av.InputError, match="glove"):
        Races(Settings(rows=["golve"]), corpus)
