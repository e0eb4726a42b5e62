"""Older model files, as today's format would hold them."""

from typing import Any

import numpy as np


def from_format_1(header: dict[str, Any]) -> dict[str, Any]:
    """A model that never answers "no topic", and always gives the topic with the highest score."""
    old, summary, n_topics = header["calibration"], header["summary"], len(header["topics"])
    decider = {
        "topic_of_column": list(range(n_topics)),
        "sharpness": old["sharpness"],
        "offsets": old["offsets"],
        "mixing": [weight for row in old["mixing"] for weight in row],
        "threshold": old["threshold"],
        "always_threshold": old["threshold"],
        "least_odds": 0.0,
        "refuses": True,
    }
    promise = {"precision": summary["promised_precision"], "sure_share": summary["sure_share"]}
    # The labels' mix was not kept. The offsets hold a part of it, and nothing else does.
    odds = np.exp(np.subtract(old["offsets"], max(old["offsets"])))
    return header | {
        "decider": {"kind": "one-topic", "settings": decider},
        "priors": [*odds / odds.sum(), 0.0],
        "promise": promise["precision"] and promise | {"no_topic_share": 0.0, "covers": "training texts"},
        "from_labels": summary["chosen"] != {"from": "keywords"},
        "spellings": {},
    }
