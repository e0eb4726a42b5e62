"""`ghirbal explain`: each word's share of one decision."""

from dataclasses import asdict
from pathlib import Path

from rich.text import Text

from ghirbal.cli.terminal import bar, facts, heading, print_json, printable, stdout, table
from ghirbal.errors import InputError
from ghirbal.labels import Topic
from ghirbal.messages import say
from ghirbal.model.explanation import Explanation
from ghirbal.model.model import Model
from ghirbal.model.storage import load

MOST_RELATED = 10


def run(text: str, model_path: Path | None, always: bool, as_json: bool) -> None:
    model = load(model_path)
    explanation = model.explain(_read_text(text), always)
    if as_json:
        print_json(asdict(explanation))
    elif explanation.explained is None:
        stdout.print(facts({"Topic": "unknown: the text has nothing that the model knows"}))
    else:
        _show(explanation, model)


def _read_text(argument: str) -> str:
    if argument == "-":
        from ghirbal.files import read_text

        return read_text(None).rstrip("\r\n")
    try:
        return argument.encode().decode()
    except UnicodeError as error:
        raise InputError(say("model.text_not_utf8")) from error


def _show(explanation: Explanation, model: Model) -> None:
    def named(topic: Topic | None) -> str:
        return f"{topic} ({model.arabic_names[topic]})" if topic in model.arabic_names else str(topic)

    given = explanation.predicted if isinstance(explanation.predicted, list) else [explanation.predicted]
    runner_up = f"{named(explanation.runner_up)}, {explanation.runner_up_confidence:.1%}"
    if explanation.no_topic:
        summary = {"Topic": "unknown: no topic fits the text", "Nearest": runner_up}
    else:
        summary = {
            "Topic": ", ".join(map(named, given)),
            "Confidence": f"{explanation.confidence:.1%}, {explanation.certainty}",
            "Runner-up": runner_up * (explanation.runner_up is not None),
            "No topic": f"{explanation.no_topic_probability:.1%}"
            * (explanation.no_topic_probability >= 0.01),
        }
    stdout.print(facts(summary))
    typed, brought = [one.share for one in explanation.words], [one.share for one in explanation.related]
    largest = max(map(abs, typed + brought), default=0) or 1

    def drawn(share: float) -> tuple[str, Text]:
        return f"{share:+.3f}", bar(abs(share) / largest, style="green" if share > 0 else "red")

    # Arabic goes last on each line, where a terminal that reorders it cannot move the numbers.
    meaning = (
        "what each adds to the score" if explanation.additive else "how far the score falls without each"
    )
    heading("Words", meaning if given == [explanation.explained] else f"{meaning} ({explanation.explained})")
    words = table("Share", "", "Word", text_columns=3)
    for word in explanation.words:
        words.add_row(*drawn(word.share), printable(word.word))
    stdout.print(words)

    if explanation.related:
        heading("Related words", "not in the text; brought in by enrichment")
        related = table("Share", "", "Word", "Through", text_columns=4)
        for one in explanation.related[:MOST_RELATED]:
            related.add_row(*drawn(one.share), printable(one.word), printable(one.source))
        if rest := explanation.related[MOST_RELATED:]:
            related.add_row(f"{sum(one.share for one in rest):+.3f}", "", f"{len(rest)} more", style="dim")
        stdout.print(related)

    if explanation.additive:
        stdout.print()
        stdout.print(
            f"Score {explanation.score:.3f}: baseline {explanation.baseline:+.3f}, "
            f"words {sum(typed):+.3f}, related words {sum(brought):+.3f}"
        )
