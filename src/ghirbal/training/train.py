"""Train a model by any method."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ghirbal.arabic.buffers import Texts, rereadable
from ghirbal.arabic.texts import read_words
from ghirbal.arabic.words import WordBatch
from ghirbal.errors import InputError
from ghirbal.labels import Labels
from ghirbal.model.model import Model
from ghirbal.training.calibration.promise import calibrated_model, with_spellings, without_promise
from ghirbal.training.examples import Examples, gather_examples
from ghirbal.training.options import Options


def train(
    texts: Texts,
    labels: Iterable[Any] | Labels,
    method: str = "auto",
    unlabelled: Texts | None = None,
    **options: Any,
) -> Model:
    """Learn topics from labelled texts, or from one row of keywords a topic.

    `unlabelled` is the stream to be sorted, or a sample of it, for `auto` to learn from. `options` are the
    fields of `Options`, such as `precision=0.95` or `classifier="nb"`.
    """
    chosen = Options(method=method, **options)
    texts, stream = rereadable(texts), rereadable([] if unlabelled is None else unlabelled)
    model = fit_model(
        gather_examples(texts, labels), chosen, None if unlabelled is None else read_words(stream)
    )
    return with_spellings(model, texts, stream)


def train_on_guesses(texts: Texts, labels: Iterable[Any] | Labels, **options: Any) -> Model:
    """Learn from machine-made labels, such as clusters. Agreeing with them promises nothing."""
    return without_promise(train(texts, labels, **options))


def fit_model(examples: Examples, options: Options, unlabelled: WordBatch | None = None) -> Model:
    # Imported here because the papers' methods need scikit-learn, which is slow to load.
    if options.method == "auto":
        from ghirbal.training.default.fit import fit_auto

        return calibrated_model(fit_auto(examples, options, unlabelled), examples, options)

    from ghirbal.training.papers.no_topic import fit_guarded_paper_method

    if examples.indicators is not None:
        raise InputError(
            f"The method {options.method} gives one topic a text, and these labels give several. "
            "Use auto, or keep each label whole with --label-separator none."
        )
    if len(examples.topics) == 1:
        raise InputError(
            f'The labels have only one class, "{examples.topics[0]}", and {options.method} needs two classes '
            "or more. Use auto, which can learn a single topic."
        )
    model = calibrated_model(fit_guarded_paper_method(examples, options), examples, options)
    unused = ["The unlabelled texts were not used: only auto learns from them."] * (unlabelled is not None)
    return replace(model, summary=model.summary | {"notes": model.summary["notes"] + unused})
