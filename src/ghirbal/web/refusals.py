"""What the page's routes refuse. Like a file's errors, each has a kind that the page words in Arabic."""

from typing import Any

from ghirbal.errors import GhirbalError, InputError, LimitError

MESSAGES = {
    "all_reviewed": "Every post that this search finds is reviewed, and keeps the topic that it was given.",
    "bad_name": 'A topic cannot be named "{name}": "|" joins topics, and "no topic" means none.',
    "empty_post": "An empty post cannot be given a topic.",
    "last_topic": "A model needs at least one topic.",
    "name_taken": 'There is already a topic named "{name}". Choose another name.',
    "no_file": "No file is open. Open one first.",
    "no_keyword": 'The topic "{name}" has no keyword. Give it two or three.',
    "no_match": "No post matches the search.",
    "no_new_labels": "{file} has no labels that differ from your corrections.",
    "no_posts": "{file} has no posts in it.",
    "no_such_topic": "That topic is gone. Another tab may have merged or removed it.",
    "nothing_to_redo": "There is nothing to redo.",
    "nothing_to_undo": "There is nothing to undo.",
    "one_topic_each": "This model gives a post one topic.",
    "other_file": "Another file has been opened since.",
    "too_few_posts": "No topics were found: the posts are too few, too alike, or only everyday talk.",
}
LIMITS = {
    "too_many_posts": "{file} has more than {limit:,} posts, the most that the page holds. "
    "Review a part of it, and sort the whole with `ghirbal predict`.",
    "too_many_topics": "That would make more than {limit:,} topics, which is the limit.",
}


class RefusalError(InputError):
    """`kind` is a key of `MESSAGES` or `LIMITS`."""

    def __init__(self, kind: str, **values: Any) -> None:
        super().__init__((MESSAGES | LIMITS)[kind].format_map(values))
        self.kind, self.values = kind, values


class PageLimitError(RefusalError, LimitError):
    pass


def as_data(message: Any) -> dict[str, Any]:
    """An error or a note, in English and as a kind with values if it has one."""
    data: dict[str, Any] = {"detail": str(message)}
    if hasattr(message, "kind"):
        data |= {"kind": message.kind, "values": getattr(message, "values", {})}
    if isinstance(message, GhirbalError) and hasattr(message, "sheets"):
        data["sheets"] = message.sheets
    return data
