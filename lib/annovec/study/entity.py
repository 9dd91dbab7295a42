"""Tables 1 to 4 of the entity paper, from a grid of models by seeds."""

from typing import Any

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate.categories import name_vector
from annovec.evaluate.maps import neighbours, project
from annovec.report import tables
from annovec.runtime.errors import InputError
from annovec.study import items
from annovec.study.cache import Step, compute, values
from annovec.study.context import Study

Grid = dict[str, list[Step]]


def cosines(study: Study, grid: Grid) -> dict[str, list[dict[str, np.ndarray]]]:
    sets = tuple(study.profile.similarity_sets)
    return values({name: [Step(items.cosines, run, sets) for run in runs] for name, runs in grid.items()}, "Training")


def answers(grid: Grid) -> dict[str, list[dict[tuple[str, str, str], np.ndarray]]]:
    return values({name: [Step(items.answers, run) for run in runs] for name, runs in grid.items()}, "Analogies")


def item_vectors(study: Study, grid: Grid) -> Grid:
    sets = tuple(study.profile.category_sets)
    return {name: [Step(items.item_vectors, run, sets) for run in runs] for name, runs in grid.items()}


def clusterings(vectors: Grid) -> dict[str, list[dict]]:
    """From `item_vectors`. The models of one seed are clustered together, since they share their items."""
    steps = [Step(items.clusterings, list(runs), at) for at, runs in enumerate(zip(*vectors.values(), strict=True))]
    by_seed = values({"all": steps}, "Clustering")["all"]
    return {name: [results[at] for results in by_seed] for at, name in enumerate(vectors)}


def known_to_all(results: dict[str, list[dict]], part: Any) -> np.ndarray:
    return np.all([np.isfinite(run[part]) for runs in results.values() for run in runs], axis=0)


def similarity_runs(study: Study, grid: Grid) -> pd.DataFrame:
    """A row for each set, model and seed. `shared` is Pearson on the pairs that every model of the grid knows."""
    results, rows = cosines(study, grid), []
    for dataset in study.profile.similarity_sets:
        human, shared = benchmarks.word_pairs(dataset)["score"], known_to_all(results, dataset)
        for model, runs in results.items():
            for seed, run in enumerate(runs):
                frame = pd.DataFrame(
                    {"human": human, "own": run[dataset], "shared": np.where(shared, run[dataset], np.nan)}
                )
                pearson, spearman = frame.corr().loc["human"], frame.corr("spearman").loc["human"]
                scores = {"pearson": pearson["own"], "spearman": spearman["own"], "shared": pearson["shared"]}
                counts = {"found": frame["own"].count(), "shared_found": shared.sum(), "total": len(frame)}
                rows.append({"dataset": dataset, "model": model, "seed": seed, **scores, **counts})
    return tables.with_average(pd.DataFrame(rows), ["model"], ["found", "shared_found", "total"])


def paper_similarity(study: Study) -> pd.DataFrame:
    """The paper's Table 1, with its average taken again where we use only some of its sets."""
    paper, sets = tables.reported("entity_table1_similarity"), study.profile.similarity_sets
    if len(sets) == len(benchmarks.SIMILARITY):
        return paper
    ours = paper[paper["dataset"].isin(sets)]
    return pd.concat([ours, ours.groupby("model", as_index=False)["pearson"].mean().assign(dataset="average")])


def table1(study: Study) -> pd.DataFrame:
    ours = tables.over_seeds(similarity_runs(study, study.entity_grid()), ["dataset", "model"], "pearson")
    return tables.beside(ours, paper_similarity(study), "pearson")


def losses(study: Study) -> pd.DataFrame:
    first = {name: runs[0].value.history for name, runs in study.entity_grid().items()}
    return pd.DataFrame([(name, at + 1, loss) for name, history in first.items() for at, loss in enumerate(history)],
                        columns=["model", "epoch", "loss"])  # fmt: skip


def curves(study: Study) -> pd.DataFrame:
    """The Table 1 mean of the first seed, trained anew for each multiple of the profile's training."""
    seed, names = study.profile.seeds[0], list(study.entity_grid())
    budgets = sorted({1.0, *study.profile.budgets})
    grid = {name: [study.entity_model(name, seed, budget) for budget in budgets] for name in names}
    runs = similarity_runs(study, grid).query("dataset == 'average'")
    return runs.assign(budget=np.array(budgets)[runs["seed"]])[["model", "budget", "pearson"]]


def table2(study: Study) -> pd.DataFrame:
    """The paper's values stand beside both formulas, though it printed and coded a-b+x."""
    results, rows = answers(study.entity_grid()), []
    for part in next(iter(results.values()))[0]:
        shared = known_to_all(results, part)
        for model, runs in results.items():
            for seed, run in enumerate(runs if part[1] == "normal" or not model.startswith("r") else []):
                correct = pd.Series(run[part])
                scores = {"accuracy": correct.mean(), "shared": correct[shared].mean()}
                counts = {"found": correct.count(), "shared_found": shared.sum(), "total": len(correct)}
                names = dict(zip(("formula", "variant", "dataset"), part, strict=True))
                rows.append({**names, "model": model, "seed": seed, **scores, **counts})
    every = pd.DataFrame(rows)
    places = every["dataset"] == "locations"
    averaged = tables.with_average(every[~places], ["formula", "variant", "model"], ["found", "shared_found", "total"])
    ours = tables.over_seeds(
        pd.concat([averaged, every[places]]), ["formula", "variant", "dataset", "model"], "accuracy"
    )
    paper = pd.concat([tables.reported(name) for name in ("entity_table2_analogy", "entity_locations")])
    return tables.beside(
        ours.sort_values(["formula", "variant"], ascending=[False, True], kind="stable"), paper, "accuracy"
    )


def table3(study: Study) -> pd.DataFrame:
    rows = [
        {"algorithm": algorithm, "dataset": dataset, "model": model, "seed": seed, "purity": own.purity}
        | {"chance": own.chance, "shared": run["shared", algorithm, dataset].purity, "found": own.found}
        | {"shared_found": run["shared", algorithm, dataset].found, "total": own.total}
        for model, runs in clusterings(item_vectors(study, study.entity_grid())).items()
        for seed, run in enumerate(runs)
        for (scope, algorithm, dataset), own in run.items()
        if scope == "own"
    ]
    averaged = tables.with_average(pd.DataFrame(rows), ["algorithm", "model"], ["found", "shared_found", "total"])
    ours = tables.over_seeds(averaged, ["algorithm", "dataset", "model"], "purity")
    paper = tables.reported("entity_table3_categorization")
    if not set(benchmarks.CATEGORIES) & set(study.profile.category_sets):  # Our sets stand in for the paper's.
        paper = paper[paper["dataset"].isin(["Cities", "Politicians", "Companies"])]
        average = paper.groupby(["algorithm", "model"], as_index=False)["purity"].mean().assign(dataset="average")
        paper = pd.concat([paper.assign(dataset="News" + paper["dataset"]), average])
    return tables.beside(ours.sort_values("algorithm", ascending=False, kind="stable"), paper, "purity")


def figure1(study: Study) -> pd.DataFrame:
    """t-SNE of the cities under each model's first seed."""
    cities = benchmarks.categories("NewsCities")
    grid = {name: [Step(items.item_vectors, runs[0], ("NewsCities",))] for name, runs in study.entity_grid().items()}
    points = {name: project(runs[0]["NewsCities"]).T for name, runs in values(grid, "Training").items()}
    return pd.concat(cities.assign(model=name, x=x, y=y) for name, (x, y) in points.items()).dropna()


def table4(study: Study, k: int = 10) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The neighbours of the profile's `focus` under each model's first seed, and the same on a t-SNE map."""
    grid, focus = study.entity_grid(), study.profile.focus
    compute(runs[0] for runs in grid.values())
    found, maps = [], []
    for model, runs in grid.items():
        vectors = runs[0].value
        try:
            near = neighbours(vectors, focus, k)
        except KeyError:
            continue
        found.append(near.assign(model=model, rank=range(1, len(near) + 1)))
        centre = name_vector(vectors, focus)
        x, y = project(np.array([centre, *(vectors[key] for key in near["key"])])).T
        maps.append(
            pd.DataFrame(
                {"model": model, "label": [focus, *near["label"]], "category": ["query", *near["kind"]], "x": x, "y": y}
            )
        )
    if not found:
        raise InputError(f"No model knows {focus!r}. Set the parameter focus to a name that the corpus mentions.")
    ours = pd.concat(found).rename(columns={"label": "neighbour", "similarity": "cosine"})
    ours = ours.assign(type=ours["kind"].str[0].str.upper())[["model", "rank", "type", "neighbour", "cosine", "key"]]
    paper = tables.reported("entity_table4_neighbours").set_index(["model", "rank"]).add_prefix("paper_")
    return ours.join(paper, on=["model", "rank"]), pd.concat(maps)


def neighbourhoods(study: Study) -> dict[str, list[pd.DataFrame]]:
    grid = {name: runs for name, runs in study.entity_grid().items() if not name.startswith("r")}
    return values(
        {name: [Step(items.neighbourhoods, run, study.graph) for run in runs] for name, runs in grid.items()},
        "Neighbours",
    )
