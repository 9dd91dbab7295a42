"""Every call takes a path in the same way, and an error names only remedies that its call offers."""

import numpy as np
import pandas as pd
import pytest

import annovec as av

VECTORS = av.Embeddings(["a", "b", "c"], [[1, 0], [1, 1], [0, 1]])
SPANS = pd.DataFrame({"text": ["Obama spoke."], "spans": [[[0, 5, "PER"]]]})
READERS = {
    "documents": av.read_documents,
    "load": av.Embeddings.load,
    "word2vec": av.Embeddings.from_word2vec,
    "pairs": lambda path: av.evaluate.similarity(VECTORS, path),
    "questions": lambda path: av.evaluate.analogy(VECTORS, path),
    "categories": lambda path: av.evaluate.categorization(VECTORS, path),
    "aliases": lambda path: av.annotate(["Hi."], "corpus", path),
    "corrections": lambda path: av.annotate(["Hi."], "corpus", corrections=path),
    "legacy": av.legacy.read_annotated_text,
    "corpus": av.Corpus.open,
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("home", "here"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    return tmp_path / "home"


def test_a_tilde_is_the_home_folder_wherever_a_file_is_written_and_read(home):
    for write, read in [("save", "load"), ("to_word2vec", "from_word2vec"), ("to_glove", "from_glove")]:
        getattr(VECTORS, write)(f"~/{write}")
        assert np.array_equal(getattr(av.Embeddings, read)(f"~/{write}").matrix, VECTORS.matrix)
    VECTORS.to_projector("~/projector")
    (home / "pairs.csv").write_text("a,b,5\na,c,1\nb,c,4\n")
    assert av.evaluate.similarity(VECTORS, "~/pairs.csv").found == 3
    pytest.importorskip("spacy").blank("en").to_disk(home / "pipeline")
    av.annotate(SPANS, "~/corpus", pipeline="~/pipeline")
    assert len(av.Corpus.open("~/corpus")) == 1
    assert (home / "projector" / "vectors.tsv").exists() and not any((home.parent / "here").iterdir())


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(("given", "meant"), [("x.csv", "here/x.csv"), ("~/x.csv", "home/x.csv"), ("~$x", "here/~$x")])
def test_a_missing_file_s_message_says_where_it_was_looked_for(reader, given, meant, tmp_path):
    with pytest.raises(av.InputError) as error:
        READERS[reader](given)
    assert str(tmp_path / meant) in str(error.value)


@pytest.mark.parametrize("reader", ["pairs", "questions", "categories", "aliases", "corrections"])
def test_a_call_without_options_names_none(reader, home):
    (home / "old.csv").write_bytes("name,action\nKöln,drop\n".encode("cp1252"))
    with pd.ExcelWriter(home / "two.xlsx") as book:
        for sheet in "AB":
            pd.DataFrame({"k": [1]}).to_excel(book, sheet_name=sheet)
    for file, remedy in (("old.csv", "Save it as UTF-8"), ("two.xlsx", "Save the one that you mean alone")):
        with pytest.raises(av.InputError, match=remedy) as error:
            READERS[reader](home / file)
        assert "=" not in str(error.value)


@pytest.mark.parametrize("call", [lambda path: av.annotate(path, "corpus"), av.find_repeats])
def test_a_call_that_reads_documents_says_whose_options_they_are(call, home):
    (home / "old.csv").write_bytes("text\nKöln\n".encode("cp1252"))
    with pytest.raises(av.InputError, match='encoding="cp1252".* option of read_documents'):
        call(home / "old.csv")
    assert list(av.read_documents(home / "old.csv", encoding="cp1252")["text"]) == ["Köln"]
