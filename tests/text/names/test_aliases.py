import pandas as pd
import pytest

from annovec.runtime.errors import InputError
from annovec.text.names.aliases import Aliases, read_aliases

ROWS = pd.DataFrame(
    {
        "alias": ["Paris", "Paris", "NA"],
        "id": ["1", "2", "null"],
        "label": ["Paris", "Paris, Texas", None],
        "kind": ["LOC", "location", None],
        "prior": [0.75, 0.125, None],
    }
)


def written(tmp_path, text):
    (tmp_path / "aliases.csv").write_text(text, encoding="utf-8")
    return tmp_path / "aliases.csv"


def test_every_format_gives_the_same_table(tmp_path):
    ROWS.to_csv(tmp_path / "a.tsv", sep="\t", index=False)
    ROWS[::-1].to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    ROWS.to_parquet(tmp_path / "a.parquet")
    ROWS.rename(columns=str.upper).to_excel(tmp_path / "a.xlsx", index=False)
    first, *others = (read_aliases(path) for path in tmp_path.iterdir())
    assert len(others) == 3 and all(first.equals(other) for other in others)
    assert Aliases(first).candidates("PARIS") == {"1": 0.75, "2": 0.125}
    assert Aliases(first).candidates("NA") == {"null": 1.0}


def test_counts_become_shares_and_a_label_is_an_alias(tmp_path):
    aliases = Aliases(read_aliases(written(tmp_path, "alias,id,label,prior\nBush,a,Kate Bush,30\nBush,b,,10\n")))
    assert aliases.candidates("Bush") == {"a": 0.75, "b": 0.25}
    assert aliases.candidates("Kate Bush") == {"a": 1.0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id\nParis,1\n", "needs alias and id"),
        ("alias,id\n", "no rows"),
        ("alias,id\nParis,1\nRome,\n", "line 3: the id"),
        ("alias,id,kind\nParis,1,locaton\n", "line 2: the kind is 'locaton'. Did you mean location"),
        ("alias,id,kind\nParis,1,term\n", "line 2: the kind is 'term'"),
        ("alias,id,kind\nParis,1,person\nLutetia,1,location\n", "line 3.*one kind"),
        ("alias,id,prior\nParis,1,high\n", "line 2: the prior"),
        ("alias,id,prior\nParis,1,-1\n", "line 2: the prior"),
        ("alias;id;prior\nParis;1;1,200\n", "line 2: the prior"),
        ("alias,id\nNYC,New York\nNY,New_York\n", "line 3.*same key"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, text, message):
    with pytest.raises(InputError, match=f"aliases.csv.*{message}"):
        read_aliases(written(tmp_path, text))


def priors(path, separator, cells):
    rows = [["alias", "id", "prior"], *([f"n{at}", f"Q{at}", f'"{cell}"'] for at, cell in enumerate(cells))]
    path.write_text("\n".join(map(separator.join, rows)))
    return read_aliases(path)["prior"].to_pylist()


@pytest.mark.parametrize(
    ("separator", "cells", "numbers"),
    [
        (";", ["1.200", "0,8", "1,0", "80%", "12,5 %", ""], [1200, 0.8, 1, 0.8, 0.125, 1]),
        (";", ["1.200", "0.8"], [1.2, 0.8]),
        (";", ["1.200", "1.200.000", "1 200"], [1200, 1_200_000, 1200]),
        (",", ["1,200", "1.200", "1e-3"], [1200, 1.2, 0.001]),
        (",", ["1,200", "7"], [1200, 7]),
        ("\t", ["0,8", "0.5", ".5"], [0.8, 0.5, 0.5]),
        ("\t", ["1.000", "1.000"], [1, 1]),
    ],
)
def test_a_prior_is_the_number_meant(separator, cells, numbers, tmp_path):
    assert priors(tmp_path / "a.csv", separator, cells) == numbers


@pytest.mark.parametrize("cell", ["1.200", "1,200", "1,2,3", "-1", "%", "inf", "1e999"])
def test_a_prior_in_doubt_is_named(cell, tmp_path):
    with pytest.raises(ValueError, match="line 3: the prior is"):
        priors(tmp_path / "a.csv", ";", ["7", cell])


def test_an_accent_may_be_stored_apart_from_its_letter(tmp_path):
    (tmp_path / "a.csv").write_text("alias,id,kind\nFlore,1,café\nDôme,2,cafe\u0301\n", encoding="utf-8")
    assert read_aliases(tmp_path / "a.csv")["kind"].to_pylist() == ["café", "café"]
