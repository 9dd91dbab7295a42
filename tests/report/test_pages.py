"""What a reader of a whole report can follow and understand."""

import json
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from reports import TINY, table

from annovec.pipeline.profiles import load_profile
from annovec.report import glossary


@pytest.fixture(scope="module")
def pages(tiny_report):
    """Each page without its folded code and notes."""
    found = {path.name: BeautifulSoup(path.read_text(), "html.parser") for path in tiny_report.glob("*.html")}
    for page in found.values():
        for fold in page.select("details"):
            fold.clear()
    return found


def everywhere(pages, selector):
    found = [(name, element) for name, page in pages.items() for element in page.select(selector)]
    assert found
    return found


def test_every_link_and_anchor_leads_somewhere(pages, tiny_report):
    for name, link in everywhere(pages, "a[href]:not([href^='https:'])"):
        file, _, anchor = link["href"].partition("#")
        assert (tiny_report / unquote(file or name)).is_file(), (name, link)
        assert not anchor or len(pages[file or name].find_all(id=anchor)) == 1, (name, link)
    dropped = {element.text for _, element in everywhere(pages, ".absent")}
    assert dropped == {"the committed report", "speed report"}  # Other reports are not beside this one.


def test_a_verdict_links_to_its_table_and_the_table_links_back(pages, tiny_report):
    for claim in table(tiny_report, "claims").itertuples():
        card = pages["index.html"].find(id=claim.id)
        assert all(part in card.text for part in (claim.verdict, claim.finding, claim.caveat))
        page, anchor = card.find("a", string="Its table")["href"].split("#")
        evidence = pages[page].find(id=anchor)
        assert evidence.find("table") and evidence.find("a", href=f"#{claim.id}")
        assert pages[page].find(id=claim.id).find("a", href=f"index.html#{claim.id}")


def test_every_table_has_a_caption_and_links_to_its_csv(pages):
    for name, shown in everywhere(pages, "table"):
        caption = shown.find_parent(class_="table").find(class_="caption")
        assert caption.find("a", href=re.compile(r"^tables/.*\.csv$")) and len(caption.text) > 12, (name, caption)


def test_next_visits_every_page_in_order(pages):
    order, visited = load_profile(TINY)["notebooks"], ["index.html"]
    for _ in order:
        visited.append(pages[visited[-1]].find(rel="next")["href"])
    assert visited[1:] == [f"{name}.html" for name in order]


def test_no_code_goes_unexplained_and_no_column_has_a_raw_name(pages):
    for name, page in pages.items():
        explained = {key.text for key in page.select(".key b")}
        assert set(glossary.codes_in(page.main.get_text(" "))) <= explained, name
        for head in page.select("thead th"):
            assert set(re.findall(r"[\w+]*_[\w+]*", head.text)) <= explained, (name, head.text)
        assert not re.search("cnn_|logistic_", page.main.text), name
    assert {"rW2V", "w_i+p_r", "SPO"} <= {key.text for _, key in everywhere(pages, ".key b")}


def test_a_numbered_table_or_figure_says_of_which_paper(pages):
    for name, text in everywhere(pages, "h1, h2, p, li, th, figcaption"):
        if re.search(r"(Table|Figure)s? \d", text.text):
            assert re.search("(?i)(entity|attr2vec) paper", text.text), (name, text.text)


def test_every_figure_has_a_caption_and_a_description(pages):
    for name, image in everywhere(pages, "img"):
        assert len(image["alt"].split()) > 8, name
        assert "paper" in image.find_next_sibling("figcaption").text, name


def test_no_fold_of_code_follows_another(tiny_report):
    for path in tiny_report.glob("*.html"):
        between = re.split(r'<details class="code">.*?</details>', path.read_text(), flags=re.S)[1:-1]
        assert between and all(BeautifulSoup(part, "html.parser").text.strip() for part in between), path.name


def test_the_front_page_says_what_the_report_is(pages, tiny_report):
    front = pages["index.html"]
    assert front.select_one(".notice").text.startswith("This is a rehearsal.")
    assert re.search(r"40 articles of News Articles .* drawn on \d{4}-\d\d-\d\d", front.text)
    assert front.find("a", href="record.json")
    budget = table(tiny_report, "budget", index_col="what")[["ours", "paper"]]
    assert budget.loc["entity paper: steps of VRS"].tolist() == [40, "50,000"]
    sources = json.loads((tiny_report / "record.json").read_text())["sources"]
    assert set(sources) == {"news-articles", "word-benchmarks"}
