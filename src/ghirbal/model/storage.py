"""Opening models."""

import os
from importlib.resources import files
from pathlib import Path

from ghirbal.errors import InputError, ModelFileError
from ghirbal.messages import say
from ghirbal.model.model import Model, read_model

BUILT_IN_TOPICS = files("ghirbal") / "data" / "topics.ghirbal"


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """Open a model file, or with no path the built-in topics."""
    try:
        file = (BUILT_IN_TOPICS if path is None else Path(path).expanduser()).open("rb")
    except OSError as error:
        raise ModelFileError(say("model.cannot_open", path=str(path), cause=str(error.strerror))) from error
    with file:
        return read_model(file, str(path or "The built-in model"))  # type: ignore[arg-type]


def given_or_built_in(model: Model | None) -> Model:
    if model is not None and not isinstance(model, Model):
        raise InputError(say("common.not_a_model", type=type(model).__name__))
    return load() if model is None else model
