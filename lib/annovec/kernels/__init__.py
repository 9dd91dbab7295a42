"""Compiled loops over plain arrays. No pandas, no files, no validation."""
