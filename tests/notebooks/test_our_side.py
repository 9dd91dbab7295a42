import numpy as np
import pandas as pd
import pytest
from reports import TINY, edited, run, table

import annovec as av
from annovec.pipeline import Study
from annovec.text.sentences import as_sentences


@pytest.fixture(scope="module")
def report(tiny_report, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tmp_path_factory.mktemp("no-programs")))
        return run(tmp_path_factory.mktemp("report"), "our-side", "index", "-pseeds=[0]")


def test_a_peer_that_is_not_installed_is_named_and_left_out(report):
    races = table(report, "side_peers")
    assert races["model"].unique().tolist() == ["rW2V", "DW_log"]
    assert (races.query("score == 'Table 1 mean'")["difference"].abs() > 0).all()
    assert "verse-neigh is not on the PATH" in (report / "our-side.html").read_text()


def test_our_own_set_up_gives_the_front_pages_tests(report):
    ours = table(report, "side_tests").query("setup == 'our set-up'")
    front = table(report, "claim_tests").query("id > 'E' and id != 'E11'")
    assert ours["test"].tolist() == front["test"].tolist()
    assert ours["difference"].tolist() == pytest.approx(front["difference"].tolist(), nan_ok=True)


def test_a_set_up_changes_the_models_that_it_names_and_no_others(report):
    scores = (
        table(report, "side_scores").query("measure == 'Table 1 mean'").pivot(index="model", columns="setup")["own"]
    )
    changed = {setup: set(scores.index[column != scores["our set-up"]]) for setup, column in scores.items()}
    assert changed.pop("our set-up") == set()
    assert changed.pop("released code") == set(scores.index) - {"VRS"}
    assert changed.pop("weighted VERSE") == {"VRS"}
    assert list(changed.values()) == [{"DW_id", "DW_log", "VRS"}] * 4


def test_a_contradicted_claim_is_followed_through_every_set_up(report, tmp_path):
    page = edited("our-side", tmp_path, {"claim.verdict == verdicts.CONTRADICTED]": 'claim.name == "E4"]'})
    found = Study({"profile": TINY, "seeds": [0]}).take(str(page), "effects").set_index("test")
    expected = table(report, "side_tests").query("id == 'E4' and setup == 'flat edges'")
    assert found["flat edges"].to_dict() == pytest.approx(expected.set_index("test")["difference"].to_dict(), abs=1e-4)


def test_a_claim_holds_as_printed_only_where_all_its_tests_by_the_reversed_formula_do(report):
    hold_as_printed = Study({"profile": TINY, "seeds": [0]}).take("our-side", "hold_as_printed")
    rows = [
        ("released code", "E8", "VRS > aW2V (by b-a+x)", "contradicted"),
        ("released code", "E8", "VRS > aW2V (by a-b+x)", "holds"),
        ("released code", "E8", "VRS > aGLV (by a-b+x)", "holds"),
        ("flat edges", "E8", "VRS > aW2V (by a-b+x)", "holds"),
        ("flat edges", "E8", "VRS > aGLV (by a-b+x)", "too little data to tell"),
        ("flat edges", "E1", "rW2V > rGLV", "holds"),
    ]
    tests = pd.DataFrame(rows, columns=["setup", "id", "test", "verdict"])
    assert hold_as_printed(tests) == {"E8": ["released code"]}
    assert hold_as_printed(tests.query("setup == 'flat edges'")) == {}


def test_a_peers_vectors_get_back_their_keys_and_counts():
    with_keys_of = Study({"profile": TINY}).take("our-side", "with_keys_of")
    text = as_sentences([["new york", "is", "big"], ["new york", "is", "new york"]])
    vectors = with_keys_of(text, av.Embeddings(["big", "new_york"], np.eye(2)))
    assert (list(vectors.keys), vectors.vocabulary.counts.tolist()) == (["big", "new york"], [1, 3])
    assert vectors["new york"].tolist() == [0, 1]
