"""Where names start and end, what kind they are, and who is who, without an alias table."""

import tracemalloc

import numpy as np
import pytest

from annovec.text.annotate import annotate
from annovec.text.names.forms import Form, Name
from annovec.text.names.short_names import follow_short_names

PEOPLE = {
    "Pieter van den Broek spoke. Van den Broek later left. Mr van den Broek smiled.": [
        "Pieter_van_den_Broek",
        "Pieter_van_den_Broek",
        "Pieter_van_den_Broek",
    ],
    "Dominique de Villepin spoke. Mr de Villepin left. De Villepin said no.": [
        "Dominique_de_Villepin",
        "Dominique_de_Villepin",
        "Dominique_de_Villepin",
    ],
    "Mr de Villepin left.": ["de_Villepin"],
    "Ursula von der Leyen met Abdel Fattah al-Sisi. Al-Sisi left.": [
        "Ursula_von_der_Leyen",
        "Abdel_Fattah_al-Sisi",
        "Abdel_Fattah_al-Sisi",
    ],
    "Moon Jae-in met Park Geun-hye and Tsai Ing-wen. Moon left.": [
        "Moon_Jae-in",
        "Park_Geun-hye",
        "Tsai_Ing-wen",
        "Moon_Jae-in",
    ],
    "Donald Trump Jr. spoke of his father, Donald Trump. Donald Jr. left.": [
        "Donald_Trump_Jr.",
        "Donald_Trump",
        "Donald_Trump_Jr.",
    ],
    "Robert F. Kennedy Jr. praised Robert Kennedy. Robert Kennedy Jr. left.": [
        "Robert_Kennedy_Jr.",
        "Robert_Kennedy",
        "Robert_Kennedy_Jr.",
    ],
    "Mr. Hartley opened the door. Mrs. Hartley stayed.": ["Mr_Hartley", "Mrs_Hartley"],
    "John Hartley opened the door. Mrs Hartley stayed. Mr Hartley left.": [
        "John_Hartley",
        "Mrs_Hartley",
        "John_Hartley",
    ],
    "Bill Clinton and Hillary Clinton came. Mrs. Clinton spoke.": [
        "Bill_Clinton",
        "Hillary_Clinton",
        "Hillary_Clinton",
    ],
    "Hillary Clinton and Bill Clinton came. Mr. Clinton spoke.": ["Hillary_Clinton", "Bill_Clinton", "Bill_Clinton"],
    "Miss Bennet sang to Mrs Bennet and Mr Bennet.": ["Miss_Bennet", "Mrs_Bennet", "Mr_Bennet"],
    "Pope Francis spoke. The Pope prayed, and Francis left.": ["Pope_Francis", "Pope_Francis"],
    "Midfielder Valentin Stefan passed to Russian Igor Petrov.": ["Valentin_Stefan", "Igor_Petrov"],
    "President Obama Job Approval fell. It is a hard job, and approval is rare.": ["Obama"],
}
OTHERS = {
    "Mali said no. Lesotho agreed with Kigali and Dhaka. Jordan closed its border.": "Mali Lesotho Kigali Dhaka Jordan",
    "He moved from Andhra Pradesh to Hokkaido.": "Andhra_Pradesh Hokkaido",
    "The UK is wet. Britain is an island, and the United Kingdom is a state.": "United_Kingdom " * 3,
    "Back in #Berlin #ThrowbackThursday with @JaneDoe": "Berlin",
    "GERMANY SIGNS TRADE DEAL\n\nThe deal was signed.": "Germany",
    "POLICE ARREST MAN AFTER CRASH": "",
    "The Government said the State would pay. The Opposition and the Ministry disagreed in November.": "",
    "The Centre said that the Opposition and Parliament had erred.": "",
    "COVID-19 and Ebola spread, and PPE ran out. They used a rapid test kit (RTK), and the RTK failed.": "",
}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")

    def run(*texts):
        mentions = annotate(list(texts), folder, workers=1).mentions()
        return [list(mentions.loc[mentions["document"] == str(at), "key"]) for at in range(len(texts))]

    return run


@pytest.mark.parametrize("text", PEOPLE)
def test_each_person_has_one_whole_name(keys, text):
    assert keys(text) == [[f"person/{name}" for name in PEOPLE[text]]]


@pytest.mark.parametrize("text", OTHERS)
def test_places_are_places_and_common_words_are_nothing(keys, text):
    assert keys(text) == [[f"location/{name}" for name in OTHERS[text].split()]]


@pytest.mark.parametrize("dash", [" - ", " — ", "—", "--", "-", " –"])
def test_a_dateline_ends_at_its_dash(keys, dash):
    assert keys(f"BERLIN{dash}Angela Merkel - arrived late.") == [["location/Berlin", "person/Angela_Merkel"]]


def test_a_name_is_the_kind_that_its_words_say(keys):
    (found,) = keys("Twitter sued Kano State University and the Court of Justice near the Volta River.")
    organizations = ["Twitter", "Kano_State_University", "Court_of_Justice"]
    assert found == [*(f"organization/{name}" for name in organizations), "location/Volta_River"]


def test_the_usual_forms_of_one_name_are_one_entity(keys):
    found = keys("The Ministry of Health met in Fresno, Calif. today.", "The Health Ministry met in California.")
    assert found[0][::2] == found[1] == ["organization/Health_Ministry", "location/California"]


def test_a_word_that_the_corpus_writes_in_lower_case_is_no_name(keys):
    text = "Shares of Vertigo rose, and Vertigo said that it would hire."
    assert len(keys(text)[0]) == 2
    assert keys(text, "He has vertigo.", "Her vertigo is worse.")[0] == []


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("Premier Li Keqiang spoke in Beijing.", "Mr Li sells noodles in Beijing."),
        ("Bill Gates spoke in Seattle.", "Royal Gates opened a hotel."),
        ("Bill Gates spoke in Seattle.", "Mr Gates scored twice in Leeds."),
        ("Leicester City Football Club won. Leicester scored twice.", "She lives in Leicester."),
        ("John Hartley flew from Iowa to Libya.", "Mrs Hartley flew from Iowa to Libya."),
        ("The Farm Safety Agency (FSA) met in Dublin.", "The FSA fought in Syria."),
    ],
)
def test_one_word_joins_no_other_documents_name_without_evidence(keys, full, short):
    named, bare = keys(full, short)
    assert named[0] not in bare and bare


def test_a_wife_and_a_husband_in_two_documents_stay_apart(keys):
    assert keys("Mr Hartley left.", "Mrs Hartley stayed.") == [["person/Mr_Hartley"], ["person/Mrs_Hartley"]]


def test_memory_for_a_shared_surname_grows_with_the_documents_alone():
    def peak(size):
        people = ["Smith", *(f"X{at} Smith" for at in range(size))]
        forms = [Form(name, name, "person", "", "mr") for name in people]
        rows = np.concatenate([np.arange(1, size + 1), np.zeros(size, int)])
        tracemalloc.start()
        follow_short_names(forms, [Name(name.lower(), "person") for name in people], rows, np.arange(2 * size))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(10)
    assert peak(4000) < 9 * peak(1000)  # Four times the documents. Their square would be sixteen.
