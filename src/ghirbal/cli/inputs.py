"""The files that train, evaluate and compare learn from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.cli import terminal
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.training import ExtraFiles, PaperSettings
from ghirbal.cli.outputs import check_outputs
from ghirbal.cli.terminal import progress
from ghirbal.errors import InputError
from ghirbal.files import Labelled, Source, open_table, read_labelled, read_text
from ghirbal.files.inputs import name_of, streams_of
from ghirbal.messages import say


def given(**options: Any) -> dict[str, Any]:
    """The options that were typed. The rest keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def warn_if_auto_ignores(options: dict[str, Any]) -> None:
    ignored = [f"--{name}" for name in vars(PaperSettings()) if name in options]
    if ignored and options.get("method", "auto") == "auto":
        terminal.say(say("inputs.auto_ignores", options=ignored), "yellow")


@dataclass(frozen=True)
class Inputs:
    files: list[str]
    reading: Reading
    extras: ExtraFiles

    def __post_init__(self) -> None:
        if self.extras.unlabelled == "-" and "-" in self.files:
            raise InputError(say("inputs.standard_input_twice"))

    @property
    def name(self) -> str:
        return name_of(streams_of(self.files))

    def check_output(self, output: Path | None, *other_inputs: Path | None) -> None:
        check_outputs([output], self.files, self.extras.unlabelled, self.extras.stop_words, *other_inputs)

    def read_labelled(self) -> Labelled:
        return read_labelled(self.files, **self.reading.given())

    def read_stop_words(self) -> list[str] | None:
        return None if self.extras.stop_words is None else read_text(self.extras.stop_words).split()

    def read_unlabelled(self, sample: list[str] | None = None) -> WordBatch | None:
        """Only the words are kept, batch by batch, so a large file need not fit in memory.

        The first batch's texts are added to `sample`.
        """
        if self.extras.unlabelled is None:
            return None
        source = self._open_unlabelled(self.extras.unlabelled)
        batches, rows = [read_words([])], 0
        with progress(say("inputs.reading", file=source.name), "texts") as update:
            for frame in source.batches():
                batches.append(read_words(frame[source.text_column]))
                if sample is not None and rows == 0:
                    sample += frame[source.text_column].to_list()
                update(rows := rows + len(frame))
        return WordBatch.joined(batches)

    def _open_unlabelled(self, path: str) -> Source:
        try:
            return open_table(path, self.reading.text, encoding=self.reading.encoding)
        except InputError:
            if self.reading.text is None or not Path(path).is_file():
                raise
        # --text may name a column that only the labelled file has.
        return open_table(path, encoding=self.reading.encoding)
