import json

import pandas as pd
import pyarrow as pa
import pytest

from annovec import InputError, read_documents
from annovec.text import documents as module


def test_columns_are_found_by_usual_names_and_reported(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text("Doc ID,Published,Body,Outlet\n007,2016-11-08, Hi. ,NA\n8,,,x\n9,, Hi. ,BBC\n")
    documents = read_documents(path)
    assert list(documents.columns) == ["id", "text", "date", "outlet"]
    assert documents.values.tolist() == [
        ["007", " Hi. ", pd.Timestamp("2016-11-08"), "NA"],
        ["9", " Hi. ", pd.NaT, "BBC"],
    ]
    assert "text from 'body'" in documents.attrs["report"][0]
    assert f"Skipped 1 row with no text, first at {path}, line 3." in documents.attrs["report"]


def test_output_suits_arrow_and_reads_again_unchanged():
    source = pd.DataFrame(
        {"text": ["x", "y"], "body": ["a", "b"], "content": [1, "c"], "tags": [["p", 2], None], "n": [1.5, None]}
    )
    documents = read_documents(source, text="body")
    first = pa.Table.from_pandas(documents).to_pylist()[0]
    assert first == dict(id="0", text="a", date=None, original_text="x", content="1", tags=["p", "2"], n=1.5)
    pd.testing.assert_frame_equal(read_documents(documents), documents)


def test_strings_keep_their_positions_as_ids():
    assert read_documents(iter(["a", " ", None, "null"]))[["id", "text"]].values.tolist() == [["0", "a"], ["3", "null"]]


def test_a_folder_gives_its_text_files(tmp_path):
    (tmp_path / "sport").mkdir()
    for name in ("a.TXT", "sport/b.md", "photo.png", "._a.txt"):
        (tmp_path / name).write_bytes("\ufeffOne\r\ntwo".encode())
    documents = read_documents(tmp_path)
    assert documents.drop(columns="date").values.tolist() == [
        ["a.TXT", "One\ntwo", ""],
        ["sport/b.md", "One\ntwo", "sport"],
    ]
    assert "photo.png" in documents.attrs["report"][-1]
    with pytest.raises(InputError, match="name a folder"):
        read_documents(tmp_path / "a.TXT")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"body": ["a"], "content": ["b"]}, "'body', 'content'.*text="),
        ({"headline": ["a"]}, "'headline'.*text="),
        ({"text": ["a"], "created": ["2016"], "published": ["2017"]}, "date="),
        ({"text": ["a", "b"], "id": [1, 1]}, "row 1.*row 0.*id=False"),
        ({"text": [["a", "b"]]}, "one string"),
        ({"text": [""]}, "no text"),
    ],
)
def test_doubt_names_the_argument(columns, message):
    with pytest.raises(InputError, match=message):
        read_documents(pd.DataFrame(columns))


def test_five_million_characters_fit_in_a_cell(tmp_path):
    text = "A cat, sat.\n" * 420_000
    (tmp_path / "long.csv").write_text(f'id,text\n1,"{text}"\n')
    assert read_documents(tmp_path / "long.csv")["text"].tolist() == [text]


def test_the_limit_counts_bytes(monkeypatch):
    monkeypatch.setattr(module, "MAX_CELL", 10)
    with pytest.raises(InputError, match="row 1: the document is over the limit"):
        read_documents(["e" * 6, "é" * 6])


def dates(*cells, **options):
    return [str(date) for date in read_documents(pd.DataFrame({"text": "a", "date": cells}), **options)["date"]]


@pytest.mark.parametrize(
    "cell",
    ["2016/11/8", "8 Nov 2016", "November 8, 2016", "08-Nov-16", "20161108", 42682, 1478563200, 1478563200000]
    + ["2016-11-08T00:00:00+09:00", pd.Timestamp("2016-11-08", tz="Asia/Tokyo"), "Tue Nov 08 00:00:00 +0000 2016"],
)
def test_spellings_of_a_date(cell):
    assert dates(cell, None) == dates(cell, None, dayfirst=True) == ["2016-11-08 00:00:00", "NaT"]


def test_one_clear_date_settles_the_order_of_a_column():
    assert dates("01.02.2024", "13.02.2024")[0] == dates("2/1/24", "2/13/24")[0] == "2024-02-01 00:00:00"
    assert dates("01/02/2024", dayfirst=True) == dates("02/01/2024", dayfirst=False) == ["2024-02-01 00:00:00"]


@pytest.mark.parametrize(
    ("cells", "dayfirst", "message"),
    [
        (["01/02/2024"], None, "dayfirst=True"),
        (["13/02/2024", "02/13/2024"], None, "mixes"),
        (["13/02/2024"], False, "no valid month"),
        (["2024-02-01", "soon"], None, "row 1.*date=False"),
        (["Nov 8"], None, "cannot be read"),
        (["2024/13/02"], None, "cannot be read"),
    ],
)
def test_dates_are_never_guessed(cells, dayfirst, message):
    with pytest.raises(InputError, match=message):
        dates(*cells, dayfirst=dayfirst)


@pytest.mark.parametrize("unit", [1, 10**3, 10**6, 10**9])
def test_the_unit_of_unix_times_holds_for_the_whole_column(unit):
    days = ["1970-03-01", "1970-01-01", "1969-07-20", "1971-01-01", "2016-11-08"]
    numbers = [int(pd.Timestamp(day).timestamp()) * unit for day in days]
    assert dates(*numbers) == dates(*map(str, numbers)) == [f"{day} 00:00:00" for day in days]


def test_a_lone_unix_time_is_not_put_in_the_future():
    assert dates(5_097_600_000) == ["1970-03-01 00:00:00"]


@pytest.mark.parametrize("other", [1478563200, 42682, 20161108])
def test_a_number_in_another_unit_than_its_column_is_named(other):
    with pytest.raises(InputError, match="row 1.* may mean 2016-11-08"):
        dates(1478563200000, other)


@pytest.mark.parametrize("cell", ["25/11/68", "25 Nov 68", "Nov 25, '68"])
def test_a_year_of_two_digits_is_in_the_past(cell):
    assert dates(cell) == ["1968-11-25 00:00:00"]


@pytest.mark.parametrize("kind", ["date32", "date64", "timestamp[s]", "string"])
def test_columns_that_arrow_holds_read_like_any_other(kind):
    plain = pd.DataFrame({"text": ["Obama", "b"], "date": ["2016-11-08", None], "tags": [["x", "y"], None]})
    plain["entities"] = [[{"start": 0, "end": 5, "label": "PER"}], []]
    table = pa.Table.from_pandas(plain)
    table = table.set_column(1, "date", table["date"].cast("timestamp[s]" if kind != "string" else kind).cast(kind))
    pd.testing.assert_frame_equal(read_documents(table.to_pandas(types_mapper=pd.ArrowDtype)), read_documents(plain))


def test_half_an_emoji_costs_no_row(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Hi \\ud83d", "by": ["\\ude00"]}\n{"text": "Hi \\ud83d\\ude00"}\n')
    documents = read_documents(tmp_path / "a.jsonl")
    assert list(documents["text"]) == ["Hi \ufffd", "Hi 😀"] and documents["by"][0] == ["\ufffd"]
    assert "line 1" in documents.attrs["report"][-1]
    assert list(read_documents(["Hi \ud83d"])["text"]) == ["Hi \ufffd"]


def test_a_nested_field_is_named_with_dots(tmp_path):
    fields = {"bodyText": "Hello", "desk": {"day": "2016-11-08", "name": "News"}}
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "fields": fields}) + '\n{"id": "b"}\n')
    documents = read_documents(tmp_path / "a.jsonl", text="fields.bodyText", date="fields.desk.day")
    assert documents.astype(str).to_dict("records") == [
        {"id": "a", "text": "Hello", "date": "2016-11-08", "fields.desk.name": "News"}
    ]
    with pytest.raises(InputError, match="'fields.bodytext'"):
        read_documents(tmp_path / "a.jsonl")
