"""The search for one model that is good at both words and entities.

Candidates are chosen on MEN and the even-numbered entity items. The other sets and the odd items are kept apart.
"""

import numpy as np
import pandas as pd

from annovec.counts.entity_graph import entity_graph
from annovec.datasets import benchmarks
from annovec.evaluate import relatedness
from annovec.models.attr2vec import Attr2Vec
from annovec.models.fusion import Fusion, join, pmi_graph
from annovec.study import claims, entity, samples, stages
from annovec.study.cache import Given, Step, values
from annovec.study.candidates import entities_from_attributes, train_jointly
from annovec.study.context import Study
from annovec.study.counting import corpus_counts
from annovec.study.intervals import Test
from annovec.study.samples import Samples

CHOOSING, KEPT_APART = 0, 1


def candidates(study: Study, seed: int) -> dict[str, Step]:
    """The steps of "Fusion" are those of `Fusion.fit`, cached apart so that other candidates can share them."""
    profile, corpus, text = study.profile, Given.corpus(study.corpus), study.text(True)
    model = Fusion(**{"dim": profile.dim, **profile.fusion})
    (text_model, graph_model), share = model.parts(), model.graph_share
    graph = Step(pmi_graph, Step(entity_graph, corpus, min_count=model.min_count))
    words, nodes = Step(stages.fit, text_model, text, seed), Step(stages.fit, graph_model, graph, seed)
    skipgram, verse = study.entity_model("aW2V", seed), study.entity_model("VRS", seed)
    counts = Step(corpus_counts, corpus, ("entity",), **profile.attr_counts)
    machine = Step(stages.fit, Attr2Vec(profile.dim, profile.attr_model["epochs"]), counts, seed)
    return {
        "aW2V joined to VRS": Step(join, skipgram, verse, share, centre=False, even=False),
        "aW2V and VRS centred": Step(join, skipgram, verse, share, even=False),
        "aW2V and VRS evened": Step(join, skipgram, verse, share),
        "aW2V and VERSE on PMI weights": Step(join, skipgram, nodes, share),
        "Fusion's skip-gram alone": words,
        "Fusion's VERSE alone": nodes,
        "Fusion, with less of the graph": Step(join, words, nodes, share / 2),
        "Fusion": Step(join, words, nodes, share),
        "Fusion, with more of the graph": Step(join, words, nodes, (1 + share) / 2),
        "joint training": Step(train_jointly, text_model, text, graph, seed),
        "attr2vec with entities": Step(entities_from_attributes, machine, text),
    }


def _half(vectors: dict[str, np.ndarray], half: int) -> dict[str, np.ndarray]:
    return {name: np.where(np.arange(len(rows))[:, None] % 2 == half, rows, np.nan) for name, rows in vectors.items()}


def _entity_scores(study: Study, grid: entity.Grid, half: int) -> dict[str, Samples]:
    halves = {name: [Step(_half, run, half) for run in runs] for name, runs in entity.item_vectors(study, grid).items()}
    # A set of which the models share too few items cannot be clustered, and is left out for all of them.
    clusterings = entity.clusterings(halves)
    first = next(iter(clusterings.values()))[0]
    sets = [name for name in study.profile.category_sets if not name.startswith("ESSLLI")]
    sets = [name for name in sets if np.isfinite(first["shared", "AC", name].purity)] or sets
    answers, part = entity.answers(grid), ("b-a+x", "typed", "locations")
    among = np.arange(len(next(iter(answers.values()))[0][part])) % 2 == half
    return {
        "entity purity": samples.purity(clusterings, ["k-means", "AC"], sets or study.profile.category_sets),
        "location analogies": samples.means(answers, part, "locations", among),
    }


def _estimates(scores: dict[str, Samples]) -> pd.DataFrame:
    table = pd.DataFrame(
        {name: {model: sample[0] for model, sample in column.items()} for name, column in scores.items()}
    )
    return table.rename_axis("model").reset_index()


def choice(study: Study) -> pd.DataFrame:
    """Every candidate on the items for choosing."""
    by_seed = [candidates(study, seed) for seed in study.profile.side_seeds]
    grid = {name: [steps[name] for steps in by_seed] for name in by_seed[0]}
    similarity = samples.similarity(study, grid)
    table = _estimates(
        {**({"MEN": similarity["MEN"]} if "MEN" in similarity else {}), **_entity_scores(study, grid, CHOOSING)}
    )
    return table.assign(mean=table.drop(columns="model").mean(axis=1))


def _final_grid(study: Study) -> entity.Grid:
    seeds = study.profile.fusion_seeds
    grid = {name: [study.entity_model(name, seed) for seed in seeds] for name in study.entity_grid()}
    return grid | {"Fusion": [candidates(study, seed)["Fusion"] for seed in seeds]}


def result(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Fusion beside the seven on the items kept apart, and its paired differences from the best of them."""
    grid = _final_grid(study)
    similarity = samples.similarity(study, grid)
    apart = [similarity[name] for name in study.profile.similarity_sets if name != "MEN"] or [similarity["MEN"]]
    scores = {"similarity without MEN": samples.average(apart), **_entity_scores(study, grid, KEPT_APART)}
    tests = []
    for name, column in scores.items():
        best = max((model for model in column if model != "Fusion"), key=lambda model: np.nan_to_num(column[model][0]))
        tests.append(Test(f"Fusion > {best} ({name})", column["Fusion"] - column[best]))
    own = entity.similarity_runs(study, grid).query("dataset == 'average'").groupby("model")["pearson"]
    table = _estimates(scores)
    table.insert(1, "Table 1 mean", table["model"].map(own.mean()))
    table.insert(2, "sd", table["model"].map(own.std()))
    return table, claims.describe(tests).drop(columns="margin")


def kore(study: Study) -> pd.DataFrame:
    """Each model on the pairs that it knows, and on those that all know."""
    grid = {name: [Step(relatedness.kore_cosines, run) for run in runs] for name, runs in _final_grid(study).items()}
    table, results, rows = benchmarks.kore(), values(grid, "KORE"), []
    shared = np.isfinite([run for runs in results.values() for run in runs]).all(axis=0)
    for model, runs in results.items():
        own = np.mean([relatedness.mean_spearman(table, run) for run in runs], axis=0)
        common = np.mean([relatedness.mean_spearman(table, np.where(shared, run, np.nan)) for run in runs], axis=0)
        rows.append((model, own[0], int(own[1]), common[0], int(common[1]), len(table)))
    return pd.DataFrame(rows, columns=["model", "spearman", "found", "shared", "shared_found", "total"])
