"""Log-odds of probabilities that may be exactly 0 or 1."""

import numpy as np

from fairwidgets.core.arrays import Floats, floats


def log_odds(probabilities: Floats) -> Floats:
    """Exactly 0 or 1 has none, and is put halfway between its end and the most extreme other."""
    to_nearer_end = np.minimum(probabilities, 1 - probabilities)
    # On a grid, the stand-in for a score of 0 may be the smallest float above it.
    nearest = to_nearer_end[to_nearer_end > 1e-300].min(initial=0.5)
    margin = max(nearest / 2, 1e-12)
    inside = np.clip(probabilities, margin, 1 - margin)
    return floats(np.log(inside / (1 - inside)))
