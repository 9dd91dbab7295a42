"""Public data: download, verify, load."""
