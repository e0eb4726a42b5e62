"""The summary of a sorted file."""

import numpy as np
import polars as pl
from rich.console import Console

from ghirbal.cli.terminal import bar, printable, table
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.model.prediction import SURE, Prediction

_EXAMPLE_LENGTH = 60
_NO_TOPIC, _NO_KNOWN_WORD = -2, -1


class PredictionSummary:
    """Each topic's rows, sure rows and clearest example. The last two places are for unknown texts."""

    def __init__(self, model: Model) -> None:
        self.rows = self.sure = 0
        self._names = [*map(printable, model.topics), "(no topic)", "(no known word)"]
        self._counts = np.zeros((2, len(self._names)), np.int64)
        self._best = np.zeros(len(self._names))
        self._examples = [""] * len(self._names)

    @property
    def no_topic(self) -> int:
        return int(self._counts[0, _NO_TOPIC])

    @property
    def unreadable(self) -> int:
        return int(self._counts[0, _NO_KNOWN_WORD])

    def add(self, texts: pl.Series, prediction: Prediction) -> None:
        size, sure = len(self._names), prediction.certainty_ids == SURE
        places = (prediction.topic_ids - prediction.no_topic) % size
        counts = np.stack([np.bincount(places, minlength=size), np.bincount(places[sure], minlength=size)])
        if prediction.sets is not None:
            counts[:, :_NO_TOPIC] = prediction.sets.sum(axis=0), prediction.sets[sure].sum(axis=0)
        self._counts += counts
        self.rows, self.sure = self.rows + len(places), self.sure + int(sure.sum())

        clearer = np.flatnonzero(prediction.confidence > self._best[places])
        clearer = clearer[np.argsort(-prediction.confidence[clearer], kind="stable")]
        for row in clearer[np.unique(places[clearer], return_index=True)[1]].tolist():
            self._best[places[row]], self._examples[places[row]] = prediction.confidence[row], texts[row]
        if not self._examples[_NO_TOPIC] and prediction.no_topic.any():
            self._examples[_NO_TOPIC] = texts[int(prediction.no_topic.argmax())]

    def show(self, console: Console) -> None:
        summary = table("Topic", "Rows", "Share", "", "Sure")
        summary.add_column("Clearest example", no_wrap=True, max_width=max(console.width - 62, 16))
        counts, sure = self._counts
        for place in [*np.argsort(-counts[:_NO_TOPIC], kind="stable").tolist(), _NO_TOPIC, _NO_KNOWN_WORD]:
            if count := counts[place]:
                summary.add_row(
                    self._names[place],
                    f"{count:,}",
                    f"{count / self.rows:.0%}",
                    bar(count / counts.max(), width=12, style="cyan" if place >= 0 else "dim"),
                    f"{sure[place] / count:.0%}" if place >= 0 else "",
                    printable(self._examples[place][:_EXAMPLE_LENGTH]),
                )
        console.print(summary)
        console.print(say("predict.total", rows=self.rows, sure=self.sure))
