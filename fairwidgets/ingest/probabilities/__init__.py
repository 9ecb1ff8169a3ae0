"""`fw.Probabilities`: a group column that gives each person's chance of being in each group."""
