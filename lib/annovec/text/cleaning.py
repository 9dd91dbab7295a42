"""Turn a text as it was found into plain prose, and remember where each character came from."""

import html
import html.entities
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex

Stretches = Sequence[tuple[int, int]]
"""Starts and ends in a text, in order."""
Edit = tuple[int, int, str]
"""The characters from a start to an end, and what replaces them."""


class Cleaned(NamedTuple):
    """Character `i` of `text` stands for the characters `starts[i]:ends[i]` of the text as it was given."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    def edited(self, edits: Iterable[Edit]) -> "Cleaned":
        """Apply edits that are in order and do not overlap."""
        parts, firsts, lasts, read = [], [], [], 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                kept = np.arange(read, end if len(new) == end - start else start)
                made = len(new) - (len(kept) - (start - read))
                parts += [self.text[read:start], new]
                firsts += [kept, np.full(made, min(start, len(self.text) - 1))]
                lasts += [kept, np.full(made, max(end - 1, 0))]
                read = end
        if not parts:
            return self
        rest = np.arange(read, len(self.text))
        places = self.starts[np.concatenate([*firsts, rest])], self.ends[np.concatenate([*lasts, rest])]
        return Cleaned("".join([*parts, self.text[read:]]), *places)


_ATTRIBUTE = r"""\s+[\w:-]+(?:\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))?"""
_TAG = regex.compile(
    rf"<(?:!--|!\[CDATA\[|[!?](?:doctype|xml)\b[^<>]*>|(/?)([a-z][\w:-]*)((?:{_ATTRIBUTE})*+)\s*(/?)>)|\]\]>", regex.I
)
_CLOSED = regex.compile(r"</([a-z][\w:-]*)\s*>", regex.I)
_INLINE = {*"a abbr b big cite code del em font i ins mark nobr q s small span strong sub sup time u wbr".split()}  # noqa: SIM905
_NEVER_CLOSED = {"br", "hr", "li", "p", "wbr"}


def _tags(text: str) -> Iterator[Edit]:
    """HTML and XML. Angle brackets are a tag only if something says so: `<IBM>` and `a <b and c> d` are text."""
    if "<" not in text:
        return
    closed, at = {name.lower() for name in _CLOSED.findall(text)}, 0
    closings = {"<!--": "-->", "script": r"</script\s*>", "style": r"</style\s*>"}
    while tag := _TAG.search(text, at):
        name, at = (tag[2] or tag[0]).lower(), tag.end()
        if name in closings and not tag[1]:
            if last := regex.compile(closings[name], regex.I).search(text, at):
                yield tag.start(), (at := last.end()), ""
            else:
                del closings[name]  # Searching again from each later tag would take quadratic time.
        elif not tag[2] or tag[4] or "=" in tag[3] or not tag[3] and (name in closed or name in _NEVER_CLOSED):
            yield *tag.span(), "" if name in _INLINE or not tag[2] else "\n" if name == "br" else "\n\n"


def _reference(match: regex.Match) -> str:
    """`&eacute;` or `&#39;`, even if it was escaped twice. `R&D;` is no reference."""
    name = match[1].rstrip(";") + ";"
    return html.unescape(f"&{name}") if name[0] == "#" or name in html.entities.html5 else match[0]


def _rule(pattern: str, new: str | Callable[[regex.Match], str]) -> Callable[[str], Iterator[Edit]]:
    """Replace each match. If the pattern has groups named `cut`, replace only those."""
    compiled = regex.compile(pattern, regex.V1 | regex.M)

    def edits(text: str) -> Iterator[Edit]:
        for match in compiled.finditer(text):
            for start, end in match.spans("cut" if "cut" in compiled.groupindex else 0):
                yield start, end, new if isinstance(new, str) else new(match)

    return edits


_NUMBERED = "jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec|fig|figs|vol|art|sec|nos|ver|para|chap|approx|ksh|est|min"
_NOT_IN_ADDRESS = r"(?<!(?://|www\.)\S{0,200})"
_NON_ASCII = [
    _rule(r"\u200b+(?<=\p{Ll}{3}\u200b+)(?=\p{Lu}\p{Ll})", " "),  # Nothing else parts the two words.
    # Invisible characters. The two joiners are spelling in Arabic and Indian scripts.
    _rule(r"\xad\r?\n(?=\p{Ll})|[\p{Default_Ignorable_Code_Point}®™](?<![\u0600-\u0dff][\u200c\u200d])", ""),
    _rule(r"[‘´ʼ](?<=\p{L}.)(?=(?:[sdmt]|ll|re|ve)\b)", "’"),
    _rule(r"[\x91-\x97]", lambda it: html.unescape(f"&#{ord(it[0])};")),  # Quotes and dashes, as browsers show them.
    _rule(r"[\u2010\u2011]", "-"),
    _rule(r"[\p{Zs}--\x20]", " "),
    _rule(r"[\u2028\u2029\x85]", "\n"),
    # Ligatures, letters in a fancy font, and letters whose accents or Korean sounds are stored apart.
    _rule(r"[\p{L}&&\p{NFKC_QC=N}&&[\p{Latin}\p{Common}]--\p{Lm}]", lambda it: unicodedata.normalize("NFKC", it[0])),
    _rule(r"\p{L}[\u0300-\u036f\u1160-\u11ff\u3099\u309a]+", lambda it: unicodedata.normalize("NFC", it[0])),
    _rule(r"[⁰¹²³⁴-⁹†‡]+(?<=(?:\p{L}{3}|[\p{L}\d][.,;:!?”’\"')]{1,3})[⁰¹²³⁴-⁹†‡]{1,4})", ""),
]
_MARKUP = [
    _rule(r"<(?i:sup)\b[^<>]*>(?:<[^<>]*>|[\[\]\d,*†–-]|&#9[13];){1,30}?</(?i:sup)>(?<!\b(?:[ck]?m|\d+)<.{8,12})", ""),
    _tags,
    _rule(r"&(?:amp;)*(#\d{1,7};|#[xX]\p{AHex}{1,6};|\w{2,31};|(?:amp|nbsp|quot)\b)", _reference),
    _tags,
]
_PROSE = [
    _rule(r"[\x00-\x08\x0e-\x1b\x7f]", ""),
    # A row of signs, or a very long word, would take the tokeniser quadratic time.
    _rule(r"[\p{P}\p{S}]{12,}", lambda it: f"{it[0][0]} {it[0][-1]}"),
    _rule(r"[!-~]{300}(?P<cut>)(?=[!-~])", " "),
    # Markdown's links, images, emphasis and headings, and BBCode.
    _rule(r"(?P<cut>!?\[)[^\[\]\n]{0,300}(?P<cut>\]\((?:\w+:|[/#.])(?:[^()\n]|\([^()\n]*\)){0,500}\))", ""),
    _rule(r"(?P<cut>(?P<by>\*{1,3}|_{1,3}))(?<!\w(?P=by))(?=\w)[^*_\n]{1,300}(?<=\S)(?P<cut>(?P=by))(?!\w)", ""),
    _rule(r"(?P<cut>\[(?P<by>(?i:b|i|u|url|quote))(?:=[^\[\]\s]*)?\])[^\[\]]*(?P<cut>\[/(?P=by)\])", ""),
    _rule(r"^#{1,6} +", ""),
    # Footnote marks: Obama[3], Chicago.[note 4] and hands.6, but not [sic], 3.5 or Fig.6.
    _rule(r" ?\[(?:\^?\d{1,3}(?:[,–-] ?\d{1,3})*|(?:note|nb?) \d+|\w+ needed)\]|\[[a-z]\](?<=\S...)(?!\w)", ""),
    _rule(rf"[.,;!?](?<=(?:\p{{L}}{{3}}|\)).)(?<!\b(?i:{_NUMBERED}).)[\"”’']?(?P<cut>\d\d?(?:[,–]\d\d?)*)(?!\S)", ""),
    # An editor's brackets within a word: [T]he and spend[ing].
    _rule(r"(?P<cut>\[)(?:\p{L}(?=\]\p{Ll})|(?<=\p{Ll}\[)\p{Ll}{2,4})(?P<cut>\])", ""),
    # A dash is a word of its own. A hyphen is a dash if it has a letter on one side only, or ends a dateline.
    _rule(rf"(?P<cut>)(?:[–—―]+|--+){_NOT_IN_ADDRESS}(?P<cut>)(?<!\s[–—―-]+(?=\s))", " "),
    _rule(
        r"(?P<cut>)-(?<=[\p{L}.,;:!?)\"”’]-)(?=\s|\Z)(?!\r?\n\p{Ll})|-(?<=(?:^|[\s(\"“])-)(?P<cut>)(?=[\p{L}\"“])", " "
    ),
    _rule(r"(?P<cut>)-(?<=(?:^[\p{Lu} ]{4,30}\p{Lu}|\p{Ll}{2}[.!?]|[:)\"”])-)(?P<cut>)(?=[\"“]?\p{Lu}\p{Ll})", " "),
    _rule(r"(?P<cut>)-(?<=\p{L}[,;]-|\p{Ll}['’]s-)(?P<cut>)(?=\p{L})", " "),
    _rule(r"(?P<cut>)-(?<=\d(?:st|nd|rd|th)-)(?P<cut>)(?=\d)", " "),
    _rule(r"(?P<cut>)-(?<=\d \p{Lu}\p{Ll}{2,8}-)(?P<cut>)(?=\d\d?\w{0,2} \p{Lu})", " "),  # 30 June-2 July
    _rule(r"(?P<cut>)\((?<=\p{L}{3}.)(?=\d)" + _NOT_IN_ADDRESS, " "),
    # A missing space beside a quotation mark, a bracket or a stop.
    _rule(r"(?P<cut>)(?:[“(](?<=[\p{L}.,:;!?].)|\"(?<=[\p{L},:;].))(?=\p{L}{2}|\p{Lu})" + _NOT_IN_ADDRESS, " "),
    _rule(r"(?:[”);!?]|\"(?<=[.!?].))(?<=\S.)(?P<cut>)(?=\p{L}{2})" + _NOT_IN_ADDRESS, " "),
    # Before a long line, a line break starts a paragraph. It is not where a paragraph was wrapped.
    _rule(r"\n(?<=\S[^\S\n]*\n)(?P<cut>)(?=[\"“]?\p{Lu}[^\n]{150})", "\n"),
    _rule(r" {2,}", " "),
]


def clean(text: str, skipped: Stretches = (), kept: Stretches = ()) -> Cleaned:
    """Clean a text. Each `skipped` stretch becomes a break between paragraphs. No `kept` one is removed whole."""
    places = np.arange(len(text), dtype=np.int32)
    cleaned = Cleaned(text, places, places + 1).edited((start, end, "\n\n") for start, end in skipped)
    for rule in _MARKUP if "<" in text or "&" in text else ():
        cleaned = cleaned.edited(_sparing(kept, cleaned, rule(cleaned.text)))
    for rule in _PROSE if cleaned.text.isascii() else _NON_ASCII + _PROSE:
        cleaned = cleaned.edited(_sparing(kept, cleaned, rule(cleaned.text)))
    return cleaned


def outside(stretches: Stretches, length: int) -> Stretches:
    """What is left of a text of this length, before, between and after the stretches."""
    edges = [0, *(edge for stretch in stretches for edge in stretch), length]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _sparing(kept: Stretches, cleaned: Cleaned, edits: Iterable[Edit]) -> Iterator[Edit]:
    for start, end, new in edits:
        if kept and start < end and not new.strip():
            at = bisect_left(kept, cleaned.starts[start], key=lambda stretch: stretch[0])
            if at < len(kept) and kept[at][1] <= cleaned.ends[end - 1]:
                continue
        yield start, end, new
