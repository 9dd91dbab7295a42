# The papers' own epochs and steps. docs/reproduction.md gives the cost, and the rule for the number of seeds.
extends: full

notebooks:
  - corpus
  - annotation-quality
  - entity-similarity
  - entity-analogies
  - entity-categories
  - entity-neighbours
  - attr2vec-topics
  - attr2vec-similarity
  - attr2vec-map
  - differences
  - more-training
  - more-text
  - our-side
  - beyond
  - index

seeds: [0, 1, 2]
cheap_seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
side_budget: 0.25
budgets: [0.25, 0.5]
models:
  rW2V: {subsample: 0.001, epochs: 100}
  rGLV: {epochs: 100}
  aW2V: {subsample: 0.001, epochs: 100}
  aGLV: {epochs: 100}
  DW_id: {epochs: 100}
  DW_log: {epochs: 100}
  VRS: {steps: 50000}

attr_seeds: [0, 1, 2, 3, 4, 5]  # Three more after the first look, by the rule.
attr_model: {epochs: 100}  # The paper gives no number.
cnn_epochs: 100
