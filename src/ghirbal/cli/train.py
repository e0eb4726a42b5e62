"""`ghirbal train`: fit a model, save it, and say what it is worth."""

import shlex
from pathlib import Path
from typing import Any

import numpy as np
from rich.text import Text

from ghirbal.cli.inputs import Inputs, warn_if_auto_ignores
from ghirbal.cli.terminal import facts, printable, progress, say, stderr, table
from ghirbal.model.model import Model
from ghirbal.training.examples import Examples, gather_examples
from ghirbal.training.options import Options
from ghirbal.training.train import fit_model

MOST_TOPICS_SHOWN = 20


def run(inputs: Inputs, output: Path, options: dict[str, Any]) -> None:
    inputs.check_output(output)
    chosen = Options(**options, stop_words=inputs.read_stop_words())
    warn_if_auto_ignores(options)
    labelled = inputs.read_labelled()
    examples = gather_examples(labelled.texts, labelled.labels)
    unlabelled = inputs.read_unlabelled()
    with progress(f"Learning from {len(examples):,} rows"):
        model = fit_model(examples, chosen, unlabelled)
    model.save(output)

    learnt = f"{len(examples):,} labelled rows in {len(model.topics):,} topics"
    if unlabelled is not None and model.method == "auto":
        learnt += f", and {len(unlabelled):,} unlabelled texts"
    without_label = labelled.labels.count(None)
    reasons = {"no label": without_label, "no word in the text": examples.skipped - without_label}
    left_out = ", ".join(f"{count:,} with {reason}" for reason, count in reasons.items() if count)

    stderr.print()
    _show_topics(model, examples)
    stderr.print()
    stderr.print(facts({"Learnt from": learnt, "Rows left out": left_out, **_describe(model)}))
    for note in model.summary["notes"]:
        say(note, "yellow")
    stderr.print()
    say(f"Saved {output}. Next: ghirbal predict FILE --model {shlex.quote(str(output))}", "green")


def _describe(model: Model) -> dict[str, str]:
    summary = model.summary
    settings = ", ".join(
        f"{name.replace('_', ' ')} {_short(value)}" for name, value in summary["chosen"].items()
    )
    described = {"Method": model.method, "Settings": settings}
    if summary["macro_f1"] is not None:
        described["Estimated macro-F1"] = f"{summary['macro_f1']:.1%}, on rows held out of fitting"
    if summary["promised_precision"] is not None and summary["sure_share"]:
        described["Sure answers"] = (
            f"about {summary['sure_share']:.0%} of rows like these, "
            f"right at least {summary['promised_precision'] * 100:g}% of the time"
        )
    return described


def _short(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _show_topics(model: Model, examples: Examples) -> None:
    counts = np.bincount(examples.targets, minlength=len(model.topics))
    words = model.telling_words(5)
    shown = table("Topic", "Rows")
    shown.add_column("Telling words", overflow="fold")
    for place in np.argsort(-counts, kind="stable")[:MOST_TOPICS_SHOWN]:
        topic = model.topics[place]
        shown.add_row(
            Text(printable(topic), "cyan"), f"{counts[place]:,}", printable("، ".join(words[topic]))
        )
    if len(counts) > MOST_TOPICS_SHOWN:
        shown.add_row(f"and {len(counts) - MOST_TOPICS_SHOWN:,} more", style="dim")
    stderr.print(shown)
