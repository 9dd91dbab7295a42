"""`annotate` as a whole: what it stores, what it does again, and what it refuses."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from annovec.runtime.errors import InputError
from annovec.text import drafts, link_corpus, shards
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus, content_key
from annovec.text.corpus import shards as shards_in
from annovec.vectors.embeddings import Embeddings

TEXTS = [
    "President Obama spoke in Chicago on Tuesday.",
    "  Mr. Obama met Angela\nMerkel.\n\n\nMerkel   thanked him.",
    "it rained",
    "Barack Obama's plan failed in 2014.",
]
DOCUMENTS = pd.DataFrame({"id": list("abcd"), "text": TEXTS, "date": "2016-11-09"})


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 5)


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_: pytest.fail(f"{name} ran again"))


def test_spellings_of_one_name_are_one_entity(tmp_path, small_shards):
    corpus = annotate(DOCUMENTS, tmp_path, workers=1)
    first = corpus.entities().iloc[0]
    assert (first["key"], first["label"], first["count"]) == ("person/Barack_Obama", "Barack Obama", 3)
    assert list(first["aliases"]) == ["Barack Obama", "Obama"]
    assert corpus.sentences(entities=True)[0] == [
        "president", "person/Barack_Obama", "spoke", "location/Chicago", "date/2016-11-08",
    ]  # fmt: skip
    vocabulary = corpus.sentences(entities=True).vocabulary
    vectors = Embeddings(vocabulary, [[1.0]] * len(vocabulary))
    assert vectors.key("Obama") == vectors.key("Barack Obama") == "person/Barack_Obama"


def test_offsets_and_token_rows_point_at_the_mention(tmp_path, small_shards):
    corpus = annotate(DOCUMENTS, tmp_path, workers=1)
    texts = dict(zip("abcd", TEXTS, strict=True))
    mentions = corpus.mentions()
    assert [texts[row.document][row.start : row.end] for row in mentions.itertuples()] == list(mentions["text"])
    assert list(mentions["key"]).count("person/Angela_Merkel") == 2
    assert len({shard.read("mentions").schema for shard in shards_in(corpus)}) == 1
    for shard in shards_in(corpus):
        words = shard.read("tokens")["text"].to_pylist()
        for row in shard.read("mentions").to_pylist():
            assert "".join(words[row["first"] : row["stop"]]).replace("\n", "") == "".join(row["text"].split())


def test_a_second_call_links_nothing_and_a_new_table_parses_nothing(tmp_path, monkeypatch):
    table = tmp_path / "aliases.csv"
    plain = annotate(DOCUMENTS, tmp_path / "corpus", workers=1)
    forbid(monkeypatch, shards, "parse_shard")
    for id_ in ("first", "second"):
        table.write_text(f"alias,id,kind\nBarack Obama,{id_},person\n")
        linked = annotate(DOCUMENTS, tmp_path / "corpus", table, workers=1)
        assert linked.entities().iloc[0][["key", "count"]].tolist() == [f"person/{id_}", 3]
    assert plain.entities()["key"][0] == "person/Barack_Obama"
    assert plain.provenance["aliases"] is None and linked.provenance["aliases"]
    forbid(monkeypatch, link_corpus, "merge")
    assert content_key(annotate(DOCUMENTS, tmp_path / "corpus", workers=1)) == content_key(plain)


def test_only_new_and_edited_documents_are_parsed_and_linked(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 300)
    texts = [f"Jane Miller counted {number} boats in Paris. She left." for number in range(60)]
    annotate(texts, tmp_path / "grown", workers=1)
    parse, draft, parsed, drafted = shards.parse, drafts.find_dates, [], []
    monkeypatch.setattr(shards, "parse", lambda new, *rest: parsed.extend(new) or parse(new, *rest))
    monkeypatch.setattr(drafts, "find_dates", lambda passage: drafted.append(passage.text) or draft(passage))
    changed = [TEXTS[0], *texts[:20], *texts[22:40], TEXTS[1], *texts[41:]]
    grown = annotate(changed, tmp_path / "grown", workers=1)
    assert parsed == drafted == TEXTS[:2]
    whole = annotate(changed, tmp_path / "whole", workers=1)
    assert content_key(grown) == content_key(whole)
    for ours, theirs in zip(shards_in(grown), shards_in(whole), strict=True):
        assert ours.read("tokens").equals(theirs.read("tokens"))


def test_a_damaged_table_is_not_copied_from(tmp_path):
    (shard,) = shards_in(annotate(TEXTS[:2], tmp_path, workers=1))
    content = bytearray((path := tmp_path / shard.record["tokens"]).read_bytes())
    content[20:60] = bytes(40)
    path.write_bytes(content)
    assert annotate(TEXTS, tmp_path, workers=1).entities()["count"][0] == 3


def test_a_changed_date_is_not_answered_from_the_cache(tmp_path):
    annotate(DOCUMENTS, tmp_path, workers=1)
    later = annotate(DOCUMENTS.assign(date="2017-01-04"), tmp_path, workers=1)
    assert "date/2017-01-03" in set(later.mentions()["key"])


def test_an_interrupted_run_resumes_and_spares_the_earlier_corpus(tmp_path, small_shards, monkeypatch):
    earlier = annotate(DOCUMENTS[:1], tmp_path / "broken", workers=1)
    draft, calls = link_corpus.draft_shard, []

    def failing(*job):
        calls.append(job)
        if len(calls) == 2:
            raise OSError("No space left on device")
        draft(*job)

    monkeypatch.setattr(link_corpus, "draft_shard", failing)
    with pytest.raises(OSError, match="No space"):
        annotate(DOCUMENTS, tmp_path / "broken", workers=1)
    assert content_key(Corpus.open(tmp_path / "broken")) == content_key(earlier)
    resumed = annotate(DOCUMENTS, tmp_path / "broken", workers=1)
    assert len(calls) == 4
    assert content_key(resumed) == content_key(annotate(DOCUMENTS, tmp_path / "whole", workers=1))


def test_workers_and_hash_seeds_change_nothing(tmp_path, small_shards):
    expected = content_key(annotate(TEXTS, tmp_path, workers=1))
    for done in [*tmp_path.glob("links/*"), *tmp_path.glob("drafts/*")]:
        done.unlink()
    script = (
        "import annovec; from annovec.text import link_corpus, shards\n"
        "shards.SHARD_CHARACTERS, link_corpus.FEW_SHARDS = 5, 0\n"
        f"annovec.annotate({TEXTS!r}, {str(tmp_path)!r}, workers=2)"
    )
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": "7"}, check=True)
    assert any(tmp_path.glob("drafts/*"))
    assert content_key(Corpus.open(tmp_path)) == expected


def test_given_spans_skip_the_linker(tmp_path):
    spans = [
        {"start": 0, "end": 10, "kind": "person", "id": "my id", "label": "Ada King"},
        {"start": 4, "end": 12, "kind": "person", "id": "overlapping"},
        {"start": 20, "end": 24, "kind": "location", "id": "L1"},
    ]
    documents = pd.DataFrame({"text": ["Ada Lovelace went to Bath in 1840 with Obama.", "Obama"], "spans": [spans, []]})
    mentions = annotate(documents, tmp_path, workers=1).mentions()
    assert mentions[["text", "key"]].values.tolist() == [["Ada Lovelace", "person/my_id"], ["Bath", "location/L1"]]
    assert mentions["label"][0] == "Ada King"


def test_a_given_span_stays_though_it_looks_like_markup(tmp_path):
    spans = [[4, 7, "PER", "tag"], [11, 14, "PER", "note"], [21, 30, "PER"]]
    documents = pd.DataFrame({"text": ["See <p> and[3] or <b>Ada\xad King</b>"], "spans": [spans]})
    mentions = annotate(documents, tmp_path, workers=1).mentions()
    assert list(mentions["key"]) == ["person/tag", "person/note", "person/Ada_King"]


def test_another_language_gets_only_dates_in_digits(tmp_path):
    table = tmp_path / "aliases.csv"
    table.write_text("alias,id,kind\nKöln,K,location\n", encoding="utf-8")
    documents = pd.DataFrame({"text": ["Im April war sie in Köln, am 24.12.2015 auch."], "date": "2016-11-09"})
    corpus = annotate(documents, tmp_path / "corpus", table, pipeline="blank:de", workers=1)
    assert list(corpus.mentions()["key"]) == ["location/K", "date/2015-12-24"]


def test_a_corpus_may_have_no_entities(tmp_path):
    corpus = annotate(["it rained"], tmp_path, workers=1)
    assert corpus.mentions().empty and corpus.entities().empty
    assert list(corpus.sentences(entities=True)) == [["rained"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"aliases": "wikidta"}, "wikidta does not exist"),
        ({"aliases": {"US": "Q30"}}, "path of a file"),
        ({"pipeline": "xx_none"}, "spacy download xx_none"),
        ({"workers": 0}, "at least 1"),
        ({"corrections": "nowhere.csv"}, "nowhere.csv does not exist"),
        ({"kinds": ["PRODUKT"]}, "Nothing has the kind 'PRODUKT'.*product"),
        ({"skip_repeats": "no"}, "skip_repeats"),
    ],
)
def test_bad_arguments_fail_before_any_work(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        annotate(TEXTS, tmp_path / "corpus", **arguments)
    assert not (tmp_path / "corpus").exists()


def test_a_document_beyond_spacys_limit_keeps_its_identity_and_offsets(tmp_path):
    text = "A cat sat. " * 100_000 + "It left on 2016-11-08."
    corpus = annotate([text], tmp_path / "corpus", pipeline="blank:en", workers=1)
    (mention,) = corpus.mentions().itertuples()
    assert (len(corpus), len(corpus.sentences())) == (1, 100_001)
    assert text[mention.start : mention.end] == "2016-11-08"


@pytest.mark.parametrize("part", ["corpus.json", "documents", "tokens", "mentions", "entities", "drafts", "links"])
def test_a_cut_file_is_named_by_open_and_made_again_by_annotate(part, tmp_path):
    mentions = annotate(["Barack Obama spoke in Paris."], tmp_path).mentions()
    path = next((tmp_path / part).glob("*"), tmp_path / part)
    path.write_bytes(path.read_bytes()[:-9])
    if part not in ("drafts", "links"):  # Only annotate reads those.
        with pytest.raises(InputError, match=f"{path.name} is .*damaged. Run annotate again"):
            Corpus.open(tmp_path)
    annotate(["Barack Obama spoke in Paris."], tmp_path)
    assert Corpus.open(tmp_path).mentions().equals(mentions)
