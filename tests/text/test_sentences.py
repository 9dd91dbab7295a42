import json
import shutil

import pytest

import annovec as av
from annovec.text.parse import MAX_PIECE, pieces


def test_raw_and_annotated_text_differ_in_the_mentions_alone(news_corpus):
    assert news_corpus.sentences()[0] == ["barack", "obama", "met", "angela", "merkel", "berlin", "march"]
    annotated = ["person/Barack_Obama", "met", "person/Angela_Merkel", "location/Berlin", "date/2016-03-03"]
    assert news_corpus.sentences(entities=True)[0] == annotated


def test_stop_word_classes_go_by_tag(news_corpus):
    assert news_corpus.sentences()[-1] == ["galileo", "discovered", "ganymede", "telescope"]
    assert news_corpus.sentences(stop_words=True)[-1] == [
        "galileo",
        "discovered",
        "ganymede",
        "with",
        "his",
        "telescope",
        ".",
    ]


@pytest.mark.parametrize("unit", ["A cat sat. ", "word ", "x", "One.\r\n\r\n  "])
def test_five_million_characters_are_cut_without_losing_any(unit):
    text = unit * (5_000_000 // len(unit))
    found = list(pieces(text))
    assert all(len(piece) <= MAX_PIECE and text.startswith(piece, offset) for offset, piece in found)
    assert "".join("".join(piece.split()) for _, piece in found) == "".join(text.split())


def test_a_corpus_from_a_later_release_or_a_damaged_one_says_so(news_corpus, tmp_path):
    folder = shutil.copytree(news_corpus.folder, tmp_path / "copy")
    next((folder / "tokens").iterdir()).write_bytes(b"half")
    with pytest.raises(ValueError, match="damaged"):
        av.Corpus.open(folder).sentences()
    (folder / "corpus.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ValueError, match="Upgrade"):
        av.Corpus.open(folder)
