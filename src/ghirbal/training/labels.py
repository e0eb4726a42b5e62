"""Labels as users give them."""

from typing import Any

import numpy as np

from ghirbal.arabic.buffers import is_null, require_column
from ghirbal.errors import InputError
from ghirbal.model.model import Model
from ghirbal.model.prediction import Topic


def clean_labels(labels: Any) -> list[Topic | None]:
    """Labels as plain values: no stray spaces, and None for a missing one."""
    require_column(labels, "labels")
    to_list = getattr(labels, "to_pylist", None) or getattr(labels, "tolist", None)
    return [_clean_label(label) for label in (to_list() if to_list else labels)]


def _clean_label(label: Any) -> Topic | None:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, str):
        return label.strip() or None
    if is_null(label):
        return None
    if isinstance(label, int) or (isinstance(label, float) and np.isfinite(label)):
        return label
    raise InputError(f"The label {label!r:.60} is not a string or a number. Give each text one such label.")


def as_topics_of(model: Model, names: list[Topic | None]) -> list[Topic | None]:
    """A file spells the topic 3 as "3" or "3.0", and may use another letter case or the Arabic name."""
    spellings: dict[str, set[Topic]] = {}
    for topic in model.topics:
        for name in (topic, model.arabic_names.get(topic, topic)):
            spellings.setdefault(_loosely(name), set()).add(topic)

    def match(name: Topic) -> Topic:
        exact = [topic for topic in model.topics if str(topic) == str(name)]
        candidates = exact or list(spellings.get(_loosely(name), ()))
        return candidates[0] if len(candidates) == 1 else name

    matched = {name: match(name) for name in set(names) if name is not None}
    return [None if name is None else matched[name] for name in names]


def _loosely(name: Topic) -> str:
    whole, _, fraction = str(name).casefold().partition(".")
    return whole if whole.lstrip("-").isdecimal() and not fraction.strip("0") else str(name).casefold()
