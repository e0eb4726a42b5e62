"""Accuracy from a few reviewed posts."""

from collections.abc import Sequence

FEWEST_LABELS_FOR_AN_ESTIMATE = 20
FEWEST_RANDOM_POSTS = 10


def sample_accuracy(are_right: Sequence[bool]) -> dict[str, float | None]:
    """The share of right answers in a random sample, with its 95% interval, if there are enough.

    >>> sample_accuracy([True] * 20)
    {'posts': 20, 'accuracy': 1.0, 'low': 0.81, 'high': 1.0}
    """
    right, trials = sum(are_right), len(are_right)
    if trials < FEWEST_RANDOM_POSTS:
        return {"posts": trials, "accuracy": None, "low": None, "high": None}
    centre, margin = (right + 2) / (trials + 4), margin_of_error(right / trials, trials)
    low, high = round(max(centre - margin, 0.0), 2), round(min(centre + margin, 1.0), 2)
    return {"posts": trials, "accuracy": right / trials, "low": low, "high": high}


def margin_of_error(share: float, trials: int) -> float:
    """Half of Agresti and Coull's 95% interval, which stays honest when every answer is right.

    >>> round(margin_of_error(1.0, 20), 2)
    0.11
    """
    eased = (share * trials + 2) / (trials + 4)
    return 1.96 * (eased * (1 - eased) / (trials + 4)) ** 0.5
