"""Our own parsers on seeded random input. Each gives a sound result or an InputError, and never another exception."""

import contextlib
import json
import random

import numpy as np
import pandas as pd
import pytest

import annovec as av
from annovec.text.cleaning import clean

pytestmark = [pytest.mark.parametrize("seed", range(3)), pytest.mark.filterwarnings("ignore::UserWarning")]
TRIES = 150
DATES = "2016-11-08T23:30:00-05:00|08/11/2016|8.11.16|Tue Nov 08 00:00:00 +0000 2016|42682.5|1478563200000|20161108"
PIECES = [*" \n\r\t-+.,:/eE0919²٣é語😀\x00\ud83d\u200b", "nan", "inf", "9" * 30, "Nov", "pm", "1e999"]
MARKUP = ["<p>", "</p>", "<sup>", "<!--", "&amp;", "&#0;", "&#xD83D;", "[1]", "**", "](http://", ")", "—", "\xad", "ﬁ"]


def mutated(draw, text, pieces):
    for _ in range(draw.randrange(4)):
        at = draw.randrange(len(text) + 1)
        text = text[:at] + draw.choice([text[:0], *pieces]) + text[at + draw.choice([0, 1, 1, 9]) :]
    return text


def outcomes(seed, attempt):
    """Both a result and a refusal must occur, or the input tests nothing."""
    draw, read = random.Random(seed), 0
    for _ in range(TRIES):
        with contextlib.suppress(av.InputError):
            attempt(draw)
            read += 1
    assert 0 < read < TRIES


def test_dates(seed):
    def attempt(draw):
        cells = [mutated(draw, draw.choice(DATES.split("|")), PIECES) for _ in range(draw.randint(1, 2))]
        table = pd.DataFrame({"text": "a", "date": pd.Series(cells, dtype=object)})
        dates = av.read_documents(table, dayfirst=draw.choice([None, True, False]))["date"]
        assert len(dates) == len(cells) and dates.dtype.kind == "M"

    outcomes(seed, attempt)


def test_spans(seed):
    def attempt(draw):
        odd = [None, -1, 2.5, np.nan, 10**30, "3", "²", "", True, [], [1, 2], np.arange(2), {}, "\ud83d", "a\r\nb"]
        span = {"start": draw.randrange(5), "end": draw.randrange(5, 12), "kind": "PER", "id": "Q1"}
        span |= {draw.choice([*span, "text", "label", "own_kind"]): draw.choice(odd) for _ in range(draw.randrange(2))}
        forms = [[span], [list(span.values())], span, draw.choice(odd), [draw.choice(odd)]]
        cell = draw.choice([*forms, mutated(draw, json.dumps([span], default=str), [*PIECES, *'[]{}"'])])
        table = pd.DataFrame(
            [[mutated(draw, "😀 Barack Obama", PIECES), cell]], columns=["text", "spans"], dtype=object
        )
        for text, spans in av.read_documents(table)[["text", "spans"]].to_numpy():
            assert all(0 <= one["start"] < one["end"] <= len(text) and "\n" not in one["label"] for one in spans)
            json.dumps(spans, ensure_ascii=False).encode()

    outcomes(seed, attempt)


@pytest.mark.parametrize("form", ["text", "glove", "binary", "text.gz", "text.xz", "own"])
def test_vector_files(seed, form, tmp_path):
    vectors, path = av.Embeddings(["a", "Köln", "語"], np.arange(6).reshape(3, 2) / 7), tmp_path / form
    writers = {"glove": vectors.to_glove, "own": vectors.save}
    writers.get(form, lambda path: vectors.to_word2vec(path, form == "binary"))(path)
    whole = path.read_bytes()

    def attempt(draw):
        path.write_bytes(mutated(draw, whole, [b"\xff", *(one.encode(errors="surrogatepass") for one in PIECES)]))
        read = av.Embeddings.load(path) if form == "own" else av.Embeddings.from_word2vec(path, form == "binary")
        assert np.isfinite(read.matrix).all() and len(set(read.keys)) == len(read.matrix)

    outcomes(seed, attempt)


def test_the_text_cleaner(seed):
    draw, pieces = (
        random.Random(seed),
        [*(one for one in PIECES if one != "\ud83d"), *MARKUP, "Obama", "word ", "e\u0301"],
    )
    for _ in range(4 * TRIES):
        text = "".join(draw.choices(pieces, k=draw.randrange(25)))
        cleaned = clean(text)
        cleaned.text.encode()
        assert len(cleaned.text) == len(cleaned.starts) == len(cleaned.ends)
        assert (np.diff(cleaned.starts) >= 0).all() and ((cleaned.starts >= 0) & (cleaned.ends <= len(text))).all()
