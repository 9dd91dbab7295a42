"""Text as it is found gives the names and words of the clean text, with offsets into the text as it was given."""

import random
import unicodedata

import pytest

from annovec.text.annotate import annotate
from annovec.text.cleaning import clean
from annovec.text.headlines import recased

SAME = {
    "Angela Merkel said the government would act.": [
        "Angela Mer\xadkel said the gov\xadernment would act.",
        "Angela Mer\xad\nkel said the gov\u2060ernment would act.",
        "\ufeffAngela\xa0Merkel\u200e said the gov&shy;ernment would act.",
        "𝐀𝐧𝐠𝐞𝐥𝐚 𝐌𝐞𝐫𝐤𝐞𝐥 said the ｇｏｖｅｒｎｍｅｎｔ would act.",
    ],
    "Barack Obama praised the budget.": [
        "Barack Obama\u200b praised the \u200bbudget.",
        "Barack\u200bObama praised the budget.",
    ],
    "François Hollande left Paris.": ["Franc\u0327ois Hollande left Paris.", "Fran&ccedil;ois Hollande left Paris."],
    "The official met Melanie Griffith.": ["The oﬃcial met Melanie Griﬃth."],
    "Procter & Gamble fell after Barack Obama's speech.": [
        "Procter &amp; Gamble fell after Barack Obama&#39;s speech.",
        "Procter & Gamble fell after Barack Obama\x92s speech.",
        "Procter &amp;amp; Gamble fell after Barack&nbsp;Obama&#x27;s speech.",
    ],
    "The mayor welcomed Angela Merkel.": [
        "<p>The mayor welcomed <b>Angela Merkel</b>.</p>",
        '<DIV class="a b">The mayor welcomed <a href=\'/x?a=1&b=2\'>Angela</a> Merkel.<br><img src=x.png alt="Bob">',
        "<style>p {a: b}</style><!-- Obama --><story>The mayor welcomed Angela Merkel.</story><script>a<b</script>",
        "&lt;p&gt;The mayor welcomed &lt;em&gt;Angela Merkel&lt;/em&gt;.&lt;/p&gt;",
        "## The _mayor_ welcomed **Angela Merkel**.",
        "The [b]mayor[/b] welcomed [Angela Merkel](https://example.org/Angela_(name)).",
    ],
    "They cheered Barack Obama and shook hands. They flew to Chicago.": [
        "They cheered Barack Obama[3] and shook hands.6 They flew to Chicago.[4]",
        "They cheered Barack Obama(3) and shook hands. They flew to Chicago.",
        "They cheered Barack Obama³ and shook hands.¹² They flew to Chicago.†",
        "They cheered Barack Obama[a][2, 3] and shook hands.[citation needed] They flew to Chicago.<sup>4</sup>",
    ],
    "A friend of Angela Merkel - a chemist - arrived.": [
        "A friend of Angela Merkel- a chemist -arrived.",
        "A friend of Angela Merkel— a chemist —arrived.",
        "A friend of Angela Merkel,-a chemist,-arrived.",
        "A friend of Angela Merkel--a chemist–arrived.",
    ],
    'He said: "Barack Obama is here."': ['He said:"Barack Obama is here."', 'He said: "Barack Obama [i]s here."'],
    "Merkel warns Obama over trade deal\n\nAngela Merkel warned Barack Obama about trade.": [
        "MERKEL WARNS OBAMA OVER TRADE DEAL\nAngela Merkel warned Barack Obama about trade.",
        "Merkel Warns Obama Over Trade Deal\n\nAngela Merkel warned Barack Obama about trade.",
    ],
}
PAIRS = [(plain, found) for plain, spellings in SAME.items() for found in spellings]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    texts = [*SAME, *(found for _, found in PAIRS)]
    corpus = annotate(texts, tmp_path_factory.mktemp("found"), workers=1)
    assert list(corpus.documents()["text"]) == texts
    sentences, words = corpus.sentences(entities=True), {text: [] for text in texts}
    for document, sentence in zip(sentences.documents, sentences, strict=True):
        words[texts[document]] += sentence
    mentions = corpus.mentions()
    return words, mentions.assign(whole=[texts[int(at)] for at in mentions["document"]])


@pytest.mark.parametrize(("plain", "found"), PAIRS)
def test_found_text_reads_as_the_clean_text(read, plain, found):
    words, _ = read
    assert words[found] == words[plain]
    assert any(word.startswith("person/") and "_" in word for word in words[plain])


def test_offsets_point_into_the_text_as_given(read):
    _, mentions = read
    assert all(row.whole[row.start : row.end] == row.text for row in mentions.itertuples())
    assert {"Angela Mer\xadkel", "Franc\u0327ois Hollande", "Procter &amp; Gamble", "MERKEL"} <= set(mentions["text"])
    assert not mentions["text"].str.contains("\\[3|<b>|^[ \u200b]|[ \u200b]$").any()


@pytest.mark.parametrize(
    "text",
    [
        "if a < b and c > d, or a <b and c> d",
        "AT&T, R&D; B2B and 3.5",
        "Shares of <IBM> and <Acme Corp> rose.",
        "Write to <jo@example.org>.",
        "See Fig.6 and No.5 on Jan.6 [sic], and 4 km² in [2014].",
        "2*3*4, snake_case_x",
        "a well-known -5 degrees",
        "https://example.org/a--b?cd=1;ef",
        "می\u200cخواهم",
        "The US FDA CEO met NATO, EU, UN.",
    ],
)
def test_what_only_looks_like_debris_is_left_alone(text):
    cleaned = clean(text)
    assert cleaned.edited(recased(cleaned.text)).text == text


def test_every_character_knows_where_it_came_from():
    parts = [
        "Ab",
        "cd",
        " ",
        "\n",
        "\xad",
        "&amp;",
        "<b>",
        "</b>",
        "<p>",
        "[3]",
        "-",
        "—",
        "e\u0301",
        "ﬁ",
        "**",
        '"',
        ".",
    ]
    parts += ["LOUD WORDS HERE", "=" * 14, "<!--", "-->", "("]
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 12)))
        cleaned = clean(text)
        cleaned = cleaned.edited(recased(cleaned.text))
        visible = [row for row in zip(*cleaned, strict=True) if not row[0].isspace()]
        assert [start for _, start, _ in visible] == sorted(start for _, start, _ in visible)
        for character, start, end in visible:
            assert character.lower() in unicodedata.normalize("NFKC", text[start:end]).lower(), text


@pytest.mark.parametrize("unit", ["=", "=-", "*~", "_", "a=", "(", "\U0001f600"])
def test_the_tokeniser_never_gets_a_long_row_of_signs(unit):
    assert max(map(len, clean(f"Before {unit * 2000} after").text.split())) <= 300
