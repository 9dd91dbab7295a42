"""Across the corpus, decide what kind of thing each name is, and which spellings of a person's name are one."""

import re
from collections import Counter, defaultdict

from annovec.text.kinds import KINDS, LOCATION, PERSON
from annovec.text.names import gazetteer, name_rules
from annovec.text.names.evidence import NONE
from annovec.text.names.forms import Form, Name, commonest
from annovec.text.names.lexicon import COURTESIES, FEMALE, GENERATIONS, MALE, PRESS_STATES, SEX_OF_TITLE
from annovec.text.names.name_rules import fold

FIRM = 5
"""A mention with firm evidence for its kind counts as this many that have only spaCy's label."""
_SHORTENED = PRESS_STATES | {"D.C.": "Washington", "DC": "Washington"}
_PORTFOLIO = re.compile(r"(Department|Ministry) of (?:the )?(.+)")


def with_usual_names(forms: list[Form]) -> list[Form]:
    """Name "UK" as the United Kingdom and "Ministry of Health" as the Health Ministry, if the corpus has those too."""
    used = {(fold(form.name), form.kind) for form in forms if not form.settled}
    usual = ["" if form.settled else _usual_name(form) for form in forms]
    return [
        form._replace(name=name) if name and fold(name) != fold(form.name) and (fold(name), form.kind) in used else form
        for form, name in zip(forms, usual, strict=True)
    ]


def _usual_name(form: Form) -> str:
    if form.kind == LOCATION:
        place = gazetteer.famous(_SHORTENED.get(form.name, form.name))
        return place.name if place else ""
    turned = _PORTFOLIO.fullmatch(form.name)
    return f"{turned[2]} {turned[1]}" if turned else ""


def names_of(forms: list[Form], counts: list[int], lower_case: Counter[str]) -> list[Name]:
    """Each form's name, with the kind that most of its mentions have. "Mr Ford" is a person whatever "Ford" is.

    `lower_case` counts the words that the corpus writes in lower case.
    """
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    totals, firm, spellings = Counter[str](), Counter[str](), dict[str, str]()
    for form, count in zip(forms, counts, strict=True):
        # A short form's label says little: spaCy takes many a surname for a company.
        if not form.settled and form.kind in ("", NONE, *KINDS) and (form.is_full or form.kind == PERSON):
            folded = fold(form.name)
            if form.title and " " not in folded:
                continue
            totals[folded] += count
            firm[folded] += count * bool(form.sure or form.id or not form.is_full)
            spellings[folded] = max(form.name, spellings.get(folded, ""))  # the one with the fewest capitals
            if form.kind:
                votes[folded][form.kind] += count * (FIRM if form.sure else 1)
    kinds = {}
    for folded, vote in votes.items():
        # spaCy rarely labels some names, so a few labelled mentions are enough.
        if vote.total() >= (0.25 if vote.total() < 3 else 0.02) * totals[folded]:
            kind = commonest(vote)
            doubtful = firm[folded] <= 0.05 * totals[folded] and not gazetteer.famous(spellings[folded])
            kinds[folded] = (
                NONE if doubtful and _is_ordinary(spellings[folded], kind, totals[folded], lower_case) else kind
            )

    def name(form: Form) -> Name:
        folded = "" if form.settled else fold(form.name)
        if folded and (form.kind not in ("", NONE, *KINDS) or form.title and " " not in folded):
            return Name(folded, form.kind)
        return Name(folded, kinds.get(folded, ""))

    return _plainest([name(form) for form in forms], forms, counts)


def _is_ordinary(name: str, kind: str, mentions: int, lower_case: Counter[str]) -> bool:
    """Whether a supposed name is a word that the corpus often has in lower case, or a person who ends in one."""
    first, *rest = name.split()
    if not rest:
        short = first.isupper() and len(first) < 4
        return not short and lower_case[first.lower()] > max(1, mentions / 4)
    usual = [lower_case[word.lower()] > 1 and not gazetteer.bearers(word) for word in rest if word[0].isupper()]
    return (
        kind == PERSON
        and bool(usual)
        and usual[-1]
        and (not gazetteer.is_given(first) or len(usual) > 1 and all(usual))
    )


def _plainest(names: list[Name], forms: list[Form], counts: list[int]) -> list[Name]:
    """Simplify people's names to a form that the corpus also has: usual order, no middle name or stray first word.

    Donald J. Trump is Donald Trump. George W. Bush is not George Bush, if there is also a George H. W. Bush.
    """
    people = Counter[Name]()
    for name, form, count in zip(names, forms, counts, strict=True):
        if name.kind == PERSON and form.is_full:
            people[name] += count
    longer: dict[Name, dict[Name, str]] = defaultdict(dict)
    shorter = {}
    for name in (name for name in people if name.folded.count(" ") > 1):
        first, *middle, last = name.folded.split()
        if last == "sr" and (father := Name(name.folded.removesuffix(" sr"), PERSON)) in people:
            shorter[name] = father
            continue
        if last in GENERATIONS:
            last = f"{middle.pop()} {last}"
        if middle and (short := Name(f"{first} {last}", PERSON)) in people:
            longer[short][name] = "".join(word if len(word) == 2 else word[0] for word in middle)
        elif middle and people[ending := Name(f"{middle[-1]} {last}", PERSON)] > people[name] and len(middle[-1]) > 3:
            shorter[name] = ending
    for name in (name for name in people if name.folded.count(" ") == 1):
        if people[turned := Name(" ".join(name.folded.split()[::-1]), PERSON)] >= 5 * people[name]:
            shorter[name] = turned
    for short, middles in longer.items():
        votes = Counter[str]()
        for name, initials in middles.items():
            votes[initials] += people[name]
        usual = commonest(votes)
        if votes[usual] >= 0.9 * votes.total() or people[short] >= 5 * votes.total():
            shorter |= {name: short for name, initials in middles.items() if initials == usual}
    return [shorter.get(name, name) for name in names]


def part_spouses(forms: list[Form], names: list[Name], counts: list[int]) -> None:
    """Put the title into a name that is only a surname, where "Mr Hartley" and "Mrs Hartley" would be one."""
    men: set[str] = set()
    titles: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    bare = []
    for at, (form, name, count) in enumerate(zip(forms, names, counts, strict=True)):
        if count and name.kind == PERSON:
            sex = SEX_OF_TITLE.get(form.title, "")
            if sex and form.title in COURTESIES and form.is_full and not form.id and name_rules.is_surname(form.name):
                bare.append((at, sex))
                titles[name.folded, sex][form.title] += count
            elif gazetteer.sex(form.name) == MALE:
                men.update(name_rules.surnames(form.name)[:1])
    for at, sex in bare:
        folded = names[at].folded
        if (folded, FEMALE) in titles and ((folded, MALE) in titles or folded in men):
            used = titles[folded, sex]
            title = forms[at].title if used["miss"] and used["mrs"] else commonest(used)  # A daughter and her mother
            forms[at] = forms[at]._replace(name=f"{title.capitalize()} {forms[at].name}")
            names[at] = Name(f"{title} {folded}", PERSON)
