"""What a log of changes adds up to."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ghirbal.labels import name_key
from ghirbal.review.changes import MAKE_TOPICS, Basis, Label, LoggedChange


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
    basis_labels: dict[str, Label] = field(default_factory=dict)
    keywords: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    """Those of `train`, for the base."""
    words: dict[str, list[str]] = field(default_factory=dict)
    """Telling words, for the topics whose own the model cannot give."""
    skipped: dict[str, set[str]] = field(default_factory=dict)
    """Texts, by browser tab."""
    passed: set[str] = field(default_factory=set)
    steps: list[LoggedChange] = field(default_factory=list)
    """The changes that can be undone, or redone if they are in `undos`."""
    undos: dict[int, LoggedChange] = field(default_factory=dict)
    """By the id of the step that each takes back."""
    orphans: set[int] = field(default_factory=set)
    """The ids of the changes whose topics are gone."""
    trainings: list[int] = field(default_factory=list)
    """The ids of the standing changes that ask for a new model."""
    topics_changed_at: int = 0
    """The last of them that asks for one with other topics."""

    @classmethod
    def replay(
        cls, changes: Sequence[LoggedChange], starting_keys: Sequence[str], strict: bool = False
    ) -> "Review":
        """A change that names an absent topic brings it back, unless it is an orphan or this is `strict`."""
        review, reversals = cls(starting_keys, dict.fromkeys(starting_keys)), _last_reversals(changes)
        review.undos = {step: change for step, change in reversals.items() if change.kind == "undo"}
        review.orphans = {one for change in reversals.values() for one in change.details.get("orphans", ())}
        retraining = {change.id for change in reversals.values() if change.details.get("retrain")}
        for change in changes:
            if change.id in retraining:
                review._ask_for_model(change)
            if change.kind in ("bind", "undo", "redo"):
                continue
            review.steps.append(change)
            if change.id not in review.undos:
                review._apply(change, strict)
        # Undoing or redoing a retraining that a later one has replaced would change nothing.
        latest = max(review.trainings, default=0)
        review.steps = [step for step in review.steps if step.kind != "retrain" or step.id >= latest]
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

    def as_of_now(self, labels: Mapping[str, Label]) -> dict[str, Label]:
        updated = {label: self.as_now(label) for label in set(labels.values())}
        return {text: updated[label] for text, label in labels.items()}

    def labels_changed_since(self, earlier: "Review") -> int:
        then = earlier.labels if earlier.successors == self.successors else self.as_of_now(earlier.labels)
        return len({text for text, _ in self.labels.items() ^ then.items()})

    def _apply(self, change: LoggedChange, strict: bool) -> None:
        details = change.details
        self.names |= details.get("names", {})
        self.words |= details.get("words", {})
        self.passed.update(details.get("passed", ()))
        if strict and not self._has_all(_topics_needed(change)):
            self.orphans.add(change.id)
        match change.kind:
            case "labels" if change.id in self.orphans:
                self._label(dict.fromkeys(details["labels"]), imported=False)
                self.set_aside |= {text: tuple(keys) for text, keys in details["labels"].items()}
            case "merge" if change.id in self.orphans:
                pass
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
                self._bring_back(list(self.set_aside))
            case "rename" | "retrain":
                pass
            case _:
                raise ValueError(f"change {change.id} is of an unknown kind")
        if "guesses" in details:
            self.guesses.append({text: tuple(keys) for text, keys in details["guesses"].items()})
        if change.kind in (*MAKE_TOPICS, "retrain"):
            self._ask_for_model(change)

    def _ask_for_model(self, change: LoggedChange) -> None:
        self.trainings.append(change.id)
        if change.kind != "retrain":
            self.topics_changed_at = change.id

    def _label(self, labels: Mapping[str, Sequence[str] | None], imported: bool) -> None:
        for text, keys in labels.items():
            self.labels.pop(text, None)
            self.set_aside.pop(text, None)
            if keys is not None:
                self.labels[text] = tuple(sorted(keys))
        (self.imported.update if imported else self.imported.difference_update)(labels)
        self._add(key for keys in labels.values() for key in keys or ())

    def _bring_back(self, texts: list[str]) -> None:
        labels = {text: self.set_aside.pop(text) for text in texts}
        self.labels |= labels
        self._add(key for label in labels.values() for key in label)

    def _add(self, keys: Iterable[str]) -> None:
        for key in dict.fromkeys(keys):
            self.keys[key] = None
            self.successors.pop(key, None)

    def _replace(self, keys: Collection[str], successor: str | None) -> None:
        self.keys = {key: None for key in self.keys if key not in keys}
        self.successors = {old: successor if new in keys else new for old, new in self.successors.items()}
        self.successors |= dict.fromkeys(keys, successor)
        self.labels = self.as_of_now(self.labels)

    def _split(self, key: str, parts: Iterable[str], heir: str | None) -> None:
        # Its corrections do not say which part a post belongs to.
        self._put_aside([text for text, label in self.labels.items() if key in label])
        self._add(parts)
        self._replace([key], heir)

    def _start(self, change: LoggedChange) -> None:
        details, former = change.details, self.keys
        self.basis, self.basis_step, self.keywords = details["basis"], change.id, details.get("keywords", {})
        self.keys = dict.fromkeys(self.starting_keys if self.basis == "model" else details["names"])
        self.guesses, self.successors, self.words, self.options = [], {}, {}, details.get("options", {})
        self.basis_labels = {text: tuple(keys) for text, keys in details.get("labels", {}).items()}
        if details.get("keep"):
            self._add(key for label in self.labels.values() for key in label)
        # "No topic" means none of the topics of its time.
        are_akin = not former.keys().isdisjoint(self.keys)
        fitting = [text for text, label in self.set_aside.items() if label and self._has_all(label)]
        self._put_aside(
            [text for text, label in self.labels.items() if not (self._has_all(label) if label else are_akin)]
        )
        self._bring_back(fitting)
        if details.get("alone"):
            self._put_aside([text for text in self.labels if text in self.imported])
        self._label(self.basis_labels, imported=True)

    def _has_all(self, label: Iterable[str]) -> bool:
        return all(key in self.keys for key in label)

    def _put_aside(self, texts: list[str]) -> None:
        self.set_aside |= {text: self.labels.pop(text) for text in texts}


def _last_reversals(changes: Sequence[LoggedChange]) -> dict[int, LoggedChange]:
    """The latest undo or redo of each step that has had one, by the step's id."""
    steps = {change.id: change.details["step"] for change in changes if change.kind == "undo"}
    steps |= {change.id: steps[change.details["step"]] for change in changes if change.kind == "redo"}
    return {steps[change.id]: change for change in changes if change.id in steps}


def _topics_needed(change: LoggedChange) -> list[str]:
    if change.kind == "merge":
        return [change.details["into"]]
    if change.kind == "labels" and not change.details.get("imported"):
        return [key for label in change.details["labels"].values() for key in label or ()]
    return []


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
