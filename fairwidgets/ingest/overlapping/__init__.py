"""`fw.Overlapping`: groups of which a person can be in several.

`answers` reads each row's groups, and `levels` makes a factor of those. Its buckets are the
combinations that occur, so that everyone is still counted in exactly one bucket.
"""
