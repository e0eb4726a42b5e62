"""A comparison laid out as the two papers lay out their results."""

from collections.abc import Sequence
from typing import NamedTuple

from ghirbal.evaluation.scores import MethodScores
from ghirbal.evaluation.tables import MEASURES, ResultTable, averages_record, with_spread
from ghirbal.evaluation.wording import CLASSIFIER_NAMES, percent

_RSAR_AND_LSA = {
    "tfidf": (False, False),
    "rsar": (True, False),
    "lsa": (False, True),
    "rsar-lsa": (True, True),
}


class EnrichmentPair(NamedTuple):
    """One classifier without and with the upper approximation."""

    classifier: str
    plain: MethodScores
    enriched: MethodScores


class SelectionRow(NamedTuple):
    """One classifier after RSAR, LSA, both or neither."""

    classifier: str
    rsar: bool
    lsa: bool
    scores: MethodScores


def enrichment_pairs(results: Sequence[MethodScores]) -> list[EnrichmentPair]:
    """The first paper's figures 5 to 7."""
    found = _unswept(results)
    return [
        EnrichmentPair(name, found["tfidf", classifier], found["trsm", classifier])
        for classifier, name in CLASSIFIER_NAMES.items()
        if {("tfidf", classifier), ("trsm", classifier)} <= found.keys()
    ]


def selection_rows(results: Sequence[MethodScores]) -> list[SelectionRow]:
    """The second paper's table 2."""
    found = _unswept(results)
    rows = [
        SelectionRow(name, rsar, lsa, found[method, classifier])
        for classifier, name in CLASSIFIER_NAMES.items()
        for method, (rsar, lsa) in _RSAR_AND_LSA.items()
        if (method, classifier) in found
    ]
    return rows if any(row.rsar or row.lsa for row in rows) else []


def enrichment_table(results: Sequence[MethodScores]) -> ResultTable:
    columns = {
        f"{pair.classifier} {side}": scores
        for pair in enrichment_pairs(results)
        for side, scores in (("without", pair.plain), ("with", pair.enriched))
    }
    topics = [topic for topic, one in results[0].per_class.items() if one.support and columns]
    f1 = {topic: {name: one.per_class[topic].f1 for name, one in columns.items()} for topic in topics}
    rows = [[str(topic), *map(percent, scores.values())] for topic, scores in f1.items()]
    for heading, measure in MEASURES.items() if columns else ():
        rows.append([heading, *(with_spread(one, measure) for one in columns.values())])
    records = [{"topic": str(topic)} | scores for topic, scores in f1.items()]
    headings = (name.replace(" with", "\nwith") for name in columns)
    note = "F1 without and with it, as in the first paper."
    return ResultTable("Upper approximation", note, ["Topic", *headings], rows, records)


def selection_table(results: Sequence[MethodScores]) -> ResultTable:
    rows, records = [], []
    for classifier, rsar, lsa, scores in selection_rows(results):
        used = ("yes" if stage else "no" for stage in (rsar, lsa))
        rows.append([classifier, *used, *(with_spread(scores, measure) for measure in MEASURES.values())])
        records.append({"classifier": scores.classifier, "rsar": rsar, "lsa": lsa} | averages_record(scores))
    headings = ["Classifier", "RSAR", "LSA", *MEASURES]
    return ResultTable(
        "Feature selection", "RSAR and LSA, as in the second paper.", headings, rows, records, 3
    )


def _unswept(results: Sequence[MethodScores]) -> dict[tuple[str, str], MethodScores]:
    """A swept method has no one result, and its best would have been chosen on the test rows."""
    return {(one.method, one.classifier): one for one in results if not one.settings}
