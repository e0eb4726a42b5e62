"""What a label is: its spelling, its number, "no topic", and lists of topics.

Files, Python and the page all read labels through `Labels.of`, so one rule holds everywhere.
"""

from ghirbal.labels.cells import NEVER_SPLIT, SEPARATOR
from ghirbal.labels.column import NO_TOPIC_ID, UNLABELLED_ID, Label, Labels
from ghirbal.labels.indicators import read_indicators
from ghirbal.labels.names import NO_TOPIC, Topic, Verbatim, is_no_topic, name_key, of_one_type

__all__ = [
    "NEVER_SPLIT",
    "NO_TOPIC",
    "NO_TOPIC_ID",
    "SEPARATOR",
    "UNLABELLED_ID",
    "Label",
    "Labels",
    "Topic",
    "Verbatim",
    "is_no_topic",
    "name_key",
    "of_one_type",
    "read_indicators",
]
