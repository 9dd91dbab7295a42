import pytest

import annovec as av

NODES = "0\tL_11\tNew York\n1\tA_2\tJane Doe\n2\tT_0\tnull\n"
SYMBOLS = '"NN",0,2\n"cat",1,0\n",",2,0\n"NN",3,0\n"dobj_cat",4,5\n"""",5,0\n'


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        return tmp_path / name

    return write


def test_annotated_text_gets_our_keys(write):
    sentences = av.legacy.read_annotated_text(write("corpus.txt", "L_0 A_12 T_0 \n\nO_1 D_3 T_0 \n"))
    assert list(sentences) == [["location/0", "person/12", "T_0"], ["organization/1", "date/3", "T_0"]]
    assert sentences.vocabulary.kinds[:3] == ["location", "person", "term"]
    assert sentences.vocabulary.counts.tolist() == [1, 1, 2, 1, 1]


@pytest.mark.parametrize("edges", ["0 1 2.5\n1 0 2.5\n1\t2\t0.5\n", "L_11 A_2 2.5\nT_0 A_2 0.5\n"])
def test_edges_by_index_or_id_count_once(write, edges):
    graph = av.legacy.read_graph(write("nodes.txt", NODES), write("edges.txt", edges))
    assert graph.neighbours("person/2").values.tolist() == [
        ["location/11", "New York", "location", 2.5],
        ["null", "null", "term", 0.5],
    ]


@pytest.mark.parametrize("line", ["0 9 1", "0 1 -1", "0 1 1,5", "0"])
def test_a_bad_edge_is_named(write, line):
    with pytest.raises(av.InputError, match="edges.txt, line 2"):
        av.legacy.read_graph(write("nodes.txt", NODES), write("edges.txt", f"0 2 1\n{line}\n"))


def test_a_node_whose_id_is_an_earlier_node_s_word_is_refused(write):
    with pytest.raises(av.InputError, match="nodes.txt, line 2"):
        av.legacy.read_graph(write("nodes.txt", "0 T_1 cat\n1 cat\n2 T_3 dog\n"), write("edges.txt", "1 2 5\n"))


def test_cooccurrences_split_into_a_pair_and_attributes(write):
    rows = "1.5 2:1.0 0:2.0 1:1.0\n2 3:2.0\n1 4:1 5:1 0:0.5\n"
    counts = av.legacy.read_cooccurrences(write("Cooccur.csv", rows), write("Word2Id.csv", SYMBOLS))
    assert counts.vocabulary.keys[counts.paired :] == ["pos/NN"]
    assert counts.to_frame().values.tolist() == [
        ["cat", ",", {"pos/NN": 2}, 1.5],
        ["NN", "NN", {}, 2],
        ["context/dobj_cat", '"', {"pos/NN": 0.5}, 1],
    ]


@pytest.mark.parametrize("rows", ["1 1:1 9:1", "0 1:1 2:1", "1 1:1 0:1", "1 1:1 2:1 3:1", "1 1:1 2", "1 1:0.5 2:1"])
def test_a_bad_row_of_counts_is_named(write, rows):
    with pytest.raises(av.InputError, match="Cooccur.csv, line 1"):
        av.legacy.read_cooccurrences(write("Cooccur.csv", rows), write("Word2Id.csv", SYMBOLS))


def test_an_empty_counts_file_has_no_pairs(write):
    with pytest.raises(av.InputError, match="no pairs"):
        av.legacy.read_cooccurrences(write("Cooccur.csv", ""), write("Word2Id.csv", SYMBOLS))
