"""An analyst's questions to a corpus and its vectors."""
