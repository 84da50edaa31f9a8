"""Scores against gold data, beside baselines. Each scorer returns one flat dictionary of percentages and counts."""

from typing import SupportsFloat

import numpy as np

type Scores = dict[str, float]
RESAMPLES = 1000


def percent(part: SupportsFloat, whole: float) -> float:
    return round(100 * float(part) / whole, 1) if whole else 0.0


def interval(right: int, wrong: int, unanswered: int = 0) -> tuple[float, float]:
    """A 95% bootstrap interval for F1, which is precision if all are answered.

    Items are of three kinds, so resampling them is one multinomial draw.
    """
    total = right + wrong + unanswered
    if not total:
        return 0.0, 0.0
    shares = np.array([right, wrong, unanswered]) / total
    hits, misses, _ = np.random.default_rng(0).multinomial(total, shares, RESAMPLES).T
    low, high = np.quantile(200 * hits / (hits + misses + total), [0.025, 0.975])
    return round(float(low), 1), round(float(high), 1)
