"""A regular package, since IPython 7 puts a `tests` of its own on the path, which would win."""
