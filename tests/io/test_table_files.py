import gzip

import pandas as pd
import pytest

from annovec.io import streams
from annovec.io.table_files import place, read_table
from annovec.runtime.errors import InputError

ROWS = [["null", 'Zürich, "yes"; no\nmore'], ["nan", "NA"], ["007", "n/a"]]
FRAME = pd.DataFrame(ROWS, columns=["id", "text"])
CSV = FRAME.to_csv(index=False)


def read(tmp_path, content, name="t.csv", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / name, known=["id", "text"], **options)


SAVED = {
    "plain.csv": CSV,
    "windows.CSV": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t"),
    "title.csv": "My export\n\n" + CSV + ",\n\n",
    "groups.csv": "Key,Values\n" + CSV,
    "capitals.csv": CSV.replace("id,text", "ID , Text"),
    "header-again.csv": CSV + "id,text\n",
    "packed.csv.GZ": gzip.compress(CSV.encode()),
    "lines.jsonl": "\ufeff" + FRAME.to_json(orient="records", lines=True) + "\n",
    "lines.jsonl.gz": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "table.parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_strings(tmp_path, name):
    assert read(tmp_path, SAVED[name], name).to_dict("list") == FRAME.to_dict("list")


def test_a_workbook_gives_the_sheet_with_the_table(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Hello"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert read_table(path, known=["text"]).values.tolist() == ROWS
    assert read_table(path, sheet="Notes").values.tolist() == [["Hello"]]
    with pytest.raises(InputError, match="'Notes', 'Data'.*sheet="):
        read_table(path)


def test_rows_know_their_lines(tmp_path):
    assert place("t.csv", read(tmp_path, "Title\n" + CSV), 1) == "t.csv, line 5"


@pytest.mark.parametrize("texts", [['"Hi," he said', "b"], ['"Open', 'shut"']])
def test_quotes_in_unquoted_tsv_are_text(tmp_path, texts):
    assert list(read(tmp_path, "id\ttext\n1\t{}\n2\t{}\n".format(*texts), "t.tsv")["text"]) == texts


def test_a_single_column_keeps_its_commas(tmp_path):
    assert list(read(tmp_path, "text\nOne, two\nThree, four\n")["text"]) == ["One, two", "Three, four"]


def test_spaces_after_separators_are_dropped(tmp_path):
    assert read(tmp_path, 'id, text\n1, "a, b"\n').values.tolist() == [["1", "a, b"]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    with pytest.raises(InputError, match="encoding="):
        read(tmp_path, CSV.encode(encoding))
    assert read(tmp_path, CSV.encode(encoding), encoding=encoding).values.tolist() == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "id,text\n1,a\n2,b,c\n", "line 3: 3 cells"),
        ("t.csv", 'id,text\n1,"a\n2,b\n', "line 2: .*quote"),
        ("t.csv", "text,Text\na,b\n", "two columns"),
        ("t.csv", "\n", "empty"),
        ("t.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("t.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-12], "cannot be read"),
        ("t.parquet", CSV, "not a Parquet"),
        ("t.xlsx", CSV, "not an xlsx"),
        ("t.xls", CSV, "Save the table as"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


def test_reading_stops_at_a_line_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_CELL", 50)
    with pytest.raises(InputError, match="line 2 is over the limit"):
        read(tmp_path, "text\n" + "a" * 60)
