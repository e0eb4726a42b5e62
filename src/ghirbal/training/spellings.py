"""Show a model's words as its user types them, and not in their normalised form."""

from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ghirbal.arabic.buffers import Texts
from ghirbal.arabic.spellings import typed_spellings
from ghirbal.model.model import Model

TEXTS_FOR_SPELLINGS, TELLING_WORDS = 20_000, 50


def with_spellings(model: Model, *columns: Texts) -> Model:
    """Show the model's telling and related words as they are most often typed in these texts."""
    shown = [*chain(*model.scorer.telling_words(TELLING_WORDS)), *model.scorer.related_words()]
    words = sorted(set(shown) - set(model.spellings))
    samples = [text for column in columns for text in _first_texts(column)]
    typed = zip(words, typed_spellings(words, samples, model.alphabet), strict=True)
    return replace(model, spellings=model.spellings | {word: one for word, one in typed if one != word})


def _first_texts(column: Texts) -> list[Any]:
    first = list(islice(column, TEXTS_FOR_SPELLINGS))
    return [text.as_py() for text in first] if first and hasattr(first[0], "as_py") else first
