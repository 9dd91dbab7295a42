"""Embeddings and their file formats."""
