"""The kind of job that a model was trained for."""

from dataclasses import dataclass
from typing import Any

from ghirbal.messages import Message, say

DEFAULT_PRECISION = 0.9
# For each field that a user may overrule, the words that turn it on and off.
WORDS = {"open": ("open", "closed"), "opinions": ("opinions", "topics"), "keywords": ("keywords", "examples")}


@dataclass(frozen=True, kw_only=True)
class Task:
    """Training decides this once. The model keeps it, and whatever retrains the model obeys it."""

    open: bool
    """Whether a text may have none of the topics."""
    several: bool = False
    """Whether a text may have more than one."""
    opinions: bool = False
    """Whether the labels praise or blame, so that negation reverses them."""
    keywords: bool = False
    """Whether the rows were keywords, and not example texts."""
    precision: float = DEFAULT_PRECISION
    """How often sure answers are to be right."""

    def options(self) -> dict[str, Any]:
        """What makes `train` take other rows for this same task.

        >>> Task(open=False, opinions=True).options()
        {'task': 'closed,opinions,examples', 'precision': 0.9}
        """
        return {"task": ",".join(self._words()), "precision": self.precision}

    def described(self) -> Message:
        reach, labels, rows = (say(f"task.{word}") for word in self._words())
        count = say("task.several" if self.several else "task.one")
        return say("task.described", reach=reach, labels=labels, rows=rows, count=count)

    def _words(self) -> list[str]:
        return [on if getattr(self, field) else off for field, (on, off) in WORDS.items()]
