"""A briefing's sections and the lines under each story, for the terminal and the report alike."""

from typing import NamedTuple

from ghirbal.analysis.stories.since import since_label
from ghirbal.analysis.stories.story import Stories, Story
from ghirbal.corpus.periods import Period, span_label, time_label
from ghirbal.messages import Message, say

SOURCES_SHOWN = 3


class Section(NamedTuple):
    kind: str
    heading: Message
    about: Message
    stories: list[Story]


def sections(found: Stories) -> list[Section]:
    """With no story, there is none. Only those that a reader would look for are kept when empty."""
    if found.since is not None:
        since = since_label(found.since)
        kinds = {
            kind: [one for one in found if one.status == kind] for kind in ("new", "grew", "faded", "steady")
        }
    elif found.calendar is not None:
        since = None
        kinds = {"outbreaks": [one for one in found if one.broke_out]}
        kinds["others"] = [one for one in found if not one.broke_out]
    else:
        since, kinds = None, {"largest": list(found)}
    return [
        Section(kind, say(f"stories.{kind}", since=since), _about(kind, stories), stories)
        for kind, stories in kinds.items()
        if stories or (found and kind not in ("others", "steady"))
    ]


def details(story: Story, found: Stories) -> list[Message]:
    """How big, when, and who carried it."""
    told = [story.size]
    if found.since is not None:
        told.append(say("stories.posts_since", count=story.posts_since, since=since_label(found.since)))
    if found.calendar is not None:
        told += _when(story, found.calendar.period)
    return told + _who(story)


def _who(story: Story) -> list[Message]:
    if story.sources and story.sources[0].posts == story.posts:
        return [say("stories.only_in", source=story.sources[0].name)]
    told = []
    if story.sources and story.sources[0].posts > 1:
        most = [say("stories.source", **source._asdict()) for source in story.sources[:SOURCES_SHOWN]]
        told.append(say("stories.most_in", sources=most))
    if story.first_source is not None:
        told.append(say("stories.first_in", source=story.first_source))
    return told


def _when(story: Story, period: Period) -> list[Message]:
    if story.began is None or story.last_seen is None:
        return []
    span = span_label(story.began, story.last_seen, period)
    if story.peaked is None or len(story.counts) == 1:
        return [span]
    return [say("stories.ran", span=span, peak=time_label(story.peaked, period))]


def _about(kind: str, stories: list[Story]) -> Message:
    if stories:
        return say(f"stories.{kind}_about")
    return say("stories.no_outbreaks" if kind == "outbreaks" else "stories.nothing")
