"""The kinds of entity, and what pipelines, spans and tables call them."""

import difflib
import re

from annovec.runtime.errors import InputError

PERSON, LOCATION, ORGANIZATION = "person", "location", "organization"
KINDS = (PERSON, LOCATION, ORGANIZATION)

# Besides the usual words, these are the labels of spaCy's Korean, Norwegian, Polish, Romanian and Swedish pipelines.
_CALLED = {
    PERSON: "person per people ps prs persname",
    LOCATION: "location loc gpe fac place lc gpe_loc gpe_org placename geogname facility",
    ORGANIZATION: "organization organisation org company og orgname",
    "date": "date",
}
_KIND_OF = {name: kind for kind, names in _CALLED.items() for name in names.split()}
_RESERVED = ("term", "date", "pos", "entity_kind", "context", "none")


def kind_named(label: str) -> str:
    """The kind that a label stands for. Any other label is a kind of its own: `Work of art` gives `work_of_art`."""
    name = "_".join(re.findall(r"\w+", label.lower()))
    return _KIND_OF.get(name, name)


def checked_kind(label: str) -> str:
    """`kind_named`, for a kind that a user wrote. A likely slip is refused, as is a kind of other keys."""
    kind = kind_named(label)
    if not kind or kind in _RESERVED:
        raise InputError(f"A name cannot have that kind. Use {', '.join(KINDS)} or a word of your own, such as ship.")
    if kind not in KINDS and (meant := difflib.get_close_matches(kind, KINDS, 1, 0.89)):
        raise InputError(f"Did you mean {meant[0]}? A kind of your own needs a more different name.")
    return kind
