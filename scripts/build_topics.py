"""Train the built-in topics: `python scripts/build_topics.py CORPUS.txt.gz`.

They learn from the model-written keywords and examples in `scripts/topics`, and from unlabelled texts.
"""

import argparse
import gzip
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from ghirbal.arabic.stemming import Stemmer
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch, WordIndex
from ghirbal.features.word_space import Ingredients
from ghirbal.labels import NO_TOPIC
from ghirbal.model.model import Model
from ghirbal.model.storage import BUILT_IN_TOPICS
from ghirbal.training.calibration.promise import calibrated_model, with_spellings
from ghirbal.training.default.fit import keyword_fit
from ghirbal.training.default.keywords import fit_keywords
from ghirbal.training.default.svm import Settings, fit_svm
from ghirbal.training.default.training_set import pose_problem
from ghirbal.training.examples import gather_examples
from ghirbal.training.options import Options

SOURCES = Path(__file__).parent / "topics"
# Everyday talk brushes many topics, so a topic must lead by this much. It was chosen on training files.
LEAD_OVER_NO_TOPIC = 0.53
# Sexual spam is common in tweets, and would turn up among the related words of innocent posts.
SPAM_WORDS = "سكس نيك محارم ديوث تحرر سالب موجب فحل ممحونه شرموطه قحبه طيز زب كس خنيث مساج سحاق اباحيه"


def without_spam(texts: WordBatch) -> WordBatch:
    stemmer = Stemmer.named("light")
    is_spam = WordIndex(stemmer.stem(read_words([SPAM_WORDS]).words)).find(stemmer.stem(texts.words)) >= 0
    return texts.take(texts.presence() @ is_spam == 0).compact()


def build(corpus: list[str]) -> Model:
    topics = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(SOURCES.glob("*.toml"))}
    rows = [(text, name) for name, topic in topics.items() for text in topic["keywords"] + topic["examples"]]
    rows += [
        (text, NO_TOPIC) for text in (SOURCES.parent / "everyday_talk.txt").read_text("utf-8").splitlines()
    ]
    texts, labels = zip(*rows, strict=True)
    examples = gather_examples(texts, labels)
    problem = pose_problem(examples.as_classes(), without_spam(read_words(corpus)), Ingredients())
    targets, n_columns = problem.examples.targets, len(topics) + 1
    # Self-training alone leans to the corpus's commonest subjects, so the written rows get half the weight.
    written = fit_svm(problem.rows, np.arange(len(examples)), targets, n_columns, Settings(ridge=4))
    linear = fit_keywords(problem, n_columns, rest=len(topics)).plus(written).times(0.5)
    linear.bias[-1] += LEAD_OVER_NO_TOPIC
    # Invented examples are easier than real posts, so none is held out and no precision is promised.
    model = calibrated_model(keyword_fit(problem, linear.centred(), Options()), examples, Options())
    model = with_spellings(model, texts, corpus)
    return replace(model, arabic_names={name: topic["arabic"] for name, topic in topics.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped short texts, one a line")
    with gzip.open(parser.parse_args().corpus, "rt", encoding="utf-8", newline="\n") as file:
        build(list(file)).save(str(BUILT_IN_TOPICS))
