"""Within one document, let each short name follow its full name."""

from collections import defaultdict

from annovec.text import names
from annovec.text.mentions import Mention
from annovec.text.names import LOCATION, ORGANIZATION, PERSON, fold, plain, word_set
from annovec.text.passage import Passage

_PLACING = word_set("in near outside across")
_COURTESIES = word_set("mr mrs ms miss dr")


def follow_full_names(passage: Passage, mentions: list[Mention]) -> None:
    """Set the `name` of surnames, first names, acronyms and short company names."""
    groups: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        groups[fold(mention.spelling)].append(mention)
    kinds = {folded: {mention.kind for mention in group} for folded, group in groups.items()}
    surnames, first_names, acronyms, companies = (defaultdict(list) for _ in range(4))  # type: ignore[var-annotated]
    for folded, group in groups.items():
        full = max((mention.spelling for mention in group), key=len)
        words = full.split()
        if len(words) < 2:
            continue
        if not full.isupper() and (names.could_be_person(full) or (kinds[folded] == {PERSON} and len(words) == 2)):
            endings = names.surnames(full)
            titled = any(mention.title for ending in endings for mention in groups.get(ending, ()))
            vouched = kinds[folded] != {LOCATION} and any(PERSON in kinds.get(ending, ()) for ending in endings)
            if PERSON in kinds[folded] or vouched or titled:
                for ending in endings:
                    surnames[ending].append(group)
                if names.could_be_person(words[-1]):
                    first_names[fold(words[0])].append(group)
                continue
        if kinds[folded] != {""}:
            for acronym in names.acronyms(full):
                acronyms[acronym].append(group)
        if names.is_company(full):
            for length in range(1, len(words)):
                companies[fold(" ".join(words[:length]))].append(group)

    for folded, group in sorted(groups.items(), key=lambda item: -len(item[0])):
        placed = any(m.kind == LOCATION and passage.word(m.first - 1) in _PLACING for m in group)
        for mention in group:
            firm = folded in companies and not mention.title and mention.kind != LOCATION
            if names.is_acronym(mention.spelling) and folded in acronyms:
                fitting = [full for full in acronyms[folded] if mention.kind != LOCATION or full[0].kind == LOCATION]
                if fitting:
                    mention.name = min(fitting, key=lambda full: abs(full[0].first - group[0].first))[0].name
            elif firm and (mention.kind == ORGANIZATION or folded not in surnames):
                mention.name = companies[folded][0][0].name
            elif folded in surnames and not (placed and mention.kind == LOCATION):
                mention.name = _bearer(passage, mention, group, surnames[folded])
            elif len(first_names.get(folded, ())) == 1 and mention.kind != LOCATION:
                mention.name = first_names[folded][0][0].name
    for group in groups.values():
        _keep_possessive(passage, group)


def _bearer(passage: Passage, mention: Mention, uses: list[Mention], bearers: list[list[Mention]]) -> str:
    """Whose surname this is. News gives the bare surname to the first bearer, and names the others in full."""
    bearers = [bearer for bearer in bearers if plain(bearer[0].name.split()[-1]) != "jr"] or bearers
    for bearer in bearers:
        if mention.title and any(full.title == mention.title for full in bearer):
            return bearer[0].name
    earlier = [full for bearer in bearers for full in bearer if full.first < mention.first]
    if earlier:
        latest = max(earlier, key=lambda full: full.first)
        near = passage.sentences[mention.first] - passage.sentences[latest.first] == 1
        if near and passage.deps[latest.stop - 1].startswith("nsubj"):
            return latest.name
    opener = uses[0]
    in_office = opener.title and opener.title not in _COURTESIES and opener.first < bearers[0][0].first
    if in_office and not any(full.title == opener.title for bearer in bearers for full in bearer):
        return mention.name  # "President Trump" and then "Ivanka Trump": the document never names him in full
    return bearers[0][0].name


def _keep_possessive(passage: Passage, group: list[Mention]) -> None:
    """The name may be McDonald's if the document never says McDonald. The corpus then picks the commoner form."""
    if names.is_acronym(group[0].spelling):
        return
    if all(m.kind == ORGANIZATION and m.name == m.spelling and passage.word(m.stop) in ("'s", "’s") for m in group):
        for mention in group:
            mention.name += "'s"
