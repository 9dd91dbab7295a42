import os

import pandas as pd
import pytest

from annovec.datasets.reuters import apte_split, aptemod


def article(number, split, topics, text, used="YES"):
    return (
        f'<REUTERS TOPICS="{used}" LEWISSPLIT="{split}" NEWID="{number}"><DATE> 2-MAR-1987 15:01:01.79</DATE>'
        f"<TOPICS>{''.join(f'<D>{topic}</D>' for topic in topics)}</TOPICS><PLACES><D>usa</D></PLACES>{text}</REUTERS>"
    )


def test_the_split_keeps_shared_topics_and_cleans_the_text():
    body = "<TEXT>&#2;<TITLE>ACME &lt;A></TITLE><BODY>Wheat\n  rose.\n Reuter\n&#3;</BODY></TEXT>"
    articles = [
        article(1, "TRAIN", ["wheat", "tin"], body),
        article(2, "TEST", ["wheat"], '<TEXT TYPE="BRIEF">***<TITLE>BRIEF</TITLE>Blah.</TEXT>'),
        article(3, "TEST", ["wheat"], '<TEXT TYPE="UNPROC">&#2;Raw text</TEXT>'),
        article(4, "TRAIN", ["tin"], body),
        article(5, "NOT-USED", ["wheat"], body),
        article(6, "TEST", ["tin"], body, used="NO"),
    ]
    table = apte_split("\n".join(articles))
    assert list(table["text"]) == ["ACME <A>\n\nWheat rose.", "BRIEF", "Raw text"]
    assert list(table["topics"]) == [["wheat"]] * 3
    assert list(table["split"]) == ["train", "test", "test"]
    assert set(table["date"]) == {pd.Timestamp("1987-03-02")}


@pytest.mark.skipif(not os.environ.get("ANNOVEC_MIRROR"), reason="needs the data, and ANNOVEC_MIRROR is unset")
def test_aptemod_has_the_published_sizes():
    table = aptemod()
    assert table["split"].value_counts().to_dict() == {"train": 7769, "test": 3019}
    assert table["topics"].explode().nunique() == 90
    assert (table["text"] != "").all()
