import os

import pandas as pd
import pytest

import annovec as av
from annovec.cli import main
from annovec.pipeline import Step
from annovec.pipeline.space import survey
from annovec.text import shards


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOVEC_DATA", str(tmp_path))
    return tmp_path


def sizes(*corpora):
    return {part.name: part.size for part in survey(corpora)}


def test_clearing_old_files_leaves_the_corpus_whole(tmp_path, monkeypatch):
    folder, texts = tmp_path / "corpus", ["Barack Obama spoke in Paris.", "Angela Merkel answered."]
    av.annotate(texts[:1], folder)
    mentions = av.annotate(texts, folder).mentions()
    (notes := folder / "tokens" / "notes.txt").touch(), os.utime(notes, (0, 0))
    (unfinished := folder / "tokens" / f"{'a' * 24}.parquet").touch(), os.utime(unfinished, (2**32, 2**32))
    before, old = sum(path.stat().st_size for path in folder.rglob("*/*")), sizes(folder)["old"]
    assert main(["cache", "--corpus", str(folder), "--clear", "old"]) == 0
    assert before - sum(path.stat().st_size for path in folder.rglob("*/*")) == old > 0 == sizes(folder)["old"]
    assert len(list(folder.glob("documents/*"))) == 1 and notes.exists() and unfinished.exists()
    pd.testing.assert_frame_equal(av.Corpus.open(folder).mentions(), mentions)
    monkeypatch.setattr(shards, "parse", None)
    pd.testing.assert_frame_equal(av.annotate(texts, folder).mentions(), mentions)


def test_only_the_parts_that_are_named_go_and_nothing_of_the_user_s(data, capsys):
    assert len(Step(bytes, 2_000_000).value) == 2_000_000
    corpus = av.annotate(["Hello."], data / "work" / "corpora" / "mine-news-1")
    own = [data / "work" / "thesis.txt", data / "downloads" / "film.mp4"]
    for path in own:
        path.parent.mkdir(exist_ok=True), path.write_text("mine")
    assert main(["cache"]) == 0 and "2.0 MB" in capsys.readouterr().out
    assert main(["cache", "--clear", "work", "everything"]) == 2 and sizes()["work"] > 2_000_000
    assert main(["cache", "--clear", "work", "downloads"]) == 0
    assert sizes()["work"] == 0 and len(av.Corpus.open(corpus.folder)) == 1
    assert main(["cache", "--clear", "corpora"]) == 0
    assert not corpus.folder.exists() and all(path.exists() for path in own)
