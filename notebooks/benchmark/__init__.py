"""The benchmark behind `make speed`: each trainer beside its peer and the machine's limits, and how stages grow."""
