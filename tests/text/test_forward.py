import ctypes
import os

import numpy as np
import pytest
import spacy
from thinc.api import NumpyOps

from annovec.datasets.news import CORPORA
from annovec.kernels import blas
from annovec.text import forward, tag_rules
from annovec.text.parse import parse

MODEL = "en_core_web_sm"
TEXTS = [
    "There is no deal, Angela Merkel said in Berlin on Monday.  That's   what she has done\tsince 2005.\n\nThere",
    "is",
    "He had been there, but if those who were not can't come, so be it. Something was 'ere \n and it ain't gone.",
    "",
    "Ünïcode 😀 北京 — $4.5bn of Acme Corp.'s shares rose 3% to £12 after the U.N. met in New York.",
]


def both(texts, pipeline=MODEL):
    return [parse(texts, str(pipeline), "test", plain=plain).to_pydict() for plain in (False, True)]


def test_tags_arcs_and_entities_are_plain_spacys():
    fast, plain = both(TEXTS)
    assert fast == plain
    assert {"SPACE", "AUX", "SCONJ", "PRON"} <= set(plain["pos"])


@pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="needs the news, and ANNOVEC_MIRROR is unset")
def test_on_news_too():
    fast, plain = both(CORPORA["news-articles"]()["text"][:60].tolist())
    assert len(plain["text"]) > 20_000
    assert fast == plain


def encodings(nlp, texts):
    return np.concatenate(nlp.get_pipe("tok2vec").predict([nlp.make_doc(text) for text in texts]))


def test_the_encoder_gives_spacys_numbers_whatever_it_has_read_before(monkeypatch):
    nlp = spacy.load(MODEL)
    expected = encodings(nlp, TEXTS)
    monkeypatch.setattr(forward, "REMEMBERED", 400)
    assert forward.speed_up(nlp) == ["tok2vec", "ner"]
    first = encodings(nlp, TEXTS)
    np.testing.assert_allclose(first, expected, atol=1e-4)
    for words in (1, 7, 300, 500):
        encodings(nlp, [" ".join(f"w{at}" for at in range(500))])  # It forgets everything.
        encodings(nlp, [" ".join(f"x{at}" for at in range(words)) + " deal Berlin"])
        assert encodings(nlp, TEXTS).tobytes() == first.tobytes()


@pytest.mark.parametrize(
    ("part", "change", "recognised"),
    [
        ("encode", {"depth": 1, "maxout_pieces": 2}, True),
        ("encode", {"depth": 2, "maxout_pieces": 4}, True),
        ("encode", {"window_size": 2}, False),
        ("embed", {"include_static_vectors": True}, False),
    ],
)
def test_an_encoder_of_another_design_keeps_its_numbers(part, change, recognised):
    design = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "spacy.MultiHashEmbed.v2", "width": 20, "attrs": ["NORM"], "rows": [50],
                  "include_static_vectors": False},
        "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": 20, "depth": 2, "window_size": 1,
                   "maxout_pieces": 3},
    }  # fmt: skip
    design[part] |= change
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("deal", np.ones(4, np.float32))
    nlp.add_pipe("tok2vec", config={"model": design})
    nlp.initialize()
    expected = encodings(nlp, TEXTS[:3])
    assert bool(forward.speed_up(nlp)) == recognised
    np.testing.assert_allclose(encodings(nlp, TEXTS[:3]), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("pattern", "attrs", "index", "taken"),
    [
        ([{"LOWER": "there"}, {"LOWER": {"NOT_IN": ["was"]}}], {"POS": "X", "TAG": "UH"}, -1, True),
        ([{"LOWER": "there"}, {"LOWER": "is"}], {"pos": "INTJ"}, 0, True),
        ([{"LOWER": {"REGEX": "^th"}}], {"POS": "X"}, 0, False),
        ([{"LOWER": "no", "OP": "?"}, {"LOWER": "deal"}], {"POS": "X"}, 0, False),
        ([{"LOWER": "berlin"}], {"NORM": "table"}, 0, False),
    ],
)
def test_a_pipelines_own_rules_hold(pattern, attrs, index, taken, tmp_path):
    nlp = spacy.load(MODEL, exclude=["lemmatizer"])
    nlp.get_pipe("attribute_ruler").add([pattern], attrs, index)
    nlp.to_disk(tmp_path)
    fast, plain = both(TEXTS, tmp_path)
    assert fast == plain
    assert bool(tag_rules.take_over(nlp)) == taken


def test_the_ruler_stays_where_a_later_component_reads_it():
    nlp = spacy.load(MODEL, exclude=["lemmatizer"])
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": [{"POS": "AUX"}]}])
    assert not tag_rules.take_over(nlp)
    assert "attribute_ruler" in nlp.pipe_names


@pytest.mark.parametrize("flips", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_our_blas_multiplies_as_numpy_does(flips):
    a, b, c = (np.random.default_rng(0).random(shape, np.float32) for shape in [(3, 21), (21, 5), (3, 5)])
    expected = 2 * a @ b + 3 * c
    stored = [(matrix.T if flip else matrix).copy() for matrix, flip in zip((a, b), flips, strict=True)]
    left, right, out = ((m.ctypes.data_as(ctypes.POINTER(ctypes.c_float)), m.shape[1]) for m in (*stored, c))
    blas.sgemm.ctypes(*flips, 3, 5, 21, 2, *left, *right, 3, *out)
    np.testing.assert_allclose(c, expected, rtol=1e-5)


def test_our_blas_adds_rows_as_thincs_does():
    table, rows = np.random.default_rng(0).random((9, 21), np.float32), np.array([[1, 4], [8, 8]], np.uint32)
    assert (forward.TransitionOps().gather_add(table, rows) == NumpyOps().gather_add(table, rows)).all()
