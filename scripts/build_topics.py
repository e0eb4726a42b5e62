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
from ghirbal.model.model import Model
from ghirbal.model.storage import BUILT_IN_TOPICS
from ghirbal.training.auto import unchecked_fit
from ghirbal.training.examples import gather_examples
from ghirbal.training.keywords import fit_keywords
from ghirbal.training.options import Options
from ghirbal.training.problem import pose_problem
from ghirbal.training.svm import Settings, fit_svm
from ghirbal.training.train import calibrated_model
from ghirbal.training.word_table import fold_into_words

SOURCES = Path(__file__).parent / "topics"
# Sexual spam is common in tweets, and would turn up among the related words of innocent posts.
SPAM_WORDS = "سكس نيك محارم ديوث تحرر سالب موجب فحل ممحونه شرموطه قحبه طيز زب كس خنيث مساج سحاق اباحيه"


def without_spam(texts: WordBatch) -> WordBatch:
    stemmer = Stemmer.named("light")
    is_spam = WordIndex(stemmer.stem(read_words([SPAM_WORDS]).words)).find(stemmer.stem(texts.words)) >= 0
    return texts.take(texts.presence() @ is_spam == 0).compact()


def build(corpus: list[str]) -> Model:
    topics = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(SOURCES.glob("*.toml"))}
    rows = [(text, name) for name, topic in topics.items() for text in topic["keywords"] + topic["examples"]]
    examples = gather_examples(*zip(*rows, strict=True))
    problem = pose_problem(examples, without_spam(read_words(corpus)), Ingredients())
    # Self-training alone leans to the corpus's commonest subjects, so the written rows get half the say.
    written = fit_svm(
        problem.rows, np.arange(len(examples)), examples.targets, len(topics), Settings(ridge=4)
    )
    linear = fit_keywords(problem).plus(written).times(0.45)
    # Invented examples are easier than real posts, so none is held out and no precision is promised.
    fit = unchecked_fit(fold_into_words(problem, linear))
    model = calibrated_model(fit, examples, Options())
    return replace(model, arabic_names={name: topic["arabic"] for name, topic in topics.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped short texts, one a line")
    with gzip.open(parser.parse_args().corpus, "rt", encoding="utf-8", newline="\n") as file:
        build(list(file)).save(str(BUILT_IN_TOPICS))
