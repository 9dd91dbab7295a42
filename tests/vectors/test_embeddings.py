import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from annovec import Embeddings, InputError, evaluate
from annovec.vectors import store
from annovec.vectors.vocabulary import Vocabulary


@pytest.fixture
def vectors():
    keys = ["paris", "person/Q76", "location/Q90", "person/Q1", "null"]
    kinds = ["term", "person", "location", "person", "term"]
    labels = ["paris", "Barack Obama", "Paris", "Paris", "null"]
    vocabulary = Vocabulary(keys, kinds, labels, np.array([1, 9, 5, 2, 1]), {"person/Q76": ["Obama"]})
    matrix = [[1, 0], [3, 4], [0, 2], [-1, 0], [0, 0]]
    return Embeddings(vocabulary, matrix, history=[2.0, 1.0], provenance={"model": "GloVe"})


def test_look_up_prefers_the_exact_spelling_then_the_commoner_entity(vectors):
    assert {vectors.key(name) for name in ("person/Q76", "Barack Obama", "barack_obama", "Obama", "Q76")} == {
        "person/Q76"
    }
    assert (vectors.key("paris"), vectors.key("Paris"), vectors.find("Paris", "person")) == ("paris", "location/Q90", 3)
    assert "Rome" not in vectors
    with pytest.raises(KeyError, match="Nearest labels: Barack Obama"):
        vectors["Barak Obama"]


def test_neighbours_are_ranked_by_cosine_and_leave_out_the_query(vectors):
    near = vectors.most_similar("Obama")
    assert list(near["key"]) == ["location/Q90", "paris", "person/Q1"]
    assert list(near["similarity"]) == pytest.approx([0.8, 0.6, -0.6])
    assert vectors.similarity("Obama", "Paris") == pytest.approx(0.8)
    assert list(vectors.most_similar("Obama", kind="person")["key"]) == ["person/Q1"]
    assert list(vectors.most_similar(np.array([5, 0]), k=1)["key"]) == ["paris"]
    with pytest.raises(InputError, match="location, person, term"):
        vectors.most_similar("Obama", kind="people")


def test_analogy():
    matrix = [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [1, 1, 0]]
    vectors = Embeddings(["man", "king", "woman", "queen", "child"], matrix)
    assert list(vectors.analogy("man", "king", "woman")["key"]) == ["queen", "child"]


def test_vectors_cannot_change_under_their_norms():
    source = np.eye(2, dtype=np.float32)
    vectors = Embeddings(["a", "b"], source)
    source[0] = 5
    assert vectors["a"].tolist() == [1, 0]
    with pytest.raises(ValueError, match="read-only"):
        vectors["a"][0] = 2


@pytest.mark.parametrize(
    ("keys", "matrix", "message"),
    [("aa", [[1], [2]], "twice"), ("ab", [[1]], "row for each"), ("a", [[np.nan]], "NaN")],
)
def test_bad_vectors_are_refused(keys, matrix, message):
    with pytest.raises(InputError, match=message):
        Embeddings(list(keys), matrix)


def test_names_stay_text_in_a_notebook():
    page = Embeddings(["<script>", "$x$"], np.eye(2))._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "mathjax_ignore" in page


def test_a_frame_goes_both_ways(vectors):
    frame = vectors.to_frame()
    for given in (frame, frame.reset_index()):
        pd.testing.assert_frame_equal(Embeddings.from_frame(given).to_frame(), frame)
    with pytest.raises(InputError, match="needs its keys"):
        Embeddings.from_frame(frame.reset_index(drop=True))


def test_a_saved_file_keeps_everything(vectors, tmp_path):
    vectors.save(tmp_path / "v")
    loaded = Embeddings.load(tmp_path / "v")
    pd.testing.assert_frame_equal(loaded.to_frame(), vectors.to_frame())
    assert (loaded.history, loaded.provenance, loaded.key("Obama")) == ([2, 1], {"model": "GloVe"}, "person/Q76")


def test_a_damaged_or_newer_file_is_refused(vectors, tmp_path, monkeypatch):
    vectors.save(tmp_path / "v")
    saved = (tmp_path / "v").read_bytes()
    for damaged in (saved[:-20], saved.replace(np.float32([3, 4]).tobytes(), np.float32([3, 5]).tobytes())):
        (tmp_path / "v").write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            Embeddings.load(tmp_path / "v")
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT", 2)
        vectors.save(tmp_path / "v")
    with pytest.raises(InputError, match="Upgrade"):
        Embeddings.load(tmp_path / "v")


def test_kind_takes_a_list():
    vectors = Embeddings(["cat", "dog", "person/Ann", "location/Rome"], [[1, 0], [1, 0.1], [1, 0.5], [0, 1]])
    assert vectors.most_similar("cat", kind=["location", "person"])["key"].tolist() == ["person/Ann", "location/Rome"]
    with pytest.raises(InputError, match="No key has the kind 'people'"):
        vectors.most_similar("cat", kind=["person", "people"])


def test_a_miss_seeks_its_suggestions_only_when_they_are_read(monkeypatch):
    words = ["".join(letters) for letters in np.random.default_rng(0).choice(list("abelmkr"), size=(5000, 7))]
    keys = [*set(words), "person/Angela_Merkel"]
    vectors = Embeddings(keys, np.ones((len(keys), 2)))
    with monkeypatch.context() as patch, pytest.raises(KeyError) as caught:
        patch.delattr("difflib.get_close_matches")
        vectors["Anglea Merkle"]
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert "No vector for 'Anglea Merkle'. Nearest labels: Angela Merkel" in str(error)


def test_a_zero_vector_never_ranks():
    vectors = Embeddings(["a", "b", "x", "far", "zero"], [[1, 0], [1, 0.1], [1, 0], [-1, 0], [0, 0]])
    assert list(vectors.most_similar("a")["key"]) == ["x", "b", "far"]
    assert list(vectors.analogy("a", "b", "x")["key"]) == ["far"]
    assert vectors.most_similar("zero").empty
    questions = pd.DataFrame([["a", "b", "x", "far"], ["a", "b", "x", "zero"]], columns=list("abxy"))
    assert list(evaluate.analogy(vectors, questions).items["correct"]) == [1, 0]


@pytest.mark.parametrize("change", ["append('c')", "sort()", "pop()", "__setitem__(0, 'c')", "__iadd__(['c'])"])
def test_the_keys_are_a_list_that_cannot_be_changed(change):
    vectors = Embeddings(["b", "a"], np.eye(2))
    with pytest.raises(TypeError, match="cannot be changed"):
        eval(f"vectors.keys.{change}")
    for name in ("keys", "matrix"):
        with pytest.raises(AttributeError):
            setattr(vectors, name, [])
    assert vectors.keys == ["b", "a"] and vectors.keys + ["c"] == ["b", "a", "c"]
    assert {type(made(vectors.keys)) for made in (list.copy, copy.copy, copy.deepcopy)} == {list}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "person"], "kind='person'"),
        (["a", 1.5], "whole number"),
        (["a", 0], "whole number"),
        ([[np.nan, 1]], "NaN"),
        ([["a", "b"]], "vector of 2 numbers"),
        ([None], "vector of 2 numbers"),
    ],
)
def test_a_wrong_query_gets_a_message(arguments, message):
    with pytest.raises(InputError, match=message):
        Embeddings(["a", "b"], np.eye(2)).most_similar(*arguments)
