import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import annovec as av
from annovec.study.topics import CLASSIFIERS, classify, input_table, topic_task

CUES = {"grain": "wheat", "oil": "crude", "metal": "copper"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rng = np.random.default_rng(0)
    labels = [list(rng.choice(list(CUES), rng.integers(1, 3), replace=False)) for _ in range(700)]
    texts = [f"The {' and '.join(map(CUES.get, own))} rose. Item {at} ends here." for at, own in enumerate(labels)]
    documents = pd.DataFrame({"id": range(700), "text": texts})
    return av.annotate(documents, tmp_path_factory.mktemp("topics"), pipeline="blank:en", workers=1), labels


@pytest.fixture(scope="module")
def task(data):
    return pickle.loads(pickle.dumps(topic_task(*data, np.arange(700) >= 600, max_tokens=7)))


def test_a_task_has_each_document_s_first_tokens_and_topics(data, task):
    at = next(at for at, own in enumerate(data[1]) if own == ["oil", "grain"])
    words = [task.words[word] for word in task.articles.take(np.array([at])).tokens[0]]
    assert words == ["the", "crude", "and", "wheat", "rose", ".", "item"]
    assert dict(zip(task.topics, task.labels[at], strict=True)) == {"grain": True, "metal": False, "oil": True}
    assert "here" not in task.words and all(tag.startswith("pos/") for tag in task.tags)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_classifier_learns_and_chooses_nothing_on_test_articles(task, classifier):
    settings = {"use_tags": True, "classifier": classifier, "dim": 24, "epochs": 8}
    scores = classify(task, None, None, **settings)
    assert len(scores) == 100 and scores["f1"].mean() > 0.9
    flipped = classify(replace(task, labels=task.labels ^ task.is_test[:, None]), None, None, **settings)
    assert json.loads(json.dumps(scores.attrs)) == flipped.attrs
    assert flipped["f1"].mean() < 0.2


def test_known_words_keep_their_geometry_and_unknown_ones_get_the_same_scale():
    rng = np.random.default_rng(0)
    vectors = av.Embeddings(["a", "b", "c"], rng.normal(5, 0.01, (3, 400)))
    table = input_table(["c", "new", "a"], vectors, 7, rng)
    assert np.corrcoef(table[0] - table[2], vectors["c"] - vectors["a"])[0, 1] > 0.999
    assert table.std(axis=1) == pytest.approx([1, 1, 1], abs=0.15)


def test_bad_input(data, task):
    with pytest.raises(av.InputError, match="each of 700"):
        topic_task(*data, np.array([True]))
    with pytest.raises(av.InputError, match="list of topics"):
        topic_task(data[0], ["oil"] * 700, task.is_test)
    with pytest.raises(av.InputError, match="cnn_static"):
        classify(task, None, None, use_tags=False, classifier="svm")
    with pytest.raises(av.InputError, match="none of the task's keys"):
        classify(task, av.Embeddings(["zebra"], [[1.0]]), None, use_tags=False, classifier="cnn_static")
