from dataclasses import replace

import numpy as np
import pytest

import annovec as av
from annovec.models import blocks as module
from annovec.models.blocks import Blocks
from annovec.models.training import Training
from annovec.vectors.vocabulary import Vocabulary


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("with_attributes", [False, True])
def test_an_epoch_takes_each_cell_once_and_threads_share_no_word(threads, with_attributes, monkeypatch):
    monkeypatch.setattr(module, "FEW_CELLS", 10)
    monkeypatch.setattr(module, "CHUNK_ROWS", (700, 700))
    counts = av.window_counts(np.random.default_rng(0).integers(90, size=(200, 9)).astype(str).tolist())
    if with_attributes:
        counts = replace(counts, vocabulary=counts.vocabulary + Vocabulary.of(["pos/NN"]))
    blocks = Blocks(Training(av.Attr2Vec(), 0, threads), counts, tied=True)
    assert blocks.threads == threads
    taken = []
    for work, size in blocks.rounds():
        places = [np.array([at for span in spans for at in range(*span)], int) for _, spans in work]
        words = [{*work[0][0]["left"][own], *work[0][0]["right"][own]} for own in places]
        assert len(set().union(*words)) == sum(map(len, words))
        assert size == sum(map(len, places))
        taken += places
    assert len(set(np.concatenate(taken))) == sum(map(len, taken)) == (counts.left != counts.right).sum()
