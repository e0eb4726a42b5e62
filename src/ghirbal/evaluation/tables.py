"""Results as tables: rounded for a reader, and in full for a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from ghirbal.evaluation.scores import Averages, MethodScores, Scores
from ghirbal.evaluation.wording import p_value, percent, points
from ghirbal.labels import of_one_type
from ghirbal.notebook import html_table

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

MEASURES = {"Precision": "precision", "Recall": "recall", "Macro-F1": "macro_f1"}


@dataclass(frozen=True)
class ResultTable:
    title: str
    note: str
    headings: list[str]
    rows: list[list[str]]
    """Scores out of 100, rounded."""
    records: list[dict[str, Any]]
    """Scores from 0 to 1, each in a column of its own."""
    text_columns: int = 1
    """The first so many hold words, and the rest numbers."""

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.records, infer_schema_length=None)

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.records)

    def _repr_html_(self) -> str:
        return html_table(f"{self.title}. {self.note}", self.headings, self.rows)


def with_spread(scores: Scores, measure: str) -> str:
    return f"{percent(getattr(scores, measure))} ± {getattr(scores.spread, measure) * 100:.1f}"


def averages_record(scores: Scores) -> dict[str, float]:
    return {
        f"{measure}{suffix}": getattr(source, measure)
        for measure in (*MEASURES.values(), "accuracy")
        for suffix, source in (("", scores), ("_spread", scores.spread))
    }


def spread_note(scores: Scores) -> str:
    return (
        f"± is {'the standard deviation between folds' if len(scores.folds) > 1 else 'the standard error'}."
    )


def topic_table(scores: Scores) -> ResultTable:
    each = dict(zip(of_one_type(scores.topics), scores.per_class.values(), strict=True))
    rows = [
        [str(topic), f"{one.support:,}", *map(percent, (one.precision, one.recall, one.f1))]
        for topic, one in each.items()
    ]
    rows.append(["Average", "", *(percent(getattr(scores, measure)) for measure in MEASURES.values())])
    records = [{"topic": topic, **vars(one)} for topic, one in each.items()]
    headings = ["Topic", "Rows", "Precision", "Recall", "F1"]
    return ResultTable("By topic", "Every topic counts the same in the average.", headings, rows, records)


def method_table(results: Sequence[MethodScores]) -> ResultTable:
    rows = [[one.name, *(with_spread(one, measure) for measure in MEASURES.values())] for one in results]
    records = [
        {"name": one.name, "method": one.method, "classifier": one.classifier}
        | {name: one.settings.get(name) for other in results for name in other.settings}
        | averages_record(one)
        for one in results
    ]
    return ResultTable("All methods", spread_note(results[0]), ["Method", *MEASURES], rows, records)


def difference_table(results: Sequence[MethodScores], test: str) -> ResultTable:
    pairs = [(one.name, difference) for one in results for difference in one.differences]
    rows = [
        [
            name,
            one.against,
            points(one.macro_f1),
            f"{points(one.low)} to {points(one.high)}",
            p_value(one.p_value),
        ]
        for name, one in pairs
    ]
    records = [{"name": name, **vars(one)} for name, one in pairs]
    headings = ["Method", "Against", "Gain", "95% interval", "p"]
    return ResultTable("Differences in macro-F1", test, headings, rows, records, text_columns=2)


def fold_table(named: Mapping[str, Scores]) -> ResultTable:
    rows, records = [], []
    for name, scores in named.items():
        for fold in scores.folds:
            tuned = ", ".join(f"{key}={fold.chosen[key]}" for key in ("theta", "rank") if key in fold.chosen)
            rows.append(
                [name, tuned, str(fold.seed), str(fold.fold), f"{fold.rows:,}", percent(fold.macro_f1)]
            )
            records.append(
                {"name": name, "seed": fold.seed, "fold": fold.fold, "rows": fold.rows}
                | {field.name: getattr(fold, field.name) for field in fields(Averages)}
                | fold.chosen
            )
    headings = ["Method", "Setting", "Seed", "Fold", "Rows", "Macro-F1"]
    return ResultTable("By fold", "Settings are tuned without the fold's rows.", headings, rows, records, 2)
