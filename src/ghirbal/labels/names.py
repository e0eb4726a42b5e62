"""The name of one topic, and which spellings are the same name."""

import re
import unicodedata
from collections.abc import Sequence

Topic = str | int | float | bool

NO_TOPIC = "no topic"
"""The label of a text that fits none of the topics. An empty label means that nobody has said."""
_NO_TOPIC_SPELLINGS = {NO_TOPIC, "no_topic", "no-topic", "بلا موضوع"}
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Verbatim(str):
    """A name that is meant as it stands: never split, and never taken for a missing value such as N/A."""


def name_key(name: Topic) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", trimmed(str(name))).casefold()


def is_no_topic(name: Topic) -> bool:
    return name_key(name) in _NO_TOPIC_SPELLINGS


def as_meant(topic: Topic) -> Topic:
    """A topic in the form that `Labels.of` reads back as that topic, whatever its name."""
    return Verbatim(topic) if isinstance(topic, str) else topic


def of_one_type(topics: Sequence[Topic]) -> list[Topic]:
    """Topics that fit one column of a table: strings, unless they already share a type."""
    return list(topics) if len(set(map(type, topics))) == 1 else [str(topic) for topic in topics]


def trimmed(name: str) -> str:
    spaced = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())
    # One empty cell makes pandas write a column of whole numbers as 1.0, 2.0.
    return re.sub(r"^(-?\d+)\.0+$", r"\1", spaced)
