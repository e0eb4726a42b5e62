"""Rough sets on dense and sparse matrices. Nothing here knows of text."""

from ghirbal.roughsets.approximations import (
    dependency,
    indiscernibility_classes,
    lower_approximation,
    positive_region,
    rough_membership,
    upper_approximation,
)
from ghirbal.roughsets.reducts import quickreduct
from ghirbal.roughsets.tolerance import (
    enriched_weights,
    inverse_document_frequency,
    tolerance_classes,
    tolerance_lower_approximation,
    tolerance_membership,
    tolerance_upper_approximation,
)

__all__ = [
    "dependency",
    "enriched_weights",
    "indiscernibility_classes",
    "inverse_document_frequency",
    "lower_approximation",
    "positive_region",
    "quickreduct",
    "rough_membership",
    "tolerance_classes",
    "tolerance_lower_approximation",
    "tolerance_membership",
    "tolerance_upper_approximation",
    "upper_approximation",
]
