"""What a reader should know beside the topics."""

from itertools import compress
from textwrap import shorten

import numpy as np

from ghirbal.corpus.boilerplate import QUOTED_LENGTH
from ghirbal.corpus.sampling import Sample
from ghirbal.messages import Message, say
from ghirbal.model.model import Model

MANY_REPEATS = 0.1


def discovery_notes(
    sample: Sample, model: Model, no_topic: int, wanted: int | None, old: Model | None
) -> list[Message]:
    notes = sample.corpus.boilerplate.notes()
    if old is not None:
        new = [f"«{topic}»" for topic in model.topics[len(old.topics) :]]
        notes.append(say("discover.new_topics", topics=new) if new else say("discover.no_new_topics"))
        if old.promise and not model.promise:
            notes.append(say("discover.promise_lost"))
    elif wanted and len(model.topics) < wanted:
        notes.append(say("discover.fewer_topics", wanted=wanted, found=len(model.topics)))
    elif not wanted and no_topic > sample.rows / 2:
        notes.append(say("discover.much_talk"))
    if (repeats := 1 - len(sample.copies) / sample.copies.sum()) >= MANY_REPEATS:
        notes.append(say("discover.repeats", share=repeats))
    viral = np.flatnonzero(sample.are_viral)
    return notes + [
        _viral_note(sample, row, model) for row in viral[np.argsort(-sample.copies[viral])].tolist()
    ]


def _viral_note(sample: Sample, row: int, model: Model) -> Message:
    text, copies = sample.texts[row], int(sample.copies[row])
    topics = [f"«{topic}»" for topic in compress(model.topics, model.predict([text]).chosen[0])]
    where = say("discover.viral_topic", topics=topics) if topics else say("discover.viral_no_topic")
    quote = shorten(text, 2 * QUOTED_LENGTH, placeholder="…")
    return say("discover.viral", text=quote, copies=copies, share=copies / sample.rows, where=where)
