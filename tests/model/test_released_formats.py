"""Models saved by a release open in every later one. Never remake these fixtures to pass this."""

import json
from pathlib import Path

import pytest

import ghirbal
from ghirbal.model.model_file import FORMAT_VERSION
from ghirbal.training.options import METHODS

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_gives_the_answers_that_it_gave(version, method):
    folder = FIXTURES / f"models-v{version}"
    saved = json.loads((folder / "answers.json").read_text("utf-8"))
    model, expected = ghirbal.load(folder / f"{method}.ghirbal"), saved["answers"][method]
    result = model.predict(saved["texts"])
    assert (result.labels, result.certainty) == (expected["labels"], expected["certainty"])
    assert result.confidence == pytest.approx(expected["confidence"], abs=1e-4)
    shares = [word.share for word in model.explain(saved["texts"][0]).words]
    assert shares == pytest.approx(expected["shares"], rel=1e-3, abs=1e-4)
