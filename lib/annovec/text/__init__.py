"""From documents to a Corpus."""
