# Every parameter of the reproduction, with the value that the notebooks' parameter cells show. A cell that differs from
# this file counts as edited, so change a value in the cell or in a profile, and not here.

notebooks:
  - corpus
  - entity-similarity
  - entity-analogies
  - entity-categories
  - entity-neighbours
  - attr2vec-topics
  - attr2vec-similarity
  - attr2vec-map
  - differences
  - beyond
  - index

corpus: news-articles  # or allsides-bbc, or the path of your documents
documents: null        # a number takes a sample of that many
aliases: null          # wikidata, or the path of an alias table
scheduler: null        # the address of a Dask scheduler

# The entity paper
seeds: [0, 1, 2]
cheap_seeds: null      # other seeds for GloVe and VERSE, which train in minutes
side_seeds: [0]        # for variants: another dimension, sqrt weights, the released code, new models
side_budget: 1.0       # the multiple of the training that the dearer variants get
dim: 100
other_dim: 32          # for the claim that the dimension does not change the ranking
budgets: [0.25]        # for the learning curves: multiples of each model's training
text_shares: [0.25, 0.5]  # for more-text: shares of the articles
models:                # arguments of Word2Vec, GloVe, DeepWalk and Verse
  rW2V: {window: 10, negatives: 8, min_count: 3, subsample: 0.001, add_contexts: false, learning_rate: 0.05, epochs: 8}
  rGLV: {x_max: 10, alpha: 0.5, learning_rate: 0.15, epochs: 12}
  aW2V: {window: 10, negatives: 16, min_count: 3, subsample: 0.001, add_contexts: false, learning_rate: 0.05, epochs: 8}
  aGLV: {x_max: 10, alpha: 0.5, learning_rate: 0.15, epochs: 12}
  DW_id: {weighting: id, walks: 100, length: 4, negatives: 16, subsample: 0.001, learning_rate: 0.1, epochs: 2}
  DW_log: {weighting: log, walks: 100, length: 4, negatives: 16, subsample: 0.001, learning_rate: 0.1, epochs: 2}
  VRS: {weighted: false, decay: false, negatives: 16, learning_rate: 0.025, steps: 2000}
counts: {window: 10, min_count: 5}                                   # arguments of window_counts
graph: {window: 5, term_weight: inverse, min_count: 5, min_weight: 0.3}  # arguments of entity_graph
fusion: {epochs: null, steps: null, min_count: null}                 # arguments of Fusion; null suits the corpus
fusion_seeds: [0]
similarity_sets: [Similarity353, Relatedness353, MEN, RG65, RareWord, MTurk]
category_sets: [NewsCities, NewsPoliticians, NewsCompanies]
kore: false
focus: Barack Obama    # whose neighbours Table 4 shows

# attr2vec
attr_seeds: [0, 1, 2]
attr_model: {dim: 48, epochs: 12, learning_rate: 0.1, x_max: 10, alpha: 0.75}  # of Attr2Vec and its GloVe baseline
attr_counts: {window: 5, min_count: 5, min_weight: 1}
dependencies: {min_count: 5}
topic_task: outlets    # or reuters
cnn_epochs: 3
