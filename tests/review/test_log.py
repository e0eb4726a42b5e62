"""Any run of steps, undos and redos, from any tabs."""

import random

import pytest

from ghirbal.review.changes import LoggedChange
from ghirbal.review.log import Review
from ghirbal.review.undoing import reversal

STARTING_KEYS = ["a", "b", "c"]


def a_step(review, number, chance):
    keys, new = list(review.keys), {f"new {number}": f"new {number}", f"other {number}": f"other {number}"}
    steps = [
        ("labels", {"labels": {f"post {number}": [chance.choice(keys)]}}),
        ("labels", {"labels": {f"post {number}": []}}),
        ("add", {"names": dict([new.popitem()])}),
        ("start", {"basis": "keywords", "names": new}),
        ("start", {"basis": "model"}),
    ]
    if len(keys) > 1:
        steps.append(("merge", {"topics": keys[:1], "into": keys[-1]}))
    return chance.choice(steps)


@pytest.mark.parametrize("seed", range(40))
def test_no_correction_is_lost_and_an_undo_can_always_be_taken_back(seed):
    chance, changes = random.Random(seed), []

    def record(kind, details):
        changes.append(LoggedChange(len(changes) + 1, "", kind, details))
        return Review.replay(changes, STARTING_KEYS)

    review = Review.replay([], STARTING_KEYS)
    for number in range(30):
        if not review.steps or chance.random() < 0.7:
            review = record(*a_step(review, number, chance))
            continue
        step, before = chance.choice(review.steps), review
        review = record(*reversal(changes, STARTING_KEYS, step))
        if step.id in review.undos:
            assert review.keys.keys().isdisjoint(step.details.get("names", ()))
            if chance.random() < 0.5:
                review = record(*reversal(changes, STARTING_KEYS, step))
                assert (review.keys, review.labels) == (before.keys, before.labels)
        standing = [one for one in review.steps if one.kind == "labels" and one.id not in review.undos]
        assert len(review.labels) + len(review.set_aside) == len(standing)
        assert all(key in review.keys for label in review.labels.values() for key in label)
