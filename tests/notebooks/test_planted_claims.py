"""Every claim can go both ways. Each page is run on planted scores, and nothing is trained."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from reports import TINY

from annovec.evaluate import measures
from annovec.evaluate.verdicts import CONTRADICTED, HOLDS, SMALLER, UNDECIDED
from annovec.pipeline import Study

SEEDS = [0, 1, 2]
RANDOM = np.random.default_rng(0)


@pytest.fixture
def page(monkeypatch):
    """`page(name, **planters)`. A planter stands in for the step of its name, and gets the model's name first."""

    def run(notebook, parameters={}, **planters):  # noqa: B006
        def value(name, step):
            return planters[step.name](name, *step.arguments[1:]) if step.name in planters else step.value

        def results(_, grid):
            return {name: [value(name, step) for step in steps] for name, steps in grid.items()}

        monkeypatch.setattr(Study, "results", results)
        study = Study({"profile": TINY})
        return study.rerun(notebook, ["illustration"], seeds=SEEDS, attr_seeds=SEEDS, **parameters)

    return run


def verdicts(found, *names):
    return [found.claims[name].verdict for name in names]


@cache
def loaded(step):
    return step.value


def measured(model, items):
    return {"items": items, "entities": not model.startswith("r")}


SIMILARITY = {"similarity_sets": ["Similarity353", "RareWord", "Relatedness353", "MEN", "MTurk"]}
SKILLS = {"rW2V": 0.8, "aW2V": 0.65, "DW_id": 0.5, "DW_log": 0.5, "DW_sqrt": 0.5, "rGLV": 0.35, "aGLV": 0.2}


def correlated(skill):
    """Cosines whose correlation with the ratings is exactly `skill(model, set)`, give or take a seed's luck."""

    def cosines(model, tables):
        items = {}
        for name, step in tables.items():
            human = loaded(step)["score"].to_numpy()
            human, noise = human - human.mean(), np.random.default_rng(0).normal(size=len(human))
            noise -= noise.mean() + human * (noise @ human) / (human @ human)
            r = skill(model, name) + RANDOM.normal(0, 0.002)
            items[name] = r * human / human.std() + (1 - r**2) ** 0.5 * noise / noise.std()
        return measured(model, items)

    return cosines


def as_claimed(model, name):
    related = name in ("Relatedness353", "MEN", "MTurk")
    return SKILLS.get(model.split()[0], 0.95 if related else 0.6)


def test_word_similarity(page):
    names = "E1", "E2", "E3", "E4", "E5"
    found = page("entity-similarity", SIMILARITY, cosines=correlated(as_claimed))
    assert verdicts(found, *names, "E11") == [HOLDS] * 6
    found = page("entity-similarity", SIMILARITY, cosines=correlated(lambda *which: 1 - as_claimed(*which)))
    assert verdicts(found, *names) == [CONTRADICTED] * 5


@pytest.mark.parametrize("changed", ["DW_sqrt", "aW2V in 8 dimensions"])
def test_either_half_of_e11_can_fail(page, changed):
    cosines = correlated(lambda model, name: 0.1 if model == changed else as_claimed(model, name))
    assert verdicts(page("entity-similarity", SIMILARITY, cosines=cosines), "E11") == [CONTRADICTED]


def test_one_small_set_is_listed_and_has_no_veto(page):
    cosines = correlated(lambda *which: 0.7 if which == ("VRS", "MTurk") else as_claimed(*which))
    claim = page("entity-similarity", SIMILARITY, cosines=cosines).claims["E4"]
    assert claim.verdict == HOLDS
    assert claim.listing.set_index("test")["verdict"]["VRS > rW2V (MTurk)"] == CONTRADICTED


def test_equal_models_show_no_effect_as_large_as_the_paper_s(page):
    found = page("entity-similarity", SIMILARITY, cosines=correlated(lambda *_: 0.5))
    assert verdicts(found, "E1") == [SMALLER]


ACCURACY = {"VRS": 0.6, "DW_id": 0.55, "DW_log": 0.55, "rGLV": 0.4, "rW2V": 0.2, "aW2V": 0.2, "aGLV": 0.2}


def answering(accuracy, gain):
    def answers(model, tables):
        items = {}
        for name, step in tables.items():
            hardness = RANDOM.random(len(loaded(step)))
            for formula in measures.FORMULAS:
                items[formula, "normal", name] = (hardness < accuracy[model]).astype(float)
                items[formula, "typed", name] = (hardness < accuracy[model] + gain(model, name)).astype(float)
        return measured(model, items)

    return answers


def on_google(_, name):
    return 0.1 * (name == "GA")


@pytest.mark.parametrize(
    ("accuracy", "gain", "expected"),
    [
        (ACCURACY, on_google, [HOLDS] * 3),
        (
            {model: 0.8 - one for model, one in ACCURACY.items()},
            lambda _, name: 0.1 * (name == "MSR"),
            [CONTRADICTED] * 3,
        ),
        (ACCURACY | {"DW_id": 0.02}, on_google, [HOLDS, HOLDS, CONTRADICTED]),
        (ACCURACY, lambda model, name: 0.1 * (name == "GA" or model == "aGLV"), [HOLDS, CONTRADICTED, HOLDS]),
    ],
    ids=["as claimed", "reversed", "one DeepWalk loses", "typing helps one model on MSR"],
)
def test_analogies(page, accuracy, gain, expected):
    assert verdicts(page("entity-analogies", answers=answering(accuracy, gain)), "E6", "E7", "E8") == expected


def clustered(good, known=lambda name, classes: np.ones(len(classes), bool)):
    def item_vectors(model, tables):
        items = {}
        for name, step in tables.items():
            classes = pd.factorize(loaded(step)["category"])[0]
            vectors = RANDOM.normal(size=(len(classes), 12)) + 20 * np.eye(12)[classes] * model.startswith(good)
            items[name] = np.where(known(name, classes)[:, None], vectors, np.nan)
        return measured(model, items)

    return item_vectors


def test_categories(page):
    assert verdicts(page("entity-categories", item_vectors=clustered("r")), "E9") == [HOLDS]
    assert verdicts(page("entity-categories", item_vectors=clustered("VRS")), "E9") == [CONTRADICTED]


def test_a_set_that_is_nearly_all_one_class_is_left_out(page):
    def known(name, classes):
        return (classes == 0) | (np.arange(len(classes)) == classes.argmax()) | (name == "NewsCities")

    sets = {"category_sets": ["NewsCities", "NewsPoliticians"]}
    found = page("entity-categories", sets, item_vectors=clustered("r", known))
    scores = found.table3.set_index(["dataset", "algorithm", "model"]).sort_index()
    assert found.left_out == ["NewsPoliticians"]
    assert scores["purity"]["NewsPoliticians"].min() > 0.9
    assert scores["purity"]["average"].equals(scores["purity"]["NewsCities"])
    assert scores["corrected"]["NewsCities", "k-means", "rW2V"] == 1
    assert abs(scores["corrected"]["NewsCities", "k-means", "VRS"]) < 0.15
    assert scores["paper"]["average"].isna().all()
    assert verdicts(page("entity-categories", item_vectors=clustered("r", known)), "E9") == [UNDECIDED]


def test_a_set_of_which_few_items_are_known_is_left_out(page):
    few = clustered("r", lambda _, classes: np.arange(len(classes)) % 5 == 0)
    assert page("entity-categories", item_vectors=few).left_out == ["NewsPoliticians"]


@pytest.mark.parametrize(
    ("same_role", "associated", "expected"),
    [("aW2V", "VRS", HOLDS), ("VRS", "VRS", CONTRADICTED), ("aW2V", "aW2V", CONTRADICTED)],
)
def test_neighbours(page, same_role, associated, expected):
    def neighbourhoods(model, *_):
        rates = [0.2 + 0.3 * (model == same_role), 0.2 + 0.3 * (model == associated), 0.5]
        return pd.DataFrame(RANDOM.binomial(10, rates, (200, 3)) / 10, columns=["same_role", "associated", "same_kind"])

    assert verdicts(page("entity-neighbours", neighbourhoods=neighbourhoods), "E10") == [expected]


F1 = {"w_r": 0.5, "w_r+p_r": 0.5, "w_i": 0.6, "w_j": 0.6, "w_i+p_r": 0.7, "w_i+p_i": 0.7, "w_j+p_j": 0.8}


@pytest.mark.parametrize(("sign", "expected"), [(1, HOLDS), (-1, CONTRADICTED)])
def test_topics(page, sign, expected):
    def classify(cell, *_):
        name, kind = cell
        score = 0.5 + sign * (F1[name] - 0.5 + 0.1 * kind.startswith("cnn")) + 0.05 * (sign < 0 and name == "w_j")
        scores = score + RANDOM.normal(0, 0.02, 500)
        return {"articles": pd.DataFrame({"f1": scores, "precision": scores}), "scaling": "centred"}

    def word_losses(model, *_):
        return RANDOM.normal(1 + 0.1 * (sign < 0 and model.startswith("attr2vec")), 0.01, 300)

    found = page("attr2vec-topics", classify=classify, word_losses=word_losses)
    assert verdicts(found, "A1", "A2", "A3", "A4", "A5", "A8") == [expected] * 6


@pytest.mark.parametrize(("better", "expected"), [("attr2vec", HOLDS), ("GloVe", CONTRADICTED)])
def test_similar_against_related(page, better, expected):
    def wordsim(model, listed):
        similar = loaded(listed)[["similar"]]
        return similar.assign(cosine=RANDOM.normal(5 * similar["similar"] * (model == better)))

    found = page("attr2vec-similarity", wordsim=wordsim)
    assert verdicts(found, "A6") == [expected]
    assert found.coverage.startswith("100 of the 100 similar pairs")


@pytest.mark.parametrize(
    ("true", "shuffled", "expected"),
    [((0.2, -0.2), (0, 0), HOLDS), ((0.2, 0.1), (0, 0), CONTRADICTED), ((0.2, -0.2), (0.4, -0.4), CONTRADICTED)],
    ids=["both attract", "general words lean to sport too", "shuffled desks pull harder"],
)
def test_topics_as_magnets(page, true, shuffled, expected):
    def pulls(model, words):
        sport, general = shuffled if "shuffled" in model else true
        return {"pull": RANDOM.normal(np.repeat([sport, 0, general, sport, general], [20, 5, 20, 60, 60]), 0.02)}

    assert verdicts(page("attr2vec-map", pulls=pulls), "A7") == [expected]


def test_all_words_decide_on_topics_and_each_batch_is_tested_beside_them(page):
    def pulls(model, words):
        planted = np.repeat([-0.1, 0, -0.2, 0.3, -0.2], [20, 5, 20, 60, 60]) * ("shuffled" not in model)
        return {"pull": RANDOM.normal(planted, 0.01)}

    claim = page("attr2vec-map", pulls=pulls).claims["A7"]
    assert claim.verdict == HOLDS
    effects = claim.listing.set_index("test")["difference"]
    for which, expected in (("", 0.2), (", the first ones", -0.1), (", the added ones", 0.3)):
        assert effects[f"the true desks > 0 (sport words{which})"] == pytest.approx(expected, abs=0.01)
