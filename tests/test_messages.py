"""The catalogue is whole in both languages, and the code names only what is in it."""

import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import ghirbal
from ghirbal.errors import InputError
from ghirbal.messages import LANGUAGES, in_language, say, templates

SOURCE = Path(ghirbal.__file__).parent
AREAS = sorted(path.stem for path in SOURCE.glob("messages/*.toml"))


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_sentence_is_in_both_languages(area):
    for kind, versions in templates(area).items():
        assert set(LANGUAGES) <= set(versions), kind
        assert fields(versions["ar"]) <= fields(versions["en"]), kind


def test_the_code_names_only_sentences_of_the_catalogue():
    code = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    named = re.findall(r'\bsay\(\s*"(\w+)\.(\w+)"', code)
    assert named
    assert [(area, kind) for area, kind in named if kind not in templates(area)] == []


def test_an_error_keeps_its_arabic_through_a_pickle():
    error = pickle.loads(pickle.dumps(InputError(say("common.and_more", items=["a", "b"], count=1200))))
    assert in_language(error, "en") == "a, b and 1,200 more"
    assert re.sub("[\u2068\u2069]", "", in_language(error, "ar")) == "a، b و1,200 غيرها"


def test_a_long_list_is_cut_and_counted():
    assert say("common.and_more", items=list(range(100)), count=0).startswith("0, 1, 2")
    assert "39 and 60 more" in say("common.and_more", items=list(range(100)), count=0)


def test_braces_in_a_value_stay_text():
    assert say("common.and_more", items="{count}", count=1) == "{count} and 1 more"
