"""How a review knows the model that it starts from, and that model's topics."""

import hashlib
import json
from collections.abc import Sequence

from ghirbal.model.model import Model
from ghirbal.review.changes import LoggedChange
from ghirbal.review.log import Review, unused_name


def identity(model: Model) -> str:
    """A hash of the topics and scores. The file's own bytes differ between systems and releases."""
    digest = hashlib.sha256(json.dumps(model.topics).encode())
    for _, array in sorted(model.scorer.state()[1].items()):
        digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return digest.hexdigest()


def bound_keys(changes: Sequence[LoggedChange], model_identity: str) -> list[str] | None:
    """The keys that the log has given this model's topics, if it has met the model."""
    bindings = (change.details for change in changes if change.kind == "bind")
    return next((binding["keys"] for binding in bindings if binding["model"] == model_identity), None)


def matched_keys(changes: Sequence[LoggedChange], model: Model) -> list[str]:
    """Keys for a new model's topics. It may have come from this review, so names are matched first."""
    names = [str(topic) for topic in model.topics]
    review = Review.replay(changes, [])
    present = review.topic_names([key for key in review.names if key not in review.successors])
    by_name = {name: key for key, name in present.items()}
    if not any(change.kind == "bind" for change in changes):
        # Format 1 took a starting model's topics for their keys.
        by_name |= {key: key for key in present}
    taken = {by_name[name] for name in names if name in by_name}
    keys = []
    for name in names:
        keys.append(by_name[name] if name in by_name else unused_name(name, taken))
        taken.add(keys[-1])
    return keys if len(set(keys)) == len(keys) else names
