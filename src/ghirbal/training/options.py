"""What a user can choose about training."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from ghirbal.arabic.stemming import STEMMERS
from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.model.task import DEFAULT_PRECISION, WORDS

PAPER_METHODS = ("tfidf", "trsm", "rsar", "lsa", "rsar-lsa", "plsa", "lda")
METHODS = ("auto", *PAPER_METHODS)
CLASSIFIERS = ("nb", "svm")


@dataclass(frozen=True)
class Options:
    """`stop_words` replaces the papers' methods' own list; `auto` has none unless it is given one."""

    method: str = "auto"
    classifier: str | None = None
    precision: float = DEFAULT_PRECISION
    stop_words: Collection[str] | None = None
    stemmer: str = "khoja"
    theta: int | None = None
    rank: int | None = None
    smoothing: float = 1.0
    C: float = 1.0
    task: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("stemmer", STEMMERS), ("classifier", CLASSIFIERS)):
            value = getattr(self, name)
            if value not in choices and (name, value) != ("classifier", None):
                raise InputError(
                    say("training.unknown_choice", option=name, value=str(value), choices=list(choices))
                )
        if not (isinstance(self.precision, Real) and 0 < self.precision < 1):
            raise InputError(say("training.bad_precision", value=str(self.precision)))
        for name in ("theta", "rank"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
                raise InputError(say("training.not_a_whole_number", option=name, value=str(value)))
        for name in ("smoothing", "C"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 < float(value) < math.inf):
                raise InputError(say("training.not_positive", option=name, value=str(value)))
        if isinstance(self.stop_words, str):
            raise InputError(say("training.stop_words_in_one_string"))
        if self.stop_words is not None:
            object.__setattr__(self, "stop_words", tuple(self.stop_words))
        self.task_fields()

    def task_fields(self) -> dict[str, bool]:
        """The fields of the `Task` that `task` overrules.

        >>> Options(task="closed, keywords").task_fields()
        {'open': False, 'keywords': True}
        """
        words = set() if self.task is None else set(str(self.task).lower().replace(",", " ").split())
        fields = {field: on in words for field, (on, off) in WORDS.items() if words & {on, off}}
        if len(fields) != len(words):
            raise InputError(say("task.unknown_word", task=str(self.task)))
        return fields
