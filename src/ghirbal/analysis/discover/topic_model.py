"""Turn groups of posts into an ordinary model, or into more topics for one."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ghirbal.corpus.corpus import Corpus
from ghirbal.labels import NO_TOPIC, Labels, Topic
from ghirbal.model.model import Model
from ghirbal.training.refining.new_topics import with_new_topics
from ghirbal.training.spellings import with_spellings
from ghirbal.training.train import train_on_guesses


def topic_model(corpus: Corpus, groups: NDArray[np.int64], old: Model | None) -> Model:
    """The topics of `old`, if any, and then one for each group, under a name that stands in for its own."""
    # A group of one post, such as a viral one, is repeated to the usual size, or it could pass for talk.
    sizes = np.bincount(groups + 1)
    rows = np.arange(len(groups)).repeat(np.where(sizes[groups + 1] == 1, int(sizes.mean()), 1))
    texts = _with_shuffled_boilerplate(corpus.take(rows))
    labels = [f"\N{REPLACEMENT CHARACTER}{group}" if group >= 0 else NO_TOPIC for group in groups[rows]]
    if old is not None:
        return with_spellings(with_new_topics(old, texts, Labels.of(labels)), corpus.texts)
    stop_words = corpus.words.words.take(corpus.stems.ids < 0).tolist() if corpus.stop_words else None
    model = with_spellings(train_on_guesses(texts, labels, stop_words=stop_words), corpus.texts)
    return replace(model, summary=model.summary | {"chosen": {"from": "discovery"}})


def reordered(model: Model, topics: list[Topic]) -> Model:
    """The same model, which has no held-out rows, with its topics in this order."""
    order = np.array([model.topics.index(topic) for topic in topics])
    decider, priors = model.decider.regrouped(np.argsort(order)), model.priors[np.append(order, -1)]
    return replace(model, topics=topics, decider=decider, priors=priors)


def _with_shuffled_boilerplate(corpus: Corpus) -> list[str]:
    """Each post's body, and for half of them a footer or header drawn at random.

    The model will meet posts whole. Thus it learns that these phrases say nothing, whatever their words mean.
    """
    posts, phrases = corpus.bodies, corpus.boilerplate.phrases
    words = np.array(posts.words.tolist(), object)[posts.word_ids]
    texts = list(map(" ".join, np.split(words, posts.text_starts[1:-1])))
    if phrases:
        uses = np.array([phrase.posts for phrase in phrases])
        drawn = np.random.default_rng(0).choice(len(phrases), len(texts[::2]), p=uses / uses.sum())
        texts[::2] = [f"{text} {phrases[one].text}" for text, one in zip(texts[::2], drawn, strict=True)]
    return texts
