"""What `discover` returns."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from ghirbal.labels import Topic
from ghirbal.messages import Message
from ghirbal.model.model import Model
from ghirbal.notebook import html_table

if TYPE_CHECKING:
    import pandas as pd

NO_TOPIC_SHOWN = "(no topic)"


@dataclass(frozen=True)
class DiscoveredTopic:
    name: Topic
    """Its name in the model."""
    posts: int
    share: float
    """Of all the posts, from 0 to 1."""
    words: list[str]
    hashtags: list[str]
    examples: list[str]
    is_new: bool = True
    """False if the model that was given already had it."""


@dataclass(frozen=True, eq=False, repr=False)
class TopicSummary:
    """The topics of some posts, in `model`'s order: those it was given, then the new ones, largest first.

    The counts are those of its answers.
    """

    topics: list[DiscoveredTopic]
    model: Model
    posts: int
    no_topic_posts: int
    notes: list[Message]

    @property
    def no_topic_share(self) -> float:
        return self.no_topic_posts / self.posts

    def to_dict(self) -> dict[str, Any]:
        """What `ghirbal discover --json` prints."""
        return {
            "posts": self.posts,
            "topics": list(map(asdict, self.topics)),
            "no_topic": {"posts": self.no_topic_posts, "share": self.no_topic_share},
            "notes": self.notes,
        }

    def to_polars(self) -> pl.DataFrame:
        """A row for each topic."""
        lists = dict.fromkeys(("words", "hashtags", "examples"), pl.List(pl.String))
        return pl.DataFrame(list(map(asdict, self.topics)), schema_overrides=lists)

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.topics))

    def __repr__(self) -> str:
        lines = [f"{topic.share:6.1%}  {topic.name}" for topic in self.topics]
        return "\n".join([f"<{self._caption()}", *lines, f"{self.no_topic_share:6.1%}  {NO_TOPIC_SHOWN}>"])

    def _repr_html_(self) -> str:
        rows: list[list[object]] = [
            [topic.name, f"{topic.share:.1%}", topic.words, topic.hashtags, topic.examples[:1]]
            for topic in self.topics
        ]
        rows.append([NO_TOPIC_SHOWN, f"{self.no_topic_share:.1%}", None, None, None])
        return html_table(
            self._caption(), ["Topic", "Share", "Telling words", "Hashtags", "Typical post"], rows
        )

    def _caption(self) -> str:
        return f"{len(self.topics)} {'topic' if len(self.topics) == 1 else 'topics'} in {self.posts:,} posts"
