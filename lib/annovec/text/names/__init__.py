"""Finding names, merging their spellings and linking them to an alias table."""
