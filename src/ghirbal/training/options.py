"""What a user can choose about training."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from ghirbal.arabic.stemming import STEMMERS
from ghirbal.errors import InputError

PAPER_METHODS = ("tfidf", "trsm", "rsar", "lsa", "rsar-lsa", "plsa", "lda")
METHODS = ("auto", *PAPER_METHODS)
CLASSIFIERS = ("nb", "svm")


@dataclass(frozen=True)
class Options:
    """`stop_words` replaces the papers' methods' own list; `auto` has none unless it is given one."""

    method: str = "auto"
    classifier: str | None = None
    precision: float = 0.9
    stop_words: Collection[str] | None = None
    stemmer: str = "khoja"
    theta: int | None = None
    rank: int | None = None
    smoothing: float = 1.0
    C: float = 1.0

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("stemmer", STEMMERS), ("classifier", CLASSIFIERS)):
            value = getattr(self, name)
            if value not in choices and (name, value) != ("classifier", None):
                raise InputError(f'There is no {name} "{value}". Choose one of: {", ".join(choices)}.')
        if not (isinstance(self.precision, Real) and 0 < self.precision < 1):
            raise InputError(f"The precision is {self.precision}. Give a share between 0 and 1, such as 0.9.")
        for name in ("theta", "rank"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
                raise InputError(f"The {name} is {value}. Give a whole number from 1 up, or leave it out.")
        for name in ("smoothing", "C"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 < float(value) < math.inf):
                raise InputError(f"The {name} is {value}. Give a number above 0.")
        if isinstance(self.stop_words, str):
            raise InputError("The stop words are one string. Give a list of words.")
        if self.stop_words is not None:
            object.__setattr__(self, "stop_words", tuple(self.stop_words))
