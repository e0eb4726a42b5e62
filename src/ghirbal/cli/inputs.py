"""The files that train, evaluate and compare learn from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.cli.outputs import check_output
from ghirbal.cli.terminal import progress, say
from ghirbal.errors import InputError
from ghirbal.files import Labelled, Source, open_table, read_labelled, read_text

PAPERS_ONLY = ("classifier", "stemmer", "theta", "rank", "smoothing", "C")


def given(**options: Any) -> dict[str, Any]:
    """The options that were typed. The rest keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def given_split(folds: int | None, test_size: float | None, seed: int | None) -> dict[str, Any]:
    if folds is not None and test_size is not None:
        raise InputError("Both --folds and --test-size are given. Choose one way to split.")
    return given(folds=folds, test_size=test_size, seed=seed)


def warn_if_auto_ignores(options: dict[str, Any]) -> None:
    ignored = [f"--{name}" for name in PAPERS_ONLY if name in options]
    if ignored and options.get("method", "auto") == "auto":
        say(
            f"The method auto makes its own choices and ignores {', '.join(ignored)}. See --method.", "yellow"
        )


@dataclass(frozen=True)
class Inputs:
    file: str
    text: str | None
    label: str | None
    encoding: str | None
    unlabelled: str | None
    stop_words: Path | None

    def __post_init__(self) -> None:
        if self.file == self.unlabelled == "-":
            raise InputError("Standard input can be read only once. Give one of the two files by name.")

    @property
    def name(self) -> str:
        return "standard input" if self.file == "-" else Path(self.file).absolute().name

    def check_output(self, output: Path | None, *other_inputs: Path | None) -> None:
        if str(output) == "-":
            raise InputError("A model or a report cannot go to standard output. Give a file name.")
        if output is not None:
            check_output(output, self.file, self.unlabelled, self.stop_words, *other_inputs)

    def read_labelled(self) -> Labelled:
        return read_labelled(self.file, self.text, self.label, self.encoding)

    def read_stop_words(self) -> list[str] | None:
        return None if self.stop_words is None else read_text(self.stop_words).split()

    def read_unlabelled(self) -> WordBatch | None:
        """Only the words are kept, batch by batch, so a large file need not fit in memory."""
        if self.unlabelled is None:
            return None
        source = self._open_unlabelled(self.unlabelled)
        batches, rows = [read_words([])], 0
        with progress(f"Reading {source.name}", "texts") as update:
            for frame in source.batches():
                batches.append(read_words(frame[source.text_column]))
                update(rows := rows + len(frame))
        return WordBatch.joined(batches)

    def _open_unlabelled(self, path: str) -> Source:
        try:
            return open_table(path, self.text, encoding=self.encoding)
        except InputError:
            if self.text is None or not Path(path).is_file():
                raise
        # --text may name a column that only the labelled file has.
        return open_table(path, encoding=self.encoding)
