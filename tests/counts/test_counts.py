import naive
import numpy as np
import pyarrow as pa
import pytest

import annovec as av
from annovec.counts import bands
from annovec.counts.dependency import arcs
from annovec.kernels import tally
from annovec.kernels.tally import Rows, sum_rows
from annovec.text.sentences import Numbering


def by_pair(counts):
    frame = counts.to_frame()
    return (
        frame.groupby([frame[["left", "right"]].min(axis=1), frame[["left", "right"]].max(axis=1)])["count"]
        .sum()
        .to_dict()
    )


def rows_of(counts, *pair):
    rows = counts.to_frame().to_dict("records")
    return [(row["attributes"], row["count"]) for row in rows if {row["left"], row["right"]} == set(pair)]


@pytest.mark.parametrize("seed", range(5))
def test_window_counts_match_the_naive_ones_however_the_words_are_partitioned(seed, monkeypatch):
    random = np.random.default_rng(seed)
    text = [random.zipf(1.5, random.integers(25)).clip(max=40).astype(str).tolist() for _ in range(60)]
    size = int(random.integers(1, 8))
    monkeypatch.setattr(bands, "BAND_ROWS", 10 ** (seed + 1))
    counts = av.window_counts(text, window=size, min_count=1)
    expected = naive.window_counts(text, size)
    assert len(counts) == len(expected)
    assert by_pair(counts) == pytest.approx(expected)


def test_rare_words_go_before_distances_and_light_rows_after():
    text = [["a", "rare", "b", "c"], ["a"], ["b"], ["c"]]
    assert by_pair(av.window_counts(text, min_count=2, min_weight=1)) == {("a", "b"): 1, ("b", "c"): 1}


def test_sums_neither_overflow_a_key_nor_stall():
    left, right = np.array([93_389] * 3, np.int32), np.array([93_388, 93_388, 2**31 - 1], np.int32)
    rows = sum_rows(Rows(left, right, np.full(3, 2**62), np.array([2.0**27, 1, 5])), 93_390)
    assert rows.weight.tolist() == [2**27 + 1, 5]


def test_any_column_is_an_attribute_and_an_empty_cell_still_counts(news_corpus):
    words = news_corpus.sentences()
    counts = av.window_counts(words, attributes=["pos", "newsroom"], min_count=1)
    tags = {"pos/VBD": 1, "pos/NN": 1}
    assert sorted(rows_of(counts, "discussed", "trade"), key=lambda row: len(row[0])) == [
        (tags | {"Newsroom/bbc": 1}, 1),
        (tags | {"Newsroom/bbc": 0.5, "Newsroom/dw": 0.5}, 1),
    ]
    assert rows_of(counts, "president", "discussed") == [(tags, 1)]
    assert by_pair(counts) == pytest.approx(by_pair(av.window_counts(words, min_count=1)))
    vectors = av.Attr2Vec(dim=16, epochs=2).fit(counts)
    assert set(vectors.most_similar("trade", kind="Newsroom")["label"]) == {"bbc", "dw", "cnn"}


def test_the_papers_first_figure(news_corpus):
    """Both words of a name share its entity and here their tag, and each such variable is set to 1."""
    counts = av.window_counts(news_corpus.sentences(), ["pos", "entity", "year"], min_count=1)
    assert rows_of(counts, "barack", "obama") == [({"pos/NNP": 1, "entity/person/Barack_Obama": 1, "year/2016": 1}, 2)]


def test_an_unknown_attribute_lists_the_known_ones(news_corpus):
    with pytest.raises(ValueError, match="'outlet'.*pos.*Newsroom"):
        av.window_counts(news_corpus.sentences(), attributes=["outlet"])
    with pytest.raises(ValueError, match="no attributes"):
        av.window_counts([["a", "b"]], attributes=["pos"])


def test_the_papers_second_figure():
    words = ["Galileo", "discovered", "Ganymede", "with", "his", "telescope"]
    tokens = pa.table(
        {"text": words, "dep": ["nsubj", "ROOT", "dobj", "prep", "poss", "pobj"], "head": [1, 0, -1, -2, 1, -2]}
    )
    labels = Numbering()
    found = {(words[m], words[h], list(labels.keys)[label]) for m, h, label in zip(*arcs(tokens, labels), strict=True)}
    assert found == {
        ("Galileo", "discovered", "nsubj"),
        ("Ganymede", "discovered", "dobj"),
        ("telescope", "discovered", "prep_with"),
        ("his", "telescope", "poss"),
    }


def test_each_arc_gives_a_row_and_its_inverse_with_attributes(news_corpus):
    counts = av.dependency_counts(news_corpus, ["pos", "Newsroom"], min_count=1)
    row = [({"pos/VBD": 1, "pos/NNP": 1, "Newsroom/cnn": 1}, 1)]
    assert rows_of(counts, "ganymede", "context/discovered/dobj-1") == row
    assert rows_of(counts, "discovered", "context/ganymede/dobj") == row
    assert sum(count for _, count in rows_of(counts, "obama", "context/barack/nn")) == 2
    assert av.Attr2Vec(dim=16, epochs=1).fit(counts).most_similar("obama", kind="context")["kind"].eq("context").all()


def test_a_word_with_more_pairs_than_are_listed_at_once():
    """The last word of three meets the others a million times, under a thousand contexts or under one."""
    words, size = np.tile(np.arange(3, dtype=np.int32), 100_000), 300
    offsets, decay = np.arange(0, len(words) + 1, size), 1 / np.arange(1, 10)
    for contexts in (1, 1000):
        text = tally.Text(words, offsets, np.zeros(1, np.int32), (np.arange(1000) % contexts).astype(np.int32))
        rows = tally.count_windows(text, 1, 2, np.array([100_000]), decay, tally.empty_rows(3001))
        one = naive.window_counts([words[:size].astype(str).tolist()], 9)
        assert len(set(zip(rows.right, rows.context, strict=True))) == len(rows.right) == 3 * contexts
        assert rows.weight == pytest.approx([1000 / contexts * one[str(right), "2"] for right in rows.right])
