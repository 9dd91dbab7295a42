"""The papers' tables and claims again, for one seed at each multiple of the profile's training."""

from copy import copy
from dataclasses import replace
from itertools import chain, islice

import pandas as pd

from annovec.study import attributes, claims, entity, intervals
from annovec.study.context import Study
from annovec.study.profile import MODELS

Studies = dict[float, Study]


def scaled(study: Study, budget: float) -> Study:
    """The study's first seeds, with `budget` times the epochs or steps of every vector model. Classifiers stay."""
    profile, other = study.profile, copy(study)

    def times(length: int) -> int:
        return max(1, round(budget * length))

    models = {}
    for name in MODELS:
        length = "steps" if name == "VRS" else "epochs"
        models[name] = profile.models[name] | {length: times(getattr(profile.model(name), length))}
    other.profile = replace(
        profile,
        seeds=profile.seeds[:1],
        attr_seeds=profile.attr_seeds[:1],
        models=models,
        attr_model=profile.attr_model | {"epochs": times(profile.attr_model["epochs"])},
    )
    return other


def studies(study: Study) -> Studies:
    return {budget: scaled(study, budget) for budget in sorted({1.0, *study.profile.budgets})}


def _stack(tables: dict[float, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["budget"]).reset_index(level=0).reset_index(drop=True)


def lengths(by_budget: Studies) -> pd.DataFrame:
    """How long each of the entity paper's models trains, and the processor time that it took."""
    rows = [
        (budget, name, getattr(run.arguments[0], "steps", run.arguments[0].epochs), run.seconds)
        for budget, study in by_budget.items()
        for name, (run,) in study.entity_grid().items()
    ]
    return pd.DataFrame(rows, columns=["budget", "model", "epochs_or_steps", "seconds"])


def _entity_scores(study: Study) -> pd.DataFrame:
    analogies = entity.table2(study).query("formula == 'b-a+x'").rename(columns={"accuracy": "own"})
    purity = entity.table3(study).query("dataset == 'average'").rename(columns={"purity": "own"})
    places = analogies.query("dataset == 'locations'").drop_duplicates("model", keep="last")  # Typed, unless raw.
    parts = {
        "Table 1 mean": entity.table1(study).query("dataset == 'average'").rename(columns={"pearson": "own"}),
        "Google analogies": analogies.query("variant == 'normal' and dataset == 'GA'"),
        "location analogies": places,
        "Table 3 mean": purity.groupby("model")[["own", "shared"]].mean(),
    }
    ordered = {name: part.reset_index().set_index("model").loc[list(MODELS)] for name, part in parts.items()}
    return pd.concat(ordered, names=["measure"])[["own", "shared"]].reset_index()


def entity_scores(by_budget: Studies) -> pd.DataFrame:
    """On the items that each model knows (`own`), and on those that all seven know (`shared`)."""
    return _stack({budget: _entity_scores(study) for budget, study in by_budget.items()})


def topic_scores(by_budget: Studies) -> pd.DataFrame:
    return _stack({budget: attributes.table1(one)[["input", "classifier", "f1"]] for budget, one in by_budget.items()})


def areas(by_budget: Studies) -> pd.DataFrame:
    return _stack({budget: attributes.figure3(one)[0][["model", "pr_auc"]] for budget, one in by_budget.items()})


def overtaken(scores: pd.DataFrame, score: str) -> list[str]:
    """Each pair of models whose order at the largest budget is the reverse of that at our own."""
    table = scores.pivot(index="model", columns="budget", values=score)
    ours, most = table[1.0], table[table.columns.max()]
    return [f"{a} passes {b}" for a in table.index for b in table.index if ours[a] < ours[b] and most[a] > most[b]]


def verdicts(by_budget: Studies) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts at each budget, and their tests. E11, A7 and A8 train models of their own, and are left out."""
    rows, tests = [], {}
    for budget, study in by_budget.items():
        decided = dict(chain(islice(claims.entity_claims(study), 10), islice(claims.attr2vec_claims(study), 6)))
        rows += [(name, claims.CLAIMS[name], budget, intervals.verdict(found)) for name, found in decided.items()]
        tests[budget] = claims.describe_all(decided)
    return pd.DataFrame(rows, columns=["id", "claim", "budget", "verdict"]), _stack(tests)
