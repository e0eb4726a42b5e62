"""What a log of changes adds up to."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ghirbal.labels import name_key
from ghirbal.review.changes import NEED_TRAINING, Basis, Change, Label


@dataclass
class Review:
    starting_keys: Sequence[str]
    keys: dict[str, None]
    """The present topics, in order."""
    names: dict[str, str] = field(default_factory=dict)
    """The names that a reviewer gave, to present and to former topics."""
    labels: dict[str, Label] = field(default_factory=dict)
    """By text, oldest first."""
    imported: set[str] = field(default_factory=set)
    set_aside: dict[str, Label] = field(default_factory=dict)
    """Labels that were given among other topics than the present ones."""
    guesses: list[dict[str, Label]] = field(default_factory=list)
    """For each search or split in turn, the examples that teach its new topics."""
    successors: dict[str, str | None] = field(default_factory=dict)
    """The topic that took over from each merged one, and None for each removed one."""
    basis: Basis = "model"
    basis_step: int = 0
    keywords: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, set[str]] = field(default_factory=dict)
    """Texts, by browser tab."""
    steps: list[Change] = field(default_factory=list)
    """The changes that stand and can be undone."""
    undos: list[Change] = field(default_factory=list)
    """Those since the last standing step, which can be redone."""
    trainings: list[int] = field(default_factory=list)
    """The ids of the standing changes that ask for a new model."""

    @classmethod
    def replay(cls, changes: Sequence[Change], starting_keys: Sequence[str]) -> "Review":
        review = cls(starting_keys, dict.fromkeys(starting_keys))
        undone = {change.details["step"] for change in changes if change.kind == "redo"}
        undone |= {one.details["step"] for one in changes if one.kind == "undo" and one.id not in undone}
        for change in changes:
            if change.id not in undone and change.kind not in ("bind", "redo"):
                review._apply(change)
        # Undoing an earlier retraining would change nothing.
        review.steps = [
            step for step in review.steps if step.kind != "retrain" or step.id == review.trainings[-1]
        ]
        return review

    def topic_names(self, also: Iterable[str] = ()) -> dict[str, str]:
        """The name of each present topic, and of those in `also`, by its key."""
        names: dict[str, str] = {}
        taken: set[str] = set()
        for key in dict.fromkeys([*self.keys, *also]):
            # Undoing a rename can bring back a name that has since been given away.
            names[key] = unused_name(self.names.get(key, key), taken)
            taken.add(name_key(names[key]))
        return names

    def as_now(self, label: Label) -> Label:
        """A label with merged topics replaced, and removed ones left out."""
        keys = (self.successors.get(key, key) for key in label)
        return tuple(sorted({key for key in keys if key is not None}))

    def labels_changed_since(self, earlier: "Review") -> int:
        then = earlier.labels if earlier.successors == self.successors else self._updated(earlier.labels)
        return len({text for text, _ in self.labels.items() ^ then.items()})

    def _apply(self, change: Change) -> None:
        details = change.details
        self.names |= details.get("names", {})
        match change.kind:
            case "labels":
                self._label(details["labels"], details.get("imported", False))
            case "skip" if details["text"] is None:
                self.skipped.pop(change.tab, None)
            case "skip":
                self.skipped.setdefault(change.tab, set()).add(details["text"])
            case "add" | "search":
                self._add(details["names"])
            case "merge":
                self._add([details["into"]])
                self._replace(details["topics"], details["into"])
            case "remove":
                self._replace([details["topic"]], None)
            case "split":
                self._split(details["topic"], details["names"], details["heir"])
            case "start":
                self._start(change)
            case "restore":
                self._label(self.set_aside.copy(), imported=False)
            case "rename" | "retrain" | "undo":
                pass
            case _:
                raise ValueError(f"change {change.id} is of an unknown kind")
        if "guesses" in details:
            self.guesses.append({text: tuple(keys) for text, keys in details["guesses"].items()})
        if change.kind == "undo":
            self.undos.append(change)
        else:
            self.steps.append(change)
            self.undos.clear()
        if change.kind in NEED_TRAINING or details.get("retrain"):
            self.trainings.append(change.id)

    def _label(self, labels: Mapping[str, Sequence[str] | None], imported: bool) -> None:
        for text, keys in labels.items():
            self.labels.pop(text, None)
            self.set_aside.pop(text, None)
            if keys is not None:
                self.labels[text] = tuple(sorted(keys))
        (self.imported.update if imported else self.imported.difference_update)(labels)
        # A topic that has posts is never dropped, even if the step that made it is undone.
        self._add(key for keys in labels.values() for key in keys or ())

    def _add(self, keys: Iterable[str]) -> None:
        for key in dict.fromkeys(keys):
            self.keys[key] = None
            self.successors.pop(key, None)

    def _replace(self, keys: Collection[str], successor: str | None) -> None:
        self.keys = {key: None for key in self.keys if key not in keys}
        self.successors = {old: successor if new in keys else new for old, new in self.successors.items()}
        self.successors |= dict.fromkeys(keys, successor)
        self.labels = self._updated(self.labels)

    def _split(self, key: str, parts: Iterable[str], heir: str | None) -> None:
        # Its corrections do not say which part a post belongs to.
        self._put_aside([text for text, label in self.labels.items() if key in label])
        self._add(parts)
        self._replace([key], heir)

    def _start(self, change: Change) -> None:
        details, former = change.details, self.keys
        self.basis, self.basis_step, self.keywords = details["basis"], change.id, details.get("keywords", {})
        self.keys = dict.fromkeys(self.starting_keys if self.basis == "model" else details["names"])
        self.guesses, self.successors = [], {}
        if details.get("keep"):
            self._add(key for label in self.labels.values() for key in label)
        # "No topic" means none of the topics of its time.
        are_akin = not former.keys().isdisjoint(self.keys)
        fitting = {text: label for text, label in self.set_aside.items() if label and self._has_all(label)}
        self._put_aside(
            [text for text, label in self.labels.items() if not (self._has_all(label) if label else are_akin)]
        )
        self._label(fitting, imported=False)
        self._label(details.get("labels", {}), imported=True)

    def _has_all(self, label: Label) -> bool:
        return all(key in self.keys for key in label)

    def _put_aside(self, texts: list[str]) -> None:
        self.set_aside |= {text: self.labels.pop(text) for text in texts}

    def _updated(self, labels: Mapping[str, Sequence[str]]) -> dict[str, Label]:
        updated = {label: self.as_now(label) for label in set(map(tuple, labels.values()))}
        return {text: updated[tuple(label)] for text, label in labels.items()}


def unused_name(name: str, taken: Collection[str]) -> str:
    """`taken` has names, or their `name_key`s.

    >>> unused_name("Art", {"art", "art (2)"})
    'Art (3)'
    """
    candidate, number = name, 1
    while candidate in taken or name_key(candidate) in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
