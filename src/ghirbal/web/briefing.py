"""The open file's stories, in the terminal's own words."""

from dataclasses import replace
from typing import Any

from ghirbal.analysis.stories.sections import details, sections
from ghirbal.analysis.stories.story import Stories, Story
from ghirbal.web.snapshot import Snapshot
from ghirbal.web.timeline import Timeline
from ghirbal.web.wording import worded

WORDS_SHOWN = 6


def briefing(timeline: Timeline, limit: int) -> dict[str, Any]:
    """The first `limit` stories of each section."""
    found = timeline.posts.stories
    periods = {key: place for place, key in enumerate(found.calendar.keys() if found.calendar else ())}

    def told(story: Story) -> dict[str, Any]:
        return {
            "id": story.id,
            "headline": story.headline,
            "posts": story.posts,
            "details": [worded(detail) for detail in details(story, found)],
            "topic": timeline.likeliest_topic(story.rows),
            "words": story.words[:WORDS_SHOWN],
            "counts": [(periods[key], count) for key, count in story.counts.items()],
        }

    return {
        "notes": [worded(note) for note in (found.summary, *found.notes)],
        "step": found.calendar and found.calendar.period,
        "periods": len(periods),
        "sections": [
            {
                "heading": worded(section.heading),
                "about": worded(section.about),
                "stories": [told(story) for story in section.stories[:limit]],
                "more": len(section.stories[limit:]),
            }
            for section in sections(found)
        ],
    }


def retold(now: Snapshot) -> Stories:
    """The stories under the present topics, by their names."""
    timeline, model = now.require_timeline(), now.named(now.model)
    found, names = timeline.posts.stories, dict(zip(now.model.topics, model.topics, strict=True))
    topics = (timeline.likeliest_topic(story.rows) for story in found)
    told = [
        replace(story, topic=names.get(key, now.names.get(key)))
        for story, key in zip(found, topics, strict=True)
    ]
    return replace(found, stories=told, model=model)
