"""Train the built-in topics: `python scripts/build_topics.py CORPUS.txt.gz`.

They learn from the model-written keywords and examples in `scripts/topics`, and from unlabelled texts.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from build_background import EVERYDAY_TALK, corpus_argument

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex
from ghirbal.labels import NO_TOPIC
from ghirbal.model.model import Model
from ghirbal.model.storage import BUILT_IN_TOPICS
from ghirbal.model.task import Task
from ghirbal.training.calibration.promise import calibrated_model
from ghirbal.training.default.cross_fit import CrossFit
from ghirbal.training.default.fit import Learnt, folded
from ghirbal.training.default.keywords import fit_nearness
from ghirbal.training.default.no_topic import background_gate
from ghirbal.training.default.svm import SvmSettings, fit_svm
from ghirbal.training.default.training_set import lay_out
from ghirbal.training.examples import gather_examples
from ghirbal.training.spellings import with_spellings

SOURCES = Path(__file__).parent / "topics"
# Everyday talk brushes many topics. So the background adds to no topic, and a topic must lead by this much.
# Both were chosen on training files.
BACKGROUND_WEIGHT, LEAD_OVER_NO_TOPIC = 0.25, 0.47
# Sexual spam is common in tweets, and would turn up among the related words of innocent posts.
SPAM_WORDS = "سكس نيك محارم ديوث تحرر سالب موجب فحل ممحونه شرموطه قحبه طيز زب كس خنيث مساج سحاق اباحيه"


def without_spam(texts: WordBatch) -> WordBatch:
    stemmer = Stemmer.named("light")
    is_spam = WordIndex(stemmer.stem(read_words([SPAM_WORDS]).words)).find(stemmer.stem(texts.words)) >= 0
    return texts.take(texts.presence() @ is_spam == 0).compact()


def in_arabic(texts: Iterable[str]) -> list[str]:
    """A word in Latin letters is to count as its translation, and not by the few texts here that have it."""
    return [re.sub(r"https?://\S+|@\w+|[A-Za-zÀ-ÿ]+", " ", text) for text in texts]


def build(corpus: list[str]) -> Model:
    topics = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(SOURCES.glob("*.toml"))}
    rows = [(text, name) for name, topic in topics.items() for text in topic["keywords"] + topic["examples"]]
    rows += [(text, NO_TOPIC) for text in in_arabic(EVERYDAY_TALK)]
    texts, labels = zip(*rows, strict=True)
    examples = gather_examples(texts, labels)
    data = lay_out(examples, without_spam(read_words(in_arabic(corpus))))
    # Self-training alone leans to the corpus's commonest subjects, so the written rows get half the weight.
    written = fit_svm(data.rows, np.arange(len(examples)), examples.targets, len(topics) + 1, SvmSettings(4))
    linear = fit_nearness(data, is_open=True).linear.plus(written).times(0.5)
    last = np.eye(len(topics) + 1)[-1]
    linear = linear.plus(background_gate(data).linear.mapped(lambda part: BACKGROUND_WEIGHT * part * last))
    linear.bias[-1] += LEAD_OVER_NO_TOPIC
    fit = CrossFit(linear, data.unlabelled, linear.score(data.rows.take(data.unlabelled))).centred()
    # Invented examples are easier than real posts, so none is held out and no precision is promised.
    task = Task(open=True, keywords=True)
    model = calibrated_model(folded(data, task, Learnt(fit, {"from": "keywords"})), examples, task)
    model = with_spellings(model, texts, corpus)
    return replace(model, arabic_names={name: topic["arabic"] for name, topic in topics.items()})


if __name__ == "__main__":
    build(corpus_argument(__doc__)).save(str(BUILT_IN_TOPICS))
