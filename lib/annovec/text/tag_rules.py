"""spaCy's attribute ruler, which turns tags into parts of speech, applied to whole columns of tokens at once."""

from typing import Any, NamedTuple

import numpy as np

_KEPT, _UNUSED = {"TAG", "POS", "DEP"}, {"LEMMA", "MORPH"}
READ = ("TAG", "POS", "DEP", "ORTH", "LOWER", "IS_SPACE")
"""The columns that a rule may test."""
_SPELLING = {"NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE", "ORTH", "LOWER"}


class Condition(NamedTuple):
    """The token `offset` places after the one to change has one of `values` in `column`, or else none of them."""

    offset: int
    column: str
    values: np.ndarray
    among: bool


class Rule(NamedTuple):
    conditions: list[Condition]
    changes: dict[str, int]


def take_over(nlp: Any) -> list[Rule]:
    """Switch the pipeline's ruler off and return its rules, if they are all plain and no later component reads them."""
    factories = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    if "attribute_ruler" not in factories:
        return []
    (name, ruler), *later = nlp.pipeline[(at := factories.index("attribute_ruler")) :]
    if set(factories[at + 1 :]) - {"ner"} or not all(_reads_only_spelling(one.model) for _, one in later):
        return []
    rules = []
    for entry in ruler.patterns:
        changes = {str(column).upper(): value for column, value in entry["attrs"].items()}
        if changes.keys() - _KEPT - _UNUSED:
            return []
        changes = {column: _number(nlp, changes[column]) for column in changes.keys() & _KEPT}
        for pattern in entry["patterns"] if changes else ():
            if (conditions := _conditions(nlp, pattern, entry["index"] % len(pattern))) is None:
                return []
            rules.append(Rule(conditions, changes))
    nlp.disable_pipe(name)
    return rules


def _reads_only_spelling(model: Any) -> bool:
    return all(set(one.attrs.get("columns", ())) <= _SPELLING for one in model.walk())


def _conditions(nlp: Any, pattern: list[dict[str, Any]], changed: int) -> list[Condition] | None:
    conditions = []
    for at, token in enumerate(pattern):
        if not token:
            return None
        for column, wanted in token.items():
            for test, values in (wanted if isinstance(wanted, dict) else {"IN": [wanted]}).items():
                if column not in READ or test not in ("IN", "NOT_IN"):
                    return None
                numbers = np.array([_number(nlp, one) for one in values], np.uint64)
                conditions.append(Condition(at - changed, column, numbers, test == "IN"))
    return conditions


def _number(nlp: Any, value: Any) -> int:
    return int(nlp.vocab.strings.add(value) if isinstance(value, str) else value)


def apply(rules: list[Rule], columns: dict[str, np.ndarray], texts: np.ndarray) -> dict[str, np.ndarray]:
    """The columns that `rules` change. All see the tokens as they were, a later one wins, and none spans two texts."""
    changed = {column: columns[column].copy() for column in _KEPT}
    for conditions, changes in rules:
        offset, column, values, among = conditions[0]
        tokens = np.flatnonzero(np.isin(columns[column], values, invert=not among)) - offset
        for offset, column, values, among in conditions:
            tokens = tokens[(tokens >= max(0, -offset)) & (tokens < len(texts) - max(0, offset))]
            met = np.isin(columns[column][tokens + offset], values, invert=not among)
            tokens = tokens[met & (texts[tokens + offset] == texts[tokens])]
        for column, value in changes.items():
            changed[column][tokens] = value
    return changed
