"""Whether labels leave room for "no topic". Sentiment, or a class such as "other", covers any text."""

import re
from functools import cache

import numpy as np

from ghirbal.arabic.texts import read_words, tokenize
from ghirbal.features.enrichment import one_hot
from ghirbal.features.vectors import unit
from ghirbal.labels import Topic, name_key
from ghirbal.training.default.background import Background
from ghirbal.training.default.negation import BLAME, PRAISE
from ghirbal.training.examples import Examples

CATCH_ALL_NAMES = """other, others, other topic, other topics, misc, miscellaneous, none, na, unknown,
general, generic, various, rest, irrelevant, unrelated, off topic, offtopic, out of scope, oos,
uncategorized, uncategorised, unclassified, everything else, chatter, chitchat, noise, autre, autres, divers,
أخرى, آخر,
مواضيع أخرى, غير ذلك, غيره, غيرها, عام, متفرقات, منوعات, متنوع, غير مصنف, لا شيء, خارج الموضوع, غير ذي صلة"""
# These open the name of a class that is the absence of another: not_sports, غير رياضي.
NEGATIONS = "not non no غير ليس"
# Such names mean that every text is judged, whatever it is about.
VERDICT_NAMES = """positive, negative, neutral, pos, neg, positif, négatif, neutre, إيجابي, إيجابية, سلبي,
سلبية, محايد, حيادي, spam, ham, offensive, sarcastic, joy, anger, sadness, فرح, غضب, حزن, msa, dialect, فصحى,
عامية"""
YES_OR_NO = (["0", "1"], ["-1", "1"], ["false", "true"], ["no", "yes"], ["n", "y"], ["لا", "نعم"])
# The cosine between the way that classes differ most and the way that praise differs from blame.
SENTIMENT_LIKENESS = 0.35


def covers_any_text(examples: Examples) -> bool:
    if examples.indicators is None and len(examples.on_topic) < len(examples):
        return False
    return catch_all_topic(examples.topics) is not None or _are_verdicts(examples)


def catch_all_topic(topics: list[Topic]) -> int | None:
    """The place of a topic that is named as the rest of the world.

    >>> [catch_all_topic(names) for names in (["Others", "art"], ["art", "not_art"], ["art", "war"])]
    [0, 1, None]
    """
    names = list(map(_words, topics))
    for place, words in enumerate(names):
        negates = len(words) > 1 and words[0] in _words(NEGATIONS) and (words[1:] in names or len(names) == 2)
        if len(names) > 1 and (negates or words in _names(CATCH_ALL_NAMES)):
            return place
    return None


def _are_verdicts(examples: Examples) -> bool:
    """Whether the classes are opinions of a text and not its subject: by their names, or by their texts."""
    if len(examples.topics) < 2:
        return False
    if sorted(name_key(topic) for topic in examples.topics) in YES_OR_NO:
        return True
    named = sum(_words(topic) in _names(VERDICT_NAMES) for topic in examples.topics)
    return 4 * named >= len(examples.topics) or _sentiment_likeness(examples) > SENTIMENT_LIKENESS


def _sentiment_likeness(examples: Examples) -> float:
    sample = examples.take(np.random.default_rng(0).permutation(examples.on_topic)[:2_000])
    vectors = unit(Background.of(sample.batch.compact()).sums)
    members = one_hot(sample.targets, len(examples.topics)).T
    spread = members @ (vectors - vectors.mean(axis=0)) / np.sqrt(np.maximum(members.sum(axis=1), 1))[:, None]
    # Praise and blame may part the classes along any of their first few axes, as beside "neutral".
    axes = np.linalg.svd(spread, full_matrices=False)[2][: min(2, len(examples.topics) - 1)]
    praise, blame = unit(Background.of(read_words([PRAISE, BLAME])).sums)
    return float(np.linalg.norm(axes @ unit(praise - blame)))


def _words(name: Topic) -> list[str]:
    return tokenize(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)))


@cache
def _names(listed: str) -> list[list[str]]:
    return [_words(name) for name in listed.split(",")]
