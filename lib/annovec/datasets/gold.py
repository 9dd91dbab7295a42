"""Benchmarks of annotation: documents, and the mentions that their makers labelled in them."""

import json
import re
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from annovec.datasets.sources import fetch

_LINKING = {"reuters-128": "reuters-128", "news-fair": "news-fair-v2-no-coref"}
_DATING = {"aquaint": "Training/TBAQ-cleaned/AQUAINT/", "tempeval-3": "Evaluation/te3-platinum/"}
_COLUMNS = ["document", "start", "end", "text", "id", "required"]


@dataclass(frozen=True)
class Gold:
    documents: pd.DataFrame
    """The columns are id, text, date, first and last. Only the text from `first` to `last` is labelled."""
    mentions: pd.DataFrame
    """The columns are document, start, end, text, id and `required`, which is false for an optional mention."""


def linking(name: str) -> Gold:
    """Load Reuters-128 or News-Fair.

    Nested and optional mentions are kept but not `required`. Mentions without a Wikidata id are left out.
    """
    documents, mentions = [], []
    for article in _articles(f"benchmarks/{_LINKING[name]}.benchmark.jsonl"):
        document, text = str(article["id"]), article["text"]
        documents.append((document, text, pd.NaT, *article["evaluation_span"]))
        for label in article["labels"]:
            if re.fullmatch(r"Q\d+", label["entity_id"]):
                start, end = label["span"]
                required = label.get("parent") is None and not label.get("optional")
                mentions.append((document, start, end, text[start:end], label["entity_id"], required))
    return _gold(documents, mentions)


def ambiverse() -> pd.DataFrame:
    """The links that Ambiverse made in News-Fair, as ELEVANT stores them: document, start, end, text and id."""
    path = f"evaluation-results/ambiverse/ambiverse.{_LINKING['news-fair']}.linked_articles.jsonl"
    rows = [
        (str(article["id"]), *mention["span"], article["text"][slice(*mention["span"])], mention["id"])
        for article in _articles(path)
        for mention in article.get("entity_mentions", ())
        if re.fullmatch(r"Q\d+", mention.get("id") or "")
    ]
    return pd.DataFrame(rows, columns=_COLUMNS[:-1])


def dating(name: str) -> Gold:
    """AQUAINT or TempEval-3 platinum: the expressions whose value is a year, a month or a day."""
    documents, mentions = [], []
    for file, path in fetch("tempeval").items():
        if not file.startswith(_DATING[name]):
            continue
        root = ElementTree.parse(path).getroot()
        (body,), (created,) = root.findall("TEXT"), root.findall("DCT/TIMEX3")
        text = body.text or ""
        for element in body:
            inner, value = "".join(element.itertext()), element.get("value", "")
            if element.tag == "TIMEX3" and re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
                mentions.append((path.stem, len(text), len(text) + len(inner), inner, value, True))
            text += inner + (element.tail or "")
        documents.append((path.stem, text, pd.Timestamp(created.attrib["value"][:10]), 0, len(text)))
    return _gold(documents, mentions)


def _articles(path: str) -> list[dict[str, Any]]:
    with fetch("elevant")[path].open(encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def _gold(documents: list[Any], mentions: list[Any]) -> Gold:
    return Gold(
        pd.DataFrame(documents, columns=["id", "text", "date", "first", "last"]),
        pd.DataFrame(mentions, columns=_COLUMNS),
    )
