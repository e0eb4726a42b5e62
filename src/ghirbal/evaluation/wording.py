"""Phrases and numbers as the terminal, the report and the exported tables all show them."""

from collections.abc import Mapping
from typing import Any

from ghirbal.labels import NO_TOPIC, Label

CLASSIFIER_NAMES = {"nb": "Naive Bayes", "svm": "SVM"}


def percent(share: float) -> str:
    """A score out of 100, never rounded to all or to nothing.

    >>> percent(0.8712), percent(0.9999), percent(0.0001), percent(1)
    ('87.1', '99.9', '0.1', '100.0')
    """
    return f"{min(max(share * 100, 0.1), 99.9) if 0 < share < 1 else share * 100:.1f}"


def likelihood(confidence: float) -> str:
    """Confidence is stored rounded, but is never really 1.

    >>> likelihood(0.995), likelihood(1.0)
    ('99.5%', '99.9%')
    """
    return f"{percent(min(confidence, 0.999))}%"


def points(difference: float) -> str:
    """
    >>> points(0.031), points(-0.0001)
    ('+3.1', '+0.0')
    """
    return f"{difference * 100:+z.1f}"


def p_value(probability: float) -> str:
    """
    >>> p_value(0.0312), p_value(0.00001)
    ('0.031', '<0.001')
    """
    return "<0.001" if probability < 0.001 else f"{probability:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def label_text(label: Label) -> str:
    """
    >>> label_text(["joy", "love"]), label_text([]), label_text(3)
    ('joy | love', 'no topic', '3')
    """
    return (" | ".join(map(str, label)) or NO_TOPIC) if isinstance(label, list) else str(label)


def method_name(method: str, classifier: str | None, settings: Mapping[str, Any] | None = None) -> str:
    """A method with its classifier, if the user can choose one, and any settings that were swept.

    >>> method_name("trsm", "nb", {"theta": 2}), method_name("auto", "auto")
    ('trsm + Naive Bayes, theta=2', 'auto')
    """
    name = f"{method} + {CLASSIFIER_NAMES[classifier]}" if classifier in CLASSIFIER_NAMES else method
    swept = (f"{key}={'tuned' if value is None else value}" for key, value in (settings or {}).items())
    return ", ".join([name, *swept])
