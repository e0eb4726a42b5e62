"""What a model file holds, and how it is checked on the way in."""

import io
import os
import zipfile
import zlib
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import Alphabet
from ghirbal.errors import LimitError, ModelFileError
from ghirbal.limits import MAX_TOPICS
from ghirbal.model import archive
from ghirbal.model.decisions import Calibration
from ghirbal.model.model import Model

FORMAT = "ghirbal-model"
FORMAT_VERSION = 1
BUILT_IN_TOPICS = files("ghirbal") / "data" / "topics.ghirbal"

# Imported on demand, since each needs libraries that the other does not.
SCORERS = {"word-scores": ("word_scores", "WordScores"), "chain": ("chain", "Chain")}
SUMMARY_TYPES = {
    "rows": int,
    "macro_f1": float | None,
    "promised_precision": float | None,
    "sure_share": float | None,
    "chosen": dict,
    "notes": list,
}
SIGNS_OF_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, SyntaxError, TokenError, OSError, zipfile.BadZipFile, zlib.error),
)


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """Open a model file, or with no path the built-in topics."""
    try:
        file = (BUILT_IN_TOPICS if path is None else Path(path).expanduser()).open("rb")
    except OSError as error:
        raise ModelFileError(f"Cannot open the model {path}: {error.strerror}.") from error
    with file:
        return _read(file, str(path))  # type: ignore[arg-type]


def from_bytes(data: bytes) -> Model:
    return _read(io.BytesIO(data), "The data")


def to_bytes(model: Model) -> bytes:
    settings, scorer_arrays = model.scorer.state()
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "method": model.method,
        "topics": model.topics,
        "arabic_names": [model.arabic_names.get(topic) for topic in model.topics],
        "summary": model.summary,
        "calibration": {
            "sharpness": model.calibration.sharpness,
            "offsets": model.calibration.offsets.tolist(),
            "mixing": model.calibration.mixing.tolist(),
            "threshold": model.calibration.threshold,
        },
        "scorer": {"kind": model.scorer.kind, "settings": settings},
    }
    arrays = {f"alphabet/{name}": array for name, array in model.alphabet.arrays().items()}
    return archive.pack(header, arrays | {f"scorer/{name}": array for name, array in scorer_arrays.items()})


def _read(file: BinaryIO, name: str) -> Model:
    foreign = ModelFileError(f"{name} is not a Ghirbal model. Make one with `ghirbal train`.")
    try:
        if file.read(2) != b"PK":
            raise foreign
        with archive.open_archive(file, name) as members:
            header = archive.read_header(members) if archive.HEADER in members.namelist() else None
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise foreign
            if header["version"] > FORMAT_VERSION:
                raise ModelFileError(
                    f"{name} has format version {header['version']}, from a newer Ghirbal. "
                    f"This one reads up to version {FORMAT_VERSION}. Upgrade Ghirbal."
                )
            model = _assemble(header, archive.read_arrays(members))
        # This loads the compiled loops, so that the first real call is as quick as the rest.
        model.predict(["غربال"])
        return model
    except (ModelFileError, LimitError):
        raise
    except SIGNS_OF_DAMAGE as error:
        raise ModelFileError(f"{name} is damaged ({error}). Copy it again, or train it again.") from error


def _assemble(header: dict[str, Any], arrays: dict[str, NDArray]) -> Model:
    def under(folder: str) -> dict[str, NDArray]:
        return {name.removeprefix(folder): array for name, array in arrays.items() if name.startswith(folder)}

    topics, summary, stated = header["topics"], header["summary"], header["calibration"]
    if not isinstance(topics, list) or not all(isinstance(topic, str | int | float) for topic in topics):
        raise ValueError("its topics are not a list of names")
    if not 2 <= len(topics) == len(set(topics)) <= MAX_TOPICS:
        raise ValueError(f"it must have 2 to {MAX_TOPICS} distinct topics")
    if not all(isinstance(summary[key], kind) for key, kind in SUMMARY_TYPES.items()):
        raise ValueError("its summary is malformed")
    module, class_name = SCORERS[header["scorer"]["kind"]]
    scorer_class = getattr(import_module(f"ghirbal.model.{module}"), class_name)
    scorer = scorer_class.from_state(header["scorer"]["settings"], under("scorer/"))
    offsets, mixing = (np.array(stated[name], np.float64) for name in ("offsets", "mixing"))
    mixing = mixing.reshape(-1, len(topics))
    calibration = Calibration(float(stated["sharpness"]), offsets, mixing, float(stated["threshold"]))
    if not len(offsets) == scorer.n_topics == len(topics):
        raise ValueError("its parts differ in their number of topics")
    names = {topic: str(name) for topic, name in zip(topics, header["arabic_names"], strict=True) if name}
    alphabet = Alphabet.from_arrays(under("alphabet/"))
    return Model(topics, str(header["method"]), scorer, calibration, summary, names, alphabet)
