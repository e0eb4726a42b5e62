"""The open file's own labels, as corrections."""

from ghirbal.errors import InputError
from ghirbal.messages import say
from ghirbal.review.changes import Label
from ghirbal.web.naming import keys_for, require_usable_name
from ghirbal.web.snapshot import Snapshot


class FileLabels:
    def __init__(self, now: Snapshot) -> None:
        posts, review = now.require_timeline().posts, now.review
        if (given := posts.file_labels) is None or not given.topics:
            raise InputError(say("web.no_new_labels", file=posts.name))
        for topic in given.topics:
            require_usable_name(str(topic))
        self.names = {key: name for name, key in keys_for(now, map(str, given.topics)).items()}
        keys = list(self.names)
        as_keys = {
            row: tuple(sorted(keys[place] for place in row)) for row in set(given.rows) if row is not None
        }
        self.labels: dict[str, Label] = {
            text: as_keys[row]
            for text, row in zip(posts.identities, given.rows, strict=True)
            if text and row is not None
        }
        self.disputed = {
            text
            for text, label in review.labels.items()
            if text not in review.imported and self.labels.get(text, label) != label
        }
        """Posts that a reviewer gave another topic in the page."""
        self.must_start_afresh = given.several and not now.model.several
        self.new_topics = [name for key, name in self.names.items() if key not in now.names]

    def without_disputed(self) -> dict[str, Label]:
        return {text: label for text, label in self.labels.items() if text not in self.disputed}
