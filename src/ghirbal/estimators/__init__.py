"""scikit-learn estimators: the classifier, and each stage of the papers' methods as a transformer."""

from ghirbal.estimators.classifier import GhirbalClassifier
from ghirbal.estimators.terms import TermCounter
from ghirbal.estimators.transformers import (
    LDA,
    LSA,
    PLSA,
    ReductSelector,
    TfidfWeighter,
    UpperApproximation,
)

__all__ = [
    "LDA",
    "LSA",
    "PLSA",
    "GhirbalClassifier",
    "ReductSelector",
    "TermCounter",
    "TfidfWeighter",
    "UpperApproximation",
]
