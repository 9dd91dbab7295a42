import math

import naive
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import annovec as av
from annovec.datasets import benchmarks
from annovec.evaluate import analogies, categories, relatedness
from annovec.evaluate.word_pairs import rank_pairs
from annovec.vectors.vocabulary import Vocabulary


def at_cosines(**cosines):
    return av.Embeddings(["a", *cosines], [[1, 0], *([value, math.sqrt(1 - value**2)] for value in cosines.values())])


PAIRS = pd.DataFrame({"word1": "a", "word2": ["b", "c", "D", "unknown"], "score": [1, 2, 3, 4]})


def test_similarity_on_a_known_answer():
    result = av.evaluate.similarity(at_cosines(b=0.1, c=0.2, d=0.9), PAIRS)
    assert (result.pearson, result.spearman) == pytest.approx((0.8 / math.sqrt(2 * 0.38), 1))
    assert (result.found, result.total) == (3, 4)


def test_shared_items_and_no_coverage():
    vectors = at_cosines(b=0.1, c=0.2, d=0.9)
    assert av.evaluate.similarity(vectors, PAIRS, shared_with=[at_cosines(b=0.5, c=0.5)]).found == 2
    assert repr(av.evaluate.similarity(at_cosines(z=0.5), PAIRS)) == "<not scorable, 0 of 4 items known>"
    with pytest.raises(ValueError, match="Known: .*MEN"):
        av.evaluate.similarity(vectors, "man")


def test_the_named_sets_have_their_sizes():
    vectors = at_cosines(b=0.5)
    sizes = {"similarity353": 203, "relatedness353": 252, "men": 3000, "rg65": 65, "rareword": 2034, "mturk": 287}
    assert {name: av.evaluate.similarity(vectors, name).total for name in sizes} == sizes
    assert [av.evaluate.analogy(vectors, name).total for name in ("google", "msr")] == [19_544, 8000]
    ranking = av.evaluate.similar_against_related(vectors)
    assert ranking.total == 100 + 149
    for name in benchmarks.OUR_CATEGORIES:
        items = benchmarks.categories(name)
        assert items["category"].value_counts().nunique() == 1
        assert items["label"].is_unique


@pytest.mark.parametrize("as_printed", [False, True])
def test_analogies_match_the_naive_search(as_printed, monkeypatch):
    monkeypatch.setattr(analogies, "_BLOCK", 4)
    random = np.random.default_rng(0)
    vectors = av.Embeddings([f"location/{at}" if at % 3 else str(at) for at in range(14)], random.normal(size=(14, 4)))
    rows = random.integers(14, size=(400, 4))
    normal, typed = analogies.answer(vectors, rows, as_printed)
    for (a, b, x, y), found, found_typed in zip(rows, normal, typed, strict=True):
        a, b = (b, a) if as_printed else (a, b)
        assert found == (naive.analogy(vectors.matrix, a, b, x, range(14)) == y)
        assert found_typed == (
            naive.analogy(vectors.matrix, a, b, x, [r for r in range(14) if bool(r % 3) == bool(y % 3)]) == y
        )
    assert 0 < normal.sum() < typed.sum()


def test_the_sign_matters_and_a_word_means_its_commonest_reading():
    keys = ["location/Athens", "location/Greece", "location/Baghdad", "location/Iraq", "trap", "iraq"]
    matrix = [[1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1], [0, 1, 2, -1], [-1, -1, 0, 0]]
    vectors = av.Embeddings(Vocabulary.of(keys, np.array([9, 9, 9, 9, 9, 1])), matrix)
    assert av.evaluate.analogy(vectors, "google", locations=True).accuracy == 1
    assert av.evaluate.analogy(vectors, "google", as_printed=True).accuracy == 0


@pytest.mark.parametrize(("counts", "word", "row"), [([1, 9], "paris", 1), ([9, 1], "paris", 0), ([9, 1], "Paris", 1)])
def test_every_task_reads_a_word_by_the_same_rule(counts, word, row):
    vectors = av.Embeddings(
        Vocabulary.of(["paris", "location/Paris", "a"], np.array([*counts, 5])), np.eye(3)[[0, 1, 1]]
    )
    pair = pd.DataFrame({"word1": [word], "word2": "a", "score": 1})
    assert av.evaluate.similarity(vectors, pair).items["cosine"].tolist() == [row]
    assert analogies.question_rows(vectors, pd.DataFrame([[word] * 4], columns=list("abxy"))).tolist() == [[row] * 4]
    assert categories.item_vectors(vectors, pd.DataFrame({"label": [word]})).argmax() == row


def test_purity_on_the_textbook_example():
    """Figure 16.4 of Manning, Raghavan and Schütze's Introduction to Information Retrieval."""
    clusters, classes = (
        np.repeat([0, 1, 2], [6, 6, 5]),
        np.array([0] * 5 + [1] + [0] + [1] * 4 + [2] + [0] * 2 + [2] * 3),
    )
    assert categories.in_majority(clusters, classes).mean() == pytest.approx(12 / 17)


@pytest.mark.parametrize("algorithm", categories.ALGORITHMS)
def test_raw_models_average_the_words_of_a_name(algorithm):
    vectors = av.Embeddings(["new", "york", "boston", "paris", "rome"], [[1, 1], [1, -1], [1, 0.1], [0, 1], [0.1, 1]])
    items = pd.DataFrame({"label": ["New York", "Boston", "Paris", "Rome", "New Delhi"], "category": list("uueea")})
    result = av.evaluate.categorization(vectors, items, algorithm=algorithm)
    assert (result.purity, result.found, result.total) == (1, 4, 5)
    assert result.chance == pytest.approx(2 / 3, abs=0.06)
    assert av.evaluate.neighbours(vectors, "New York", 1)["key"].tolist() == ["boston"]


def test_an_entity_is_found_by_id_before_label_and_never_as_a_term():
    vectors = av.Embeddings(["location/Q90", "location/Paris", "rome"], np.eye(3))
    items = pd.DataFrame({"label": ["Paris", "Paris", "Rome"], "id": ["Q90", "Q1", "Q220"], "kind": "location"})
    np.testing.assert_array_equal(categories.item_vectors(vectors, items), [[1, 0, 0], [0, 1, 0], [np.nan] * 3])


def test_tsne_keeps_clusters_apart_and_marks_unknown_names():
    matrix = np.repeat(np.eye(5)[:2], 10, axis=0) + np.random.default_rng(0).normal(size=(20, 5)) * 0.05
    points = av.evaluate.tsne(av.Embeddings(map(str, range(20)), matrix), [*map(str, range(20)), "unknown"])
    places = points[["x", "y"]].to_numpy()
    distances = np.linalg.norm(places[:20, None] - places[:20], axis=2) + 1e9 * np.eye(20)
    assert (distances.argmin(axis=1) // 10 == np.arange(20) // 10).all()
    assert np.isnan(places[20]).all()


def test_the_area_is_scikit_learns_average_precision():
    random = np.random.default_rng(0)
    items = pd.DataFrame({"cosine": random.random(50), "similar": random.random(50) < 0.4})
    assert rank_pairs(items).area == pytest.approx(average_precision_score(items["similar"], items["cosine"]))


def test_kore_averages_over_seeds_with_enough_candidates():
    table = pd.DataFrame({"seed": list("aaabbb"), "rank": [1, 2, 3] * 2})
    assert relatedness.mean_spearman(table, np.array([0.9, 0.1, 0.5, 0.9, np.nan, 0.1]), least=3) == pytest.approx(
        (0.5, 3)
    )
