"""`ghirbal train`: fit a model, save it, and say what it is worth."""

from pathlib import Path
from typing import Any

import numpy as np
from rich.text import Text

from ghirbal.cli.inputs import Inputs, warn_if_auto_ignores
from ghirbal.cli.terminal import facts, printable, progress, quoted, say, stderr, table
from ghirbal.model.model import Model
from ghirbal.training.examples import Examples, gather_examples
from ghirbal.training.options import Options
from ghirbal.training.spellings import with_spellings
from ghirbal.training.train import fit_model

MOST_TOPICS_SHOWN = 20


def run(inputs: Inputs, output: Path, options: dict[str, Any]) -> None:
    inputs.check_output(output)
    chosen = Options(**options, stop_words=inputs.read_stop_words())
    warn_if_auto_ignores(options)
    labelled = inputs.read_labelled()
    examples = gather_examples(labelled.texts, labelled.labels)
    sample: list[str] = []
    stream = inputs.read_unlabelled(sample)
    with progress(f"Learning from {len(examples):,} rows"):
        model = with_spellings(fit_model(examples, chosen, stream), labelled.texts, sample)
    model.save(output)

    learnt = f"{len(examples):,} labelled rows in {len(model.topics):,} topic{'s' * (len(model.topics) > 1)}"
    if of_no_topic := len(examples) - len(examples.on_topic):
        learnt += f" ({of_no_topic:,} of no topic)"
    if stream is not None and model.method == "auto":
        learnt += f", and {len(stream):,} unlabelled texts"
    without_label = labelled.labels.count(None)
    reasons = {"no label": without_label, "no word in the text": examples.skipped - without_label}
    left_out = ", ".join(f"{count:,} with {reason}" for reason, count in reasons.items() if count)

    stderr.print()
    _show_topics(model, examples)
    stderr.print()
    stderr.print(
        facts({"Learnt from": learnt, "Rows left out": left_out, **_describe(model, stream is not None)})
    )
    for note in model.summary["notes"]:
        say(note, "yellow")
    stderr.print()
    say(f"Saved {output}. Next: ghirbal predict FILE --model {quoted(output)}", "green")


def _describe(model: Model, had_stream: bool) -> dict[str, str]:
    summary = model.summary
    settings = ", ".join(
        f"{name.replace('_', ' ')} {_short(value)}" for name, value in summary["chosen"].items()
    )
    described = {
        "Task": f"{model.task.described()}. --task overrules this",
        "Method": model.method,
        "Settings": settings,
    }
    if summary["macro_f1"] is not None:
        described["Estimated macro-F1"] = f"{summary['macro_f1']:.1%}, on rows held out of fitting"
    described["No topic"] = _about_no_topic(model)
    if (promise := model.promise) and promise.sure_share:
        covered = "the unlabelled stream" if promise.covers == "stream" else "texts like the labelled ones"
        described["Sure answers"] = (
            f"about {promise.sure_share:.0%} of {covered}, "
            f"right at least {promise.precision * 100:g}% of the time"
        )
        if promise.covers != "stream" and model.method == "auto" and model.task.open:
            advice = "" if had_stream else ". For a promise about a raw stream, give it as --unlabelled"
            described["Other texts"] = f"not covered{advice}"
    return described


def _about_no_topic(model: Model) -> str:
    if not model.task.open:
        return "for a text that gets none of the topics" if model.several else "never answered"
    if model.method != "auto":
        return "never answered by this method, but an off-topic text is seldom sure"
    if model.promise and model.promise.covers == "stream":
        return f"about {model.promise.no_topic_share:.0%} of the unlabelled stream"
    return "answered for texts that fit none of the topics, unless you give --always"


def _short(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _show_topics(model: Model, examples: Examples) -> None:
    counts = examples.members().sum(axis=0)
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
