# The notebooks of this release with their parameters, and the files of its reports with their columns.
parameters:
  annotation-quality: [profile, scheduler]
  attr2vec-map: [aliases, attr_counts, attr_model, attr_seeds, corpus, documents, profile, scheduler]
  attr2vec-similarity: [aliases, attr_counts, attr_model, attr_seeds, corpus, dependencies, documents, profile, scheduler]
  attr2vec-topics: [aliases, attr_counts, attr_model, attr_seeds, cnn_epochs, corpus, documents, profile, scheduler, topic_task]
  beyond: [aliases, attr_counts, attr_model, category_sets, corpus, counts, dim, documents, fusion, fusion_seeds, graph,
    kore, models, profile, scheduler, seeds, side_seeds, similarity_sets]
  corpus: [aliases, corpus, counts, documents, graph, profile, scheduler]
  differences: [aliases, attr_counts, attr_model, attr_seeds, cnn_epochs, corpus, counts, dim, documents, graph, models,
    profile, scheduler, seeds, side_seeds, similarity_sets, topic_task]
  entity-analogies: [aliases, corpus, counts, dim, documents, graph, models, profile, scheduler, seeds]
  entity-categories: [aliases, category_sets, corpus, counts, dim, documents, graph, models, profile, scheduler, seeds]
  entity-neighbours: [aliases, corpus, counts, dim, documents, focus, graph, models, profile, scheduler, seeds]
  entity-similarity: [aliases, budgets, corpus, counts, dim, documents, graph, models, profile, scheduler, seeds, similarity_sets]
  index: [aliases, attr_counts, attr_model, attr_seeds, budgets, category_sets, cnn_epochs, corpus, counts, dependencies,
    dim, documents, focus, fusion, fusion_seeds, graph, kore, models, other_dim, profile, scheduler, seeds, side_seeds,
    similarity_sets, topic_task]
  more-training: [aliases, attr_counts, attr_model, attr_seeds, budgets, category_sets, cnn_epochs, corpus, counts, dependencies,
    dim, documents, graph, models, profile, scheduler, seeds, similarity_sets, topic_task]
  speed: [attempt, batches, cooccur, corpus, count_epochs, documents, epochs, glove, growth_corpus, parse_words, peers,
    pword2vec, rows, seeds, stages, steps, tiny, verse, walks, words]
  your-corpus: [aliases, corpus, date, dayfirst, dim, encoding, epochs, focus, folder, id, min_count, pipeline, scheduler,
    seed, sheet, spans, text, threads, wiki_links]
files:
  reproduction:
    README.md: []
    attr2vec-map.html: []
    attr2vec-similarity.html: []
    attr2vec-topics.html: []
    beyond.html: []
    corpus.html: []
    differences.html: []
    entity-analogies.html: []
    entity-categories.html: []
    entity-neighbours.html: []
    entity-similarity.html: []
    figures/attr2vec_curves.png: []
    figures/attr2vec_figure3_curve.png: []
    figures/attr2vec_figure4_topics.png: []
    figures/entity_curves.png: []
    figures/entity_figure1_cities.png: []
    figures/entity_figure2_neighbours.png: []
    figures/entity_losses.png: []
    figures/overview.png: []
    index.html: []
    record.json: []
    tables/attr2vec_figure3_auc.csv: [model, context, pr_auc, sd, chance, found, total, paper]
    tables/attr2vec_figure4_pull.csv: [label, category, pull]
    tables/attr2vec_table1_topics.csv: [embedding, input, classifier, f1, sd, precision, threshold, epoch, penalty, paper,
      paper_precision]
    tables/attr2vec_tied_baseline.csv: [embedding, input, classifier, f1, sd, precision, threshold, epoch, penalty, paper,
      paper_precision]
    tables/attr2vec_tied_tests.csv: [test, difference, low, high, verdict]
    tables/beyond_candidates.csv: [model, MEN, entity purity, location analogies, mean]
    tables/beyond_fusion.csv: [model, Table 1 mean, sd, similarity without MEN, entity purity, location analogies]
    tables/beyond_tests.csv: [test, difference, low, high, verdict]
    tables/claim_tests.csv: [id, test, difference, low, high, margin, verdict]
    tables/claims.csv: [id, claim, verdict, tests_holding, deciding_test, difference, low, high]
    tables/corpus_sizes.csv: [what, ours, paper]
    tables/costs.csv: [model, runs, seconds_a_run, core_hours, core_hours_at_paper_budget]
    tables/differences.csv: [score, model, change, ours, changed, paper, explained]
    tables/differences_skipgram.csv: [windows within, epochs, Table 1 mean, Google analogies]
    tables/entity_curves.csv: [model, budget, pearson]
    tables/entity_neighbour_kinds.csv: [model, same_kind, associated]
    tables/entity_table1_similarity.csv: [dataset, model, pearson, sd, spearman, shared, found, shared_found, total, paper]
    tables/entity_table2_analogy.csv: [formula, variant, dataset, model, accuracy, sd, shared, found, shared_found, total,
      paper]
    tables/entity_table3_categorization.csv: [algorithm, dataset, model, purity, sd, chance, shared, found, shared_found,
      total, paper]
    tables/entity_table4_neighbours.csv: [model, rank, type, neighbour, cosine, key, paper_type, paper_neighbour, paper_cosine]
  annotation-quality:
    annotation-quality.html: []
    tables/annotation_dates.csv: [benchmark, system, precision, recall, F1, gold mentions]
    tables/annotation_linking.csv: [benchmark, system, precision, recall, F1, gold mentions]
    tables/annotation_linking_errors.csv: [error, mentions, commonest]
    tables/annotation_merging.csv: [benchmark, system, precision, recall, F1, gold mentions]
  kore:
    tables/beyond_kore.csv: [model, spearman, found, shared, shared_found, total]
  more-training:
    figures/training_entity.png: []
    figures/training_topics.png: []
    index.html: []
    more-training.html: []
    record.json: []
    tables/training_areas.csv: [budget, model, pr_auc]
    tables/training_entity.csv: [budget, measure, model, own, shared]
    tables/training_lengths.csv: [budget, model, epochs_or_steps, seconds]
    tables/training_rare_words.csv: [words seen at least, Table 1 mean, pairs]
    tables/training_tests.csv: [budget, id, test, difference, low, high, margin, verdict]
    tables/training_topics.csv: [budget, input, classifier, f1]
    tables/training_verdicts.csv: [id, claim, budget, verdict]
  your-corpus:
    figures/loss.png: []
    figures/network.png: []
    index.html: []
    record.json: []
    tables/entities.csv: [key, kind, label, count]
    tables/map.csv: [key, label, kind, x, y]
    tables/neighbours.csv: [key, label, kind, similarity]
    vectors.parquet: []
    vectors.txt: []
    your-corpus.html: []
  speed:
    index.html: []
    record.json: []
    speed.html: []
    tables/speed_all_cores.csv: [row, peer, threads, our wall, our CPU, peer's wall, peer's CPU, wall ratio, our quality,
      peer's quality]
    tables/speed_estimates.csv: [stage, 'entity paper, core-hours', 'entity paper, GB', 'attr2vec paper, core-hours',
      'attr2vec paper, GB']
    tables/speed_growth.csv: [stage, 'words, large', 'seconds, small', 'seconds, large', 'GB, small', 'GB, large', 'GB,
        base', "input \xD7", "output \xD7", "time \xD7", "memory \xD7"]
    tables/speed_growth_runs.csv: [stage, words, cpu, wall, peak_gb, base_gb, input, output, sentences]
    tables/speed_limits.csv: [row, limit, ours, machine, share]
    tables/speed_ratios.csv: [row, work, size, peer, our seconds, peer's seconds, ratio, lowest, highest, target, measure,
      our quality, our sd, peer's quality, peer's sd, verdict]
    tables/speed_runs.csv: [row, seed, threads, cpu, wall, quality, peer_cpu, peer_wall, peer_quality, size, limit, amount]
    tables/speed_two_threads.csv: [work, one thread, two threads, speed-up, same bits]
