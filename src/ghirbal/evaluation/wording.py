"""Phrases that the terminal and the report share."""

from ghirbal.evaluation.results import Certainty, Comparison, Evaluation

CLASSIFIER_NAMES = {"nb": "Naive Bayes", "svm": "SVM"}


def percent(share: float) -> str:
    """A score out of 100.

    >>> percent(0.8712)
    '87.1'
    """
    return f"{share * 100:.1f}"


def method_name(method: str, classifier: str | None) -> str:
    """A method with its classifier, if the user can choose one.

    >>> method_name("trsm", "nb"), method_name("auto", "auto")
    ('trsm + Naive Bayes', 'auto')
    """
    return f"{method} + {CLASSIFIER_NAMES[classifier]}" if classifier in CLASSIFIER_NAMES else method


def headline(result: Evaluation | Comparison) -> str:
    """What was tested, and how."""
    if isinstance(result, Comparison):
        subject = f"{len(result.results)} methods" if len(result.results) > 1 else "1 method"
    else:
        subject = f"method {method_name(result.method, result.classifier)}"
    return f"{subject}, {result.protocol}, {result.tested:,} {'row' if result.tested == 1 else 'rows'} tested"


def sure_verdict(certainty: Certainty) -> str:
    """How the sure rows fared against the promise."""
    if certainty.sure_precision is None:
        return "None was sure."
    promised = certainty.promised_precision
    promise = "no precision was promised" if promised is None else f"{promised * 100:g}% was promised"
    return f"{certainty.sure_precision:.1%} of them were right; {promise}."
