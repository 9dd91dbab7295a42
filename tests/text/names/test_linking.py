"""Names, from spaCy's spans to their keys: within a document, through an alias table, and across a corpus."""

import pytest

from annovec.text.annotate import annotate
from annovec.text.names.name_rules import acronyms, fold, surnames

TABLE = """alias,id,label,kind,prior
Paris,paris-fr,Paris,location,0.8
Paris,paris-tx,"Paris, Texas",location,0.15
Jordan,jordan,Jordan,location,0.5
Jordan,michael,Michael Jordan,person,0.5
United States,us,United States,location,1
America,us,,,1
US,us,,,1
Russia,ru,,location,
Russian,ru,,,
Gazprom,gazprom,,organization,
Zorblax Quux,zq,,organization,1
Springfield,springfield,,location,0.1
WHO,who,,organization,1
Congress,capitol,United States Congress,organization,0.9
Congress,inc,Indian National Congress,organization,0.05
"""


@pytest.fixture
def keys(tmp_path):
    """The keys of each text's mentions, with or without `TABLE`."""

    def run(*texts, table=False):
        (tmp_path / "aliases.csv").write_text(TABLE)
        corpus = annotate(list(texts), tmp_path / "corpus", tmp_path / "aliases.csv" if table else None, workers=1)
        ids, mentions = corpus.documents()["id"], corpus.mentions()
        return [list(mentions.loc[mentions["document"] == id_, "key"]) for id_ in ids]

    return run


def test_spellings_fold_together():
    assert fold("U.S.") == fold("the U. S.") == fold("US") != fold("Us")
    assert fold("François Hollande's") == fold("FRANCOIS HOLLANDE")
    assert fold("Kim Jong-un") == fold("Kim Jong Un")
    assert fold("Smith & Co. Inc.") == fold("Smith")
    assert "assad" in surnames("Bashar al-Assad")
    assert acronyms("Federal Bureau of Investigation") == {"FBI", "fboi"}
    assert "US" not in acronyms("University of Sydney")


def test_two_people_who_share_a_surname_stay_apart(keys):
    jane, john, bare = keys("Jane Miller spoke. Miller left.", "John Miller sang. Miller bowed.", "Mr. Miller agreed.")
    assert jane == ["person/Jane_Miller"] * 2
    assert john == ["person/John_Miller"] * 2
    assert bare == ["person/Miller"]


def test_a_bare_surname_follows_the_company_it_keeps(keys):
    *_, first, second = keys(
        "Hillary Clinton spoke in Iowa about Libya.",
        "Bill Clinton spoke in Arkansas about Bosnia.",
        "Clinton flew from Iowa to Libya.",
        "Clinton flew from Arkansas to Bosnia.",
    )
    assert (first[0], second[0]) == ("person/Hillary_Clinton", "person/Bill_Clinton")


def test_an_office_holder_is_not_his_relative(keys):
    others = [f"Donald Trump won {votes} votes in Ohio." for votes in range(40)]
    found, *_ = keys("President Trump arrived in Ohio with Ivanka Trump. Then Trump spoke.", *others)
    assert found == ["person/Donald_Trump", "location/Ohio", "person/Ivanka_Trump", "person/Donald_Trump"]


def test_an_office_holder_is_the_one_whom_the_document_names_later(keys):
    assert keys("President Okonkwo spoke. It was late when Daniel Okonkwo left.") == [["person/Daniel_Okonkwo"] * 2]
    assert keys("President Trump spoke to Ivanka Trump.") == [["person/Trump", "person/Ivanka_Trump"]]


def test_titles_and_possessives_are_no_part_of_a_name(keys):
    assert keys("President Obama spoke. Mr. Obama defended Barack Obama's plan.") == [["person/Barack_Obama"] * 3]


def test_middle_names_merge_unless_they_tell_people_apart(keys):
    found = keys(*(f"{name} spoke." for name in ("John F. Kerry", "John Kerry", "George W. Bush", "George H. Bush")))
    assert found[0] == found[1] == ["person/John_Kerry"]
    assert found[2] != found[3]


def test_an_acronym_follows_its_expansion_even_against_the_table(keys):
    (found,) = keys("The Welsh Housing Office (WHO) met. The WHO said no.", table=True)
    assert found == ["organization/Welsh_Housing_Office"] * 3


def test_a_company_is_one_entity_with_or_without_its_legal_form(keys):
    found = keys("Boeing Co said that sales rose.", "Shares of Boeing fell.")
    assert found == [["organization/Boeing"]] * 2


def test_a_company_goes_by_its_usual_name(keys):
    (found,) = keys("Samsung Electronics Co. grew. " + "Shares of Samsung rose. " * 2)
    assert found == ["organization/Samsung"] * 3


def test_a_nationality_is_its_place_only_if_the_table_says_so(keys):
    text = "The French minister met a Russian diplomat in Germany."
    assert keys(text) == [["location/Germany"]]
    assert keys(text, table=True) == [["location/ru", "location/Germany"]]


def test_the_table_joins_aliases(keys):
    assert keys("They left the U.S. for good.", "He loves America.", table=True) == [["location/us"]] * 2


def test_the_prior_yields_to_company_and_to_kind(keys):
    alone, texan, place, person = keys(
        "She lives in Paris.", "He drove across Texas to Paris.", "She lives in Jordan.", "Mr. Jordan smiled.",
        table=True,
    )  # fmt: skip
    assert (alone, texan[-1]) == (["location/paris-fr"], "location/paris-tx")
    assert (place, person) == (["location/jordan"], ["person/michael"])


def test_the_prior_yields_to_the_documents_country(keys):
    places = ("Ohio", "Mumbai", "Peru")
    found = keys(*(f"Voters in {place} said that Congress had failed." for place in places), table=True)
    assert [own[-1] for own in found] == ["organization/capitol", "organization/inc", "organization/Congress"]


def test_an_unlikely_entry_is_not_taken(keys):
    assert keys("She lives in Springfield.", table=True) == [["location/Springfield"]]


def test_names_that_run_together_are_parted(keys):
    assert keys("He bought Russia's Gazprom.", table=True) == [["location/ru", "organization/gazprom"]]


def test_the_table_finds_names_that_the_pipeline_misses(tmp_path):
    (tmp_path / "aliases.csv").write_text(TABLE)
    text = "Tell us who sold Zorblax Quux to Gazprom."
    corpus = annotate([text], tmp_path / "corpus", tmp_path / "aliases.csv", pipeline="blank:en", workers=1)
    assert list(corpus.mentions()["key"]) == ["organization/zq", "organization/gazprom"]
