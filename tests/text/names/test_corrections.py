import pytest

import annovec as av
from annovec.explore.sheet import correction_sheet
from annovec.text import link_corpus, shards

TEXTS = ["Jane Miller met Peter Smith in Paris. Miller left.", "Mr. Paris sued Boeing."]
JANE, PETER, PARIS, MAN, BOEING = (
    "person/Jane_Miller person/Peter_Smith location/Paris person/Paris organization/Boeing".split()  # noqa: SIM905
)


@pytest.fixture
def corrected(tmp_path, monkeypatch):
    assert list(av.annotate(TEXTS, tmp_path / "c").mentions()["key"]) == [JANE, PETER, PARIS, JANE, MAN, BOEING]
    for module, name in ((shards, "parse_shard"), (link_corpus, "draft_shard")):
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("the text was read again"))

    def run(*rows, header="name,action,value"):
        (tmp_path / "fixes.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return av.annotate(TEXTS, tmp_path / "c", corrections=tmp_path / "fixes.csv")

    return run


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Boeing,drop,", "location/Paris,DROP"], [JANE, PETER, JANE, MAN]),
        (["miller,merge,Peter Smith"], [PETER, PETER, PARIS, PETER, MAN, BOEING]),
        (["Miller,split,"], [JANE, PETER, PARIS, "person/Miller", MAN, BOEING]),
        (["Jane Miller,split,"], [JANE, PETER, PARIS, "person/Miller", MAN, BOEING]),
        (["Miller,split,", "Miller,merge,Smith"], [JANE, PETER, PARIS, PETER, MAN, BOEING]),
        (["Boeing,kind,Ship", "person/Paris,kind,GPE"], [JANE, PETER, PARIS, JANE, PARIS, "ship/Boeing"]),
        (["Smith,merge,Boeing", "Miller,merge,person/Peter_Smith"], [BOEING, BOEING, PARIS, BOEING, MAN, BOEING]),
        (["Boeing,,", "Smith,merge,Peter Smith"], [JANE, PETER, PARIS, JANE, MAN, BOEING]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_actions_apply_in_order_and_parse_nothing(corrected, rows, expected):
    corpus = corrected(*rows)
    assert list(corpus.mentions()["key"]) == expected
    assert dict(corpus.entities()[["key", "count"]].values) == {key: expected.count(key) for key in expected}


def test_what_is_corrected_is_looked_up_so(corrected):
    corpus = corrected("Miller,split,", "Jane Miller,label,Dr. Müller", "Boeing,drop,")
    vocabulary = corpus.sentences(entities=True).vocabulary
    vectors = av.Embeddings(vocabulary, [[1.0]] * len(vocabulary))
    assert [vectors.key(name) for name in ("Dr. Müller", "Miller", "Boeing")] == [JANE, "person/Miller", "boeing"]
    assert corpus.mentions()["label"][0] == "Dr. Müller"


def test_a_row_that_matches_nothing_is_reported_every_time(corrected):
    for _ in range(2):
        with pytest.warns(UserWarning, match="line 2: 'Airbus' matches no entity.*line 4: 'Nobody'.*line 5"):
            corpus = corrected("Airbus,drop,", "Boeing,drop,", "Smith,merge,Nobody", "Jones,split,")
        assert len(corpus.provenance["unmatched"]) == 3 and BOEING not in set(corpus.entities()["key"])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Boeing,delete,", "the action is 'delete'"),
        ("Boeing,,Airbus", "the action is ''"),
        ("Boeing,merge,", "merge needs"),
        (",drop,", "drop needs a name"),
        ("Jane Miller,split,Miller", "split takes no value"),
        ("Boeing,kind,persn", "Did you mean person"),
        ("Paris,drop,", "could be location/Paris or person/Paris"),
    ],
)
def test_a_bad_row_is_named_and_the_corpus_stays(corrected, tmp_path, row, message):
    with pytest.raises(av.InputError, match=f"fixes.csv, line 2: .*{message}"):
        corrected(row)
    assert len(av.Corpus.open(tmp_path / "c").entities()) == 5


def test_the_sheet_lists_spellings_and_keeps_earlier_corrections(corrected):
    sheet = correction_sheet(corrected("Boeing,drop,"))
    assert sheet[:2].values.tolist() == [
        ["Boeing", "drop", "", "", "", "", ""],
        [JANE, "", "", "Jane Miller", "person", 2, "Jane Miller (1); Miller (1)"],
    ]
    header, *rows = sheet.to_csv(index=False, sep=";").splitlines()
    assert correction_sheet(corrected(*rows, header=header.upper())).equals(sheet)
