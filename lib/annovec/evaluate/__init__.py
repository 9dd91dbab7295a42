"""From vectors to scores. Each evaluator reports its coverage, and `shared_with` limits it to shared items."""

from annovec.evaluate.analogies import analogy
from annovec.evaluate.categories import categorization
from annovec.evaluate.maps import neighbours, tsne
from annovec.evaluate.word_pairs import similar_against_related, similarity

__all__ = ["analogy", "categorization", "neighbours", "similar_against_related", "similarity", "tsne"]
