"""Older model files, as today's format would hold them."""

from typing import Any

import numpy as np

from ghirbal.labels import NO_TOPIC_ID
from ghirbal.model.task import DEFAULT_PRECISION


def upgraded(header: dict[str, Any]) -> dict[str, Any]:
    for migrate in (_from_format_1, _from_format_2)[header["version"] - 1 :]:
        header = migrate(header)
    return header


def _from_format_2(header: dict[str, Any]) -> dict[str, Any]:
    """The task is what the model's parts show of it."""
    kind, decider, promise = header["decider"]["kind"], header["decider"]["settings"], header["promise"]
    if kind == "one-topic":
        decider = decider | {"inverse_temperature": decider["sharpness"], "needs_majority": True}
    # With no promise, the threshold is the precision that was asked for, if that was higher than usual.
    asked = decider["threshold"] if DEFAULT_PRECISION < decider["threshold"] < 1 else DEFAULT_PRECISION
    task = {
        "open": NO_TOPIC_ID in decider["topic_of_column"] and header["priors"][-1] > 0,
        "several": kind != "one-topic",
        "opinions": "negation" in header["scorer"]["settings"],
        "keywords": header["summary"]["chosen"] == {"from": "keywords"},
        "precision": promise["precision"] if promise else asked,
    }
    return header | {"decider": {"kind": kind, "settings": decider}, "task": task, "note_keys": {}}


def _from_format_1(header: dict[str, Any]) -> dict[str, Any]:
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
