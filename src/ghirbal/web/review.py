"""What a log of changes adds up to.

A topic is known by its *key*, the name that it first had, so renaming touches no label and no model.
The kinds of change, with their details:

    labels     {text: topic key, or null to take the label away}
    add        {topic key: name}
    rename     {topic key: name}
    keywords   {topic key: {"name": ..., "words": ...}}; {} goes back to the starting model
    undo       the id of an earlier change
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ghirbal.web.database import Change

FEWEST_LABELS_FOR_AN_ESTIMATE = 20


@dataclass
class Review:
    last_change: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    """Topic keys by text, oldest first."""
    names: dict[str, str] = field(default_factory=dict)
    added: list[str] = field(default_factory=list)
    keywords: dict[str, str] = field(default_factory=dict)
    undoable: dict[str, Change] = field(default_factory=dict)
    """Each browser tab's latest change that still stands."""

    @classmethod
    def replay(cls, changes: Sequence[Change]) -> "Review":
        review = cls(changes[-1].id if changes else 0)
        undone = {change.details for change in changes if change.kind == "undo"}
        for change in changes:
            if change.kind != "undo" and change.id not in undone:
                review._apply(change)
        return review

    def topic_names(self, starting_keys: Iterable[str], in_use: Iterable[str]) -> dict[str, str]:
        """Each topic's name by its key. A topic that has posts is never dropped."""
        keys = [*(self.keywords or starting_keys), *self.added, *self.labels.values(), *in_use]
        names: dict[str, str] = {}
        taken: set[str] = set()
        for key in dict.fromkeys(keys):
            # Undoing a rename can bring back a name that another tab has since given away.
            names[key] = unused_name(self.names.get(key, key), taken)
            taken.add(names[key])
        return names

    def lessons_since(self, earlier: "Review") -> int:
        """How many of the things that a model learns from are different now."""
        texts = {text for text, _ in self.labels.items() ^ earlier.labels.items()}
        return len(texts) + (self.keywords != earlier.keywords)

    def _apply(self, change: Change) -> None:
        self.undoable[change.tab] = change
        match change.kind:
            case "labels":
                for text, key in change.details.items():
                    self.labels.pop(text, None)
                    if key is not None:
                        self.labels[text] = key
            case "add":
                self.added.extend(change.details)
                self.names |= change.details
            case "rename":
                self.names |= change.details
            case "keywords":
                self.added = []
                self.keywords = {key: topic["words"] for key, topic in change.details.items()}
                self.names |= {key: topic["name"] for key, topic in change.details.items()}
            case _:
                raise ValueError(f"change {change.id} is of an unknown kind")


def unused_name(name: str, taken: Collection[str]) -> str:
    """
    >>> unused_name("art", {"art", "art (2)"})
    'art (3)'
    """
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
