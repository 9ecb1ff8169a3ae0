"""Words for groups that are known only as probabilities, where every gap has two estimates."""
