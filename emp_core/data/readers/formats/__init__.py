"""One reader for each file format other than tables."""
