"""Profiles, the grid of models and seeds, and the cache behind the notebooks."""
