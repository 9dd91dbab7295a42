import pandas as pd
import pytest

import annovec as av

STORIES = [f"Jane Miller sold {number} boats in Paris, and the harbour was very quiet that day." for number in range(9)]


def words(corpus):
    return {word for sentence in corpus.sentences(entities=True) for word in sentence}


@pytest.mark.parametrize(
    "layout",
    [
        "By Tom Baker\n{}\nShare on Facebook",
        "BY TOM BAKER\r\n\r\n{}\r\n\r\n  Share  on Facebook!",
        "<p>By Tom Baker</p><p>{}</p><div><b>Share</b> on Facebook</div>",
        "By Tom Baker. {} Share on Facebook",
    ],
)
def test_recurring_lines_are_found_and_left_out_only_if_asked(tmp_path, layout):
    texts = [layout.format(story) for story in STORIES]
    found = av.find_repeats(texts)
    assert found[["repeat", "documents", "first"]].values.tolist() == [["line", 9, "0"]] * 2
    assert "organization/Facebook" in words(av.annotate(texts, tmp_path, workers=1))
    skipped = av.annotate(texts, tmp_path, workers=1, skip_repeats=True)
    assert set(skipped.entities()["label"]) == {"Jane Miller", "Paris"} and "share" not in words(skipped)
    assert list(skipped.documents()["text"]) == texts
    assert all(texts[int(row.document)][row.start : row.end] == row.text for row in skipped.mentions().itertuples())


def test_the_first_of_an_articles_copies_stays(tmp_path):
    story = "Peter Smith left Berlin on a long and slow train.\nHe did not say why he had chosen to go so soon."
    texts = [story, STORIES[0], *[story] * 5, f"Update\n{story.upper()}", STORIES[1]]
    texts += [f"Day {number}\n{story}" for number in range(6)]
    documents = pd.DataFrame({"text": texts, "desk": "news"})
    (row,) = av.find_repeats(documents).to_dict("records")
    assert (row["repeat"], row["first"], row["documents"], row["copies"]) == (
        "article",
        "0",
        13,
        [str(at) for at in range(2, 15) if at != 8],
    )
    corpus = av.annotate(documents, tmp_path, workers=1, skip_repeats=True)
    assert len(corpus) == 15 and set(corpus.mentions()["document"]) == {"0", "1", "8"}
    assert len(av.window_counts(corpus.sentences(), ["desk"], min_count=1).to_frame())


def test_a_shard_may_hold_nothing_but_copies(tmp_path, monkeypatch):
    monkeypatch.setattr("annovec.text.shards.SHARD_CHARACTERS", 5)
    corpus = av.annotate([STORIES[0]] * 3, tmp_path, workers=1, skip_repeats=True)
    assert len(corpus.sentences(entities=True)) == 1 and len(corpus.tags()) == 1
    assert av.entity_graph(corpus, min_count=1).edges and len(av.dependency_counts(corpus, min_count=1).to_frame())


def test_a_line_in_few_documents_is_no_repeat():
    texts = [f"{story}\nThey declined to comment." if at < 3 else story for at, story in enumerate(STORIES)]
    assert av.find_repeats(texts).empty
