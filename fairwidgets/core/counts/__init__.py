"""Scores counted by group, stratum and outcome; their scales; and withholding."""
