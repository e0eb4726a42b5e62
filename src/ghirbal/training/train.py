"""Train a model by any method."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ghirbal.arabic.buffers import Texts, rereadable
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.labels import Labels
from ghirbal.messages import say
from ghirbal.model.model import Model
from ghirbal.training.calibration.promise import calibrated_model, without_promise
from ghirbal.training.default.fit import fit_default
from ghirbal.training.examples import Examples, gather_examples
from ghirbal.training.options import Options
from ghirbal.training.spellings import with_spellings
from ghirbal.training.task import decide_task


def train(
    texts: Texts,
    labels: Iterable[Any] | Labels,
    method: str = "auto",
    unlabelled: Texts | None = None,
    **options: Any,
) -> Model:
    """Learn topics from labelled texts, or from one row of keywords a topic.

    `unlabelled` is the stream to be sorted, or a sample of it, for `auto` to learn from. `options` are the
    fields of `Options`, such as `precision=0.95`, `task="closed"` or `classifier="nb"`.
    """
    chosen = Options(method=method, **options)
    texts, stream = rereadable(texts), rereadable([] if unlabelled is None else unlabelled)
    model = fit_model(
        gather_examples(texts, labels), chosen, None if unlabelled is None else read_words(stream)
    )
    return with_spellings(model, texts, stream)


def train_on_guesses(texts: Texts, labels: Iterable[Any] | Labels, **options: Any) -> Model:
    """Learn from machine-made labels, such as clusters. Agreeing with them promises nothing."""
    return without_promise(train(texts, labels, **{"task": "open,examples"} | options))


def fit_model(examples: Examples, options: Options, unlabelled: WordBatch | None = None) -> Model:
    task = decide_task(examples, options)
    if options.method == "auto":
        return calibrated_model(fit_default(examples, task, unlabelled, options.stop_words), examples, task)
    if task.several:
        raise InputError(say("training.method_gives_one_topic", method=options.method))
    if len(examples.topics) == 1:
        topic = str(examples.topics[0])
        raise InputError(say("training.method_needs_two_topics", topic=topic, method=options.method))
    # Imported here because the papers' methods need scikit-learn, which is slow to load.
    from ghirbal.training.papers.no_topic import fit_guarded_paper_method

    fit = fit_guarded_paper_method(examples, task, replace(options, **task.options()))
    fit = fit if unlabelled is None else replace(fit, notes=(say("training.unlabelled_unused"),))
    return calibrated_model(fit, examples, task, options.method)
