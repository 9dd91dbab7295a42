"""Settings and `fit` for each model."""
