"""`ghirbal compare`: every method ranked, then the two papers' tables."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from rich.table import Table
from rich.text import Text

from ghirbal.cli.assessment import assess
from ghirbal.cli.inputs import Inputs
from ghirbal.cli.terminal import bar, heading, print_json, printable, stdout, table
from ghirbal.evaluation.compare import compare
from ghirbal.evaluation.paper_tables import Enrichment, Selection, enrichment_table, selection_table
from ghirbal.evaluation.results import Comparison, Scores
from ghirbal.evaluation.wording import headline, method_name, percent

AVERAGES = {"Precision": "precision", "Recall": "recall", "Macro-F1": "macro_f1"}


def run(inputs: Inputs, as_json: bool, report: Path | None, options: dict[str, Any]) -> None:
    inputs.check_output(report)
    show = _print_json if as_json else partial(_show, name=inputs.name)
    assess(inputs, partial(compare, **options), show, report)


def _print_json(comparison: Comparison) -> None:
    print_json(
        [{"method": one.method, "classifier": one.classifier} | asdict(one) for one in comparison.results]
    )


def _show(comparison: Comparison, name: str) -> None:
    heading(name, headline(comparison))
    stdout.print(_ranking(comparison))
    if pairs := enrichment_table(comparison):
        heading("Upper approximation", "F1 without and with it, as in the first paper")
        stdout.print(_enrichment(pairs))
    if rows := selection_table(comparison):
        heading("Feature selection", "RSAR and LSA, as in the second paper")
        stdout.print(_selection(rows))
    stdout.print()
    stdout.print("± is one standard deviation. A gap smaller than that may be chance.", style="dim")
    stdout.print("vs tfidf: with the same classifier, or for auto with the better one.", style="dim")


def _with_spread(scores: Scores, measure: str) -> Text:
    spread = percent(getattr(scores.spread, measure))
    return Text.assemble(percent(getattr(scores, measure)), (f" ±{spread:>4}", "dim"))


def _ranking(comparison: Comparison) -> Table:
    shown = table("Method", "Precision", "Recall", "Macro-F1", "vs tfidf", "")
    for result in comparison.results:
        gain = comparison.gain(result)
        shown.add_row(
            method_name(result.method, result.classifier),
            percent(result.precision),
            percent(result.recall),
            _with_spread(result, "macro_f1"),
            ""
            if gain is None
            else Text(f"{gain * 100:+.1f}", "green" if gain > 0 else "red" if gain else ""),
            bar(result.macro_f1, 10),
            style="bold" if result is comparison.results[0] else "",
        )
    return shown


def _enrichment(pairs: list[Enrichment]) -> Table:
    headings = [f"{pair.classifier}\n{side}" for pair in pairs for side in ("without", "with")]
    columns = [scores for pair in pairs for scores in (pair.plain, pair.enriched)]
    shown = table("Topic", *headings)
    for topic in columns[0].topics:
        found = (scores.per_class.get(topic) for scores in columns)
        shown.add_row(printable(topic), *(percent(one.f1) if one else "" for one in found))
    shown.add_section()
    for title, measure in AVERAGES.items():
        shown.add_row(Text(title, "bold"), *(_with_spread(scores, measure) for scores in columns))
    return shown


def _selection(rows: list[Selection]) -> Table:
    shown = table("Classifier", "RSAR", "LSA", *AVERAGES, text_columns=3)
    for row in rows:
        used = (Text("yes") if stage else Text("no", "dim") for stage in (row.rsar, row.lsa))
        shown.add_row(row.classifier, *used, *(_with_spread(row.scores, name) for name in AVERAGES.values()))
    return shown
