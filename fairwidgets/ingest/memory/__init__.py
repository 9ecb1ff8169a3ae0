"""Count rows that fit in memory, and remember enough of each to count them again."""
