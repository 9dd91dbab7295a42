import pandas as pd
import pytest

from annovec import InputError
from annovec.evaluate.set_files import read_categories, read_pairs, read_questions

PAIRS = [["null", "NA", 1.5], ["1984", "book", 2.0]]


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "set.csv").write_text(text, encoding="utf-8")
        return tmp_path / "set.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "null\tNA\t1.5\n1984\tbook\t2\n",
        "# A comment\nnull  NA 1,5\n1984 book 2",
        "\ufeffMy pairs\r\n\r\nWord 1;Word 2;Score\r\nnull;NA;1,5\r\n1984;book;2\r\n",
        "Human\tWord1\tWord2\tword1_id\n1.5\tnull\tNA\tT_1\n2\t1984\tbook\tT_2\n",
        "1.5,null,NA\n2,1984,book\n",
    ],
)
def test_layouts_of_pairs_agree(file, text):
    assert read_pairs(file(text)).values.tolist() == PAIRS


@pytest.mark.parametrize("columns", [None, ["word1", "word2", "score"], ["p", "q", "r"]])
def test_pairs_from_a_frame(columns):
    assert read_pairs(pd.DataFrame(PAIRS, columns=columns)).values.tolist() == PAIRS


@pytest.mark.parametrize("line", ["b c 3", "b\tc", "b\tc\thigh", "b\tc\tnan", "b\t\t1", "b\tc\t1\t2"])
def test_a_malformed_line_is_no_unknown_word(file, line):
    with pytest.raises(InputError, match="set.csv, line 3"):
        read_pairs(file(f"a\tb\t1\nNew York\tc\t2\n{line}\n"))


@pytest.mark.parametrize(
    "text",
    [
        ": family\nman king woman queen\n",
        "man,king,woman,queen,family\n",
        "set1_word1\tset1_word2\tset2_word1\tset2_word2\ttype\nman\tking\twoman\tqueen\tfamily\n",
    ],
)
def test_layouts_of_questions_agree(file, text):
    expected = {"a": "man", "b": "king", "x": "woman", "y": "queen", "section": "family"}
    assert read_questions(file(text)).to_dict("records") == [expected]


def test_a_short_question_is_named(file):
    with pytest.raises(InputError, match="line 3: expected four words"):
        read_questions(file(": family\nman king woman queen\nboy prince girl\n"))


def test_categories_need_a_header_and_keep_ids(file):
    members = read_categories(file("category\tlabel\tunique_key\twiki_id\nCity\tNew York\tL_1\tQ60\ncity\tnan\t\t\n"))
    assert members.to_dict("list") == {"label": ["New York", "nan"], "category": ["City", "City"], "id": ["Q60", ""]}
    with pytest.raises(InputError, match="needs a header"):
        read_categories(file("city,Paris\ncity,Rome\n"))
