"""One file for each result. Each is a function of a `Comparison`."""
