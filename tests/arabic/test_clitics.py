from itertools import product

import pytest

from ghirbal.arabic.clitics import PREFIXES, SUFFIXES, Clitics
from ghirbal.arabic.words import WordIndex, WordList


def test_every_prefix_comes_off_with_every_suffix_and_nothing_else_does():
    index, sides = WordIndex(WordList.of(["صخر"])), [["", *side.split()] for side in (PREFIXES, SUFFIXES)]
    typed = [f"{prefix}صخر{suffix}" for prefix, suffix in product(*sides)]
    assert (Clitics().find(WordList.of(typed), index) == 0).all()
    assert (Clitics().find(WordList.of(["جصخر", "صخرج", "هاصخر", "صخرال"]), index) == -1).all()


def test_a_model_file_cannot_ask_for_an_endless_table():
    with pytest.raises(ValueError, match="too many clitics"):
        Clitics(" ".join(map(str, range(100_000))), "")
