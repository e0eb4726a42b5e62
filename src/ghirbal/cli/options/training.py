"""How a model is trained and tested."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.options.groups import OptionGroup
from ghirbal.errors import InputError
from ghirbal.messages import say


@dataclass(frozen=True)
class Method(OptionGroup):
    method: Annotated[
        str | None,
        Option(
            "--method", metavar="NAME", help="auto (default), tfidf, trsm, rsar, lsa, rsar-lsa, plsa or lda."
        ),
    ] = None
    precision: Annotated[
        float | None,
        Option("--precision", metavar="SHARE", help="How often sure rows must be right. Default: 0.9."),
    ] = None
    task: Annotated[
        str | None,
        Option(
            "--task",
            metavar="WORDS",
            help="Overrule the kind of task: open or closed, topics or opinions, keywords or examples.",
        ),
    ] = None


@dataclass(frozen=True)
class ExtraFiles(OptionGroup):
    unlabelled: Annotated[
        str | None,
        Option("--unlabelled", metavar="FILE", help="The stream to be sorted, for auto to learn from."),
    ] = None
    stop_words: Annotated[
        Path | None,
        Option("--stop-words", metavar="FILE", help="Words to ignore, one a line, instead of the usual."),
    ] = None


@dataclass(frozen=True)
class PaperSettings(OptionGroup):
    classifier: Annotated[
        str | None,
        Option("--classifier", metavar="nb|svm", help="Naive Bayes or a linear SVM; not for auto."),
    ] = None
    stemmer: Annotated[
        str | None, Option("--stemmer", metavar="NAME", help="khoja (default), light or none.")
    ] = None
    theta: Annotated[
        int | None,
        Option("--theta", metavar="N", help="trsm: texts that two related terms must share. Default: tuned."),
    ] = None
    rank: Annotated[
        int | None,
        Option("--rank", metavar="N", help="Dimensions of lsa, rsar-lsa, plsa and lda. Default: tuned."),
    ] = None
    smoothing: Annotated[
        float | None, Option("--smoothing", metavar="NUMBER", help="Naive Bayes's added count. Default: 1.")
    ] = None
    C: Annotated[
        float | None, Option("--C", "-C", metavar="NUMBER", help="The SVM's cost of errors. Default: 1.")
    ] = None


@dataclass(frozen=True)
class Splitting(OptionGroup):
    folds: Annotated[
        int | None, Option("--folds", metavar="N", help="Cross-validate in N folds. Default: 10.")
    ] = None
    test_size: Annotated[
        float | None,
        Option("--test-size", metavar="SHARE", help="Split once instead, testing on this share: 0.3."),
    ] = None
    seed: Annotated[
        int | None, Option("--seed", metavar="N", min=0, help="Another number gives other folds.")
    ] = None

    def __post_init__(self) -> None:
        if self.folds is not None and self.test_size is not None:
            raise InputError(say("inputs.two_splits"))
