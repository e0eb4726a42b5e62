"""Models saved by a release open in every later one. Never remake these fixtures to pass this."""

import json
from pathlib import Path

import pytest

import ghirbal
from ghirbal.model.model import from_bytes
from ghirbal.model.model_file import FORMAT_VERSION
from ghirbal.training.options import METHODS

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVED = {
    version: json.loads((FIXTURES / f"models-v{version}/answers.json").read_text("utf-8"))
    for version in range(1, FORMAT_VERSION + 1)
}


@pytest.mark.parametrize(
    ("version", "name"),
    [(version, name) for version in SAVED for name in sorted({*METHODS, *SAVED[version]["answers"]})],
)
def test_a_saved_model_gives_the_answers_that_it_gave(version, name):
    saved = SAVED[version]
    # Saved again first, so that a migration is shown to lose nothing.
    model = from_bytes(ghirbal.load(FIXTURES / f"models-v{version}/{name}.ghirbal").to_bytes())
    expected = saved["answers"][name]
    result = model.predict(saved["texts"])
    assert (result.labels, result.certainty) == (expected["labels"], expected["certainty"])
    assert result.confidence == pytest.approx(expected["confidence"], abs=1e-4)
    shares = [word.share for word in model.explain(saved["texts"][0]).words]
    assert shares == pytest.approx(expected["shares"], rel=1e-3, abs=1e-4)
