"""Reading the dates of documents, and the dates in their text."""
