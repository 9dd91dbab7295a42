# The words that a report shows its readers. The CSV files keep the raw names.

# A page explains each code under the first table or figure that uses it. A verdict has the meaning in its place.
codes:
  rW2V: word2vec on raw text
  rGLV: GloVe on raw text
  aW2V: word2vec on annotated text
  aGLV: GloVe on annotated text
  DW_id: DeepWalk with plain weights
  DW_log: DeepWalk with log weights
  DW_sqrt: DeepWalk with square-root weights
  VRS: VERSE on the graph
  CBOW: word2vec that predicts a word from its context
  PMI: pointwise mutual information
  w_r: random word vectors
  w_r+p_r: random word and tag vectors
  w_i: GloVe's word vectors
  w_i+p_r: GloVe's word vectors with random tag vectors
  w_i+p_i: GloVe's word and tag vectors
  w_j: attr2vec's word vectors
  w_j+p_j: attr2vec's word and tag vectors
  w_t+p_t: tied GloVe's word and tag vectors
  Similarity353: the similar pairs of WordSim353
  Relatedness353: the related pairs of WordSim353
  MEN: 3,000 word pairs rated for relatedness
  RG65: 65 noun pairs rated for similarity
  RareWord: 2,034 pairs of rare words rated for similarity
  SimLex-999: 999 word pairs rated for similarity alone
  MTurk: 287 word pairs rated for relatedness
  GA: Google's questions
  MSR: Microsoft's questions
  AC: agglomerative clustering
  ESSLLI_1a: 44 concrete nouns in 6 classes
  ESSLLI_2c: 45 verbs in 9 classes
  NewsCities: our set of cities by region
  NewsPoliticians: our set of politicians by party
  NewsCompanies: our set of companies by industry
  KORE: a set of entities ranked by how related they are
  SPO: attr2vec's code for the topic sport
  x_max: the count from which GloVe gives a pair its full weight

# These are replaced wherever they stand in a table, a figure or a verdict.
names:
  logistic_regression: logistic regression
  cnn_static: static CNN
  cnn_non_static: non-static CNN
  Table 1 mean: mean word similarity
  Table 3 mean: mean purity

# These are replaced above a column and beside an axis.
headings:
  dataset: test set
  pearson: Pearson's r
  spearman: Spearman's ρ
  sd: standard deviation
  f1: topic F1, %
  pr_auc: area under the curve
  found: items known
  shared: on the items that all know
  shared_found: items that all know
  total: items in the set
  low: 95% interval from
  high: to
  budget: multiple of our training
  pos: word class
  dep: arc
  same_role: people in the same role
  associated: related entities in other roles
  same_kind: people in any role
  paper_type: paper's type
  paper_neighbour: paper's neighbour
  paper_cosine: paper's cosine
  shuffled: pull with shuffled desks
  core_minutes: core-minutes
  core_hours: core-hours
  core_hours_at_paper_budget: core-hours at the papers' budgets
