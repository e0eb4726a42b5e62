"""A comparison laid out as the two papers lay out their results."""

from dataclasses import dataclass

from ghirbal.evaluation.results import Comparison, MethodScores
from ghirbal.evaluation.wording import CLASSIFIER_NAMES
from ghirbal.training.options import CLASSIFIERS

_RSAR_AND_LSA = {
    "tfidf": (False, False),
    "rsar": (True, False),
    "lsa": (False, True),
    "rsar-lsa": (True, True),
}


@dataclass(frozen=True)
class Enrichment:
    """One classifier without and with the upper approximation."""

    classifier: str
    plain: MethodScores
    enriched: MethodScores


@dataclass(frozen=True)
class Selection:
    """One classifier after RSAR, LSA, both or neither."""

    classifier: str
    rsar: bool
    lsa: bool
    scores: MethodScores


def enrichment_table(comparison: Comparison) -> list[Enrichment]:
    """The first paper's figures 5 to 7."""
    return [
        Enrichment(CLASSIFIER_NAMES[classifier], plain, enriched)
        for classifier in CLASSIFIERS
        if (plain := comparison.find("tfidf", classifier))
        and (enriched := comparison.find("trsm", classifier))
    ]


def selection_table(comparison: Comparison) -> list[Selection]:
    """The second paper's table 2."""
    rows = [
        Selection(CLASSIFIER_NAMES[classifier], rsar, lsa, scores)
        for classifier in CLASSIFIERS
        for method, (rsar, lsa) in _RSAR_AND_LSA.items()
        if (scores := comparison.find(method, classifier))
    ]
    return rows if any(row.rsar or row.lsa for row in rows) else []
