"""The results, in a folder for each question. Each is a function of a `Comparison`."""
