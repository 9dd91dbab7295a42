import json
import subprocess
import sys

import pandas as pd
import pytest

from annovec import InputError, read_documents

TEXT = "Obama saw two towns"
OBAMA = {"start": 0, "end": 5, "kind": "person", "id": "Q76", "label": "Obama"}


@pytest.mark.parametrize(
    "fields",
    [
        {"spans": [OBAMA]},
        {"ents": [{"start": 0, "end": 5, "label": "PERSON", "kb_id": "Q76"}]},
        {"label": [[0, 5, "PER", "Q76"], [10, 13, "CARDINAL"]]},
        {"entities": [{"id": 1, "start_offset": 0, "end_offset": 5, "label": "person", "qid": "Q76"}]},
    ],
)
def test_layouts_of_spans_agree_and_survive_parquet(tmp_path, fields):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": TEXT, **fields}) + '\n{"text": "Nothing"}\n')
    documents = read_documents(tmp_path / "a.jsonl")
    documents.to_parquet(tmp_path / "a.parquet")
    assert list(documents["spans"]) == list(read_documents(tmp_path / "a.parquet")["spans"]) == [[OBAMA], []]


def test_a_list_of_names_is_an_attribute():
    assert "spans" not in read_documents(pd.DataFrame({"text": [TEXT], "entities": [["Obama"]]}))


@pytest.mark.parametrize("fault", [{"end": 99}, {"start": 5}, {"start": -1}, {"text": "Obam"}, {"end": None}])
def test_a_misplaced_span_is_named(tmp_path, fault):
    (tmp_path / "a.jsonl").write_text("\n" + json.dumps({"text": TEXT, "spans": [OBAMA | fault]}))
    with pytest.raises(InputError, match="a.jsonl, line 2: the span"):
        read_documents(tmp_path / "a.jsonl")


def test_wiki_links_give_offsets_in_the_shown_text():
    marked = "[[Barack Obama|He]] left [[new_York#Parks|town]][[Category:X]] for [[Paris]]."
    documents = read_documents([marked], wiki_links=True)
    text = documents["text"][0]
    assert text == "He left town for Paris."
    assert [(text[span["start"] : span["end"]], span["id"], span["label"]) for span in documents["spans"][0]] == [
        ("He", "Barack_Obama", "Barack Obama"),
        ("town", "New_York", "new York"),
        ("Paris", "Paris", "Paris"),
    ]
    assert "wiki_links=True" in read_documents([marked]).attrs["report"][-1]


@pytest.mark.parametrize("user_data", [True, False])
def test_a_docbin_gives_its_links(tmp_path, user_data):
    from spacy.tokens import Doc, DocBin, Span
    from spacy.vocab import Vocab

    doc = Doc(
        Vocab(), TEXT.split(), [True, True, True, False], user_data={"id": "a", ("._.", "outlet", None, None): "BBC"}
    )
    doc.ents = [Span(doc, 0, 1, "PERSON", kb_id="Q76")]
    DocBin(docs=[doc], store_user_data=user_data).to_disk(tmp_path / "a.spacy")
    (row,) = read_documents(tmp_path / "a.spacy").to_dict("records")
    assert (row["text"], row["spans"]) == (TEXT, [OBAMA])
    assert (row["id"], row.get("outlet")) == (("a", "BBC") if user_data else ("0", None))


def test_reading_documents_does_not_import_spacy():
    script = "import sys, annovec; annovec.read_documents(['a']); assert 'spacy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("with_text", [False, True])
@pytest.mark.parametrize(
    ("text", "start", "unit"),
    [
        ("😀😀 Then Obama spoke.", 10, "emoji"),
        ("One.\nTwo.\nThen Obama spoke.", 17, "line break"),
        ("Café über Obama spoke.", 12, "bytes"),
        ("😀😀 Then Obama spoke.", 8, None),
    ],
)
def test_offsets_in_another_unit_are_converted_and_announced(text, start, unit, with_text):
    span = {"start": start, "end": start + 5, "label": "PERSON"} | ({"text": "Obama"} if with_text else {})
    documents = read_documents(pd.DataFrame({"text": [text, TEXT], "spans": [[span], [OBAMA]]}))
    assert [span["start"] for (span,) in documents["spans"]] == [text.index("Obama"), 0]
    assert [unit in note for note in documents.attrs["report"] if "offsets" in note] == [True] * bool(unit)
    assert list(read_documents(documents)["spans"]) == list(documents["spans"])


def test_a_span_that_names_part_of_a_word_is_not_moved_when_it_is_read_again():
    span = {"start": 3, "end": 9, "label": "ORG", "text": "bamas!"}
    documents = read_documents(read_documents(pd.DataFrame({"text": ["😀 Obamas!"], "spans": [[span]]})))
    assert documents["spans"][0][0]["label"] == "bamas!"


def test_a_label_has_no_line_break():
    documents = read_documents(pd.DataFrame({"text": ["Barack\r\nObama spoke"], "spans": [[[0, 13, "PER"]]]}))
    assert documents["spans"][0][0]["label"] == "Barack Obama"


def test_a_docbin_without_entities_says_so(tmp_path):
    from spacy.tokens import Doc, DocBin, Span
    from spacy.vocab import Vocab

    bare, marked = (Doc(Vocab(), TEXT.split()) for _ in range(2))
    marked.ents = [Span(marked, 0, 1, "PERSON")]
    DocBin(["ORTH"], docs=[marked]).to_disk(tmp_path / "none.spacy")
    DocBin(docs=[bare, marked]).to_disk(tmp_path / "some.spacy")
    with pytest.warns(UserWarning, match="nothing in doc.ents"):
        assert "spans" not in read_documents(tmp_path / "none.spacy")
    with pytest.warns(UserWarning, match="without entities, and so have no names: 1"):
        assert [len(spans) for spans in read_documents(tmp_path / "some.spacy")["spans"]] == [0, 1]
