"""The forms that a searched word can take in a text. Everything is in normalised spelling.

A word is built up into its forms, never cut down to a stem: stems make سلمان and وسلم one word.
"""

import re
from collections.abc import Iterator
from itertools import compress, product

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordList
from ghirbal.features.lexicon import packaged_lexicon

_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=...)")
_CONJUNCTIONS = ("", "و", "ف")
_PREPOSITIONS = ("", "ب", "ل", "ك")
_PRONOUNS = ("ي", "ك", "ه", "ها", "نا", "كم", "هم", "هن", "هما")
_ENDINGS = ("ه", "ات", "ين", "ون", "ي", "يه", "يين", "يون", "يات")
_HAMZA_SEATS = (("ؤ", "ئ"), ("ئو", "ؤو"), ("ؤو", "ءو"), ("يء", "ئ"), ("يء", "يئ"), ("ئ", "ء"))
_LONG_VOWELS = "اوي"
_LETTERS_FOR_G = "جغكق"
_SHORTEST_LOANWORD = 4

# Cosines in the lexicon. حر and بحر have 0.01, and دبي and بدبي 0.43.
SAME_WORD_WITH_CLITICS = 0.33
# سلمان and سليمان have 0.55, and اوروبا and اوربا 0.75.
SAME_WORD_RESPELT = 0.63


def forms_of(word: str) -> list[str]:
    """The word in its usual spellings, with what Arabic writes onto it.

    >>> forms = forms_of("امريكا")
    >>> "وبامريكا" in forms, "اميركا" in forms, "بحر" in forms_of("حر")
    (True, True, False)
    """
    if len(word) < 2 or not WordList.of([word]).is_arabic()[0]:
        return [word]
    spellings = {word, *_with_other_hamza_seats(word), *_respelt_loanwords(word)}
    plain = {form for spelling in spellings for form in (spelling, *_bare_and_definite(spelling))}
    forms = [form for spelling in spellings for form in _inflected(spelling)]
    # A clitic's letter may belong to another word. If the lexicon knows both, it can tell.
    likeness = np.fmax(_likeness(word, forms), _likeness(_bare_and_definite(word)[1], forms))
    return sorted(plain.union(compress(forms, ~(likeness < SAME_WORD_WITH_CLITICS))))


def _bare_and_definite(word: str) -> tuple[str, str]:
    core = _ARTICLE.sub("", word)
    return core, core if core.startswith("ال") else f"ال{core}"


def _inflected(word: str) -> list[str]:
    core, definite = _bare_and_definite(word)
    base = core.removesuffix("ه")
    # Without its last letter, a short word such as كره could be the start of anything.
    endings = _ENDINGS if base == core or len(base) > 3 else ("ات",)
    with_endings = [article + base + ending for article in ("", "ال") for ending in endings]
    with_pronouns = [(core if base == core else f"{base}ت") + pronoun for pronoun in _PRONOUNS]
    bodies = [core, definite, *with_endings, *with_pronouns]
    return [_attached(*parts) for parts in product(_CONJUNCTIONS, _PREPOSITIONS, bodies)]


def _attached(conjunction: str, preposition: str, body: str) -> str:
    """
    >>> [_attached("و", "ل", body) for body in ("مصر", "القدس", "الله")]
    ['ولمصر', 'وللقدس', 'ولله']
    """
    if preposition == "ل" and body.startswith("ال"):
        body = body[2:] if body.startswith("الل") else body[1:]
    return conjunction + preposition + body


def _with_other_hamza_seats(word: str) -> list[str]:
    pairs = [*_HAMZA_SEATS, *(pair[::-1] for pair in _HAMZA_SEATS)]
    return [word.replace(one, other) for one, other in pairs if one in word]


def _respelt_loanwords(word: str) -> list[str]:
    """Foreign names have no fixed spelling. A change counts only if the lexicon finds the meaning kept."""
    core = _ARTICLE.sub("", word)
    if len(core) < _SHORTEST_LOANWORD or core.startswith("عبد"):
        return []
    candidates = [word.removesuffix(core) + other for other in _other_transliterations(core)]
    likeness = _likeness(word, candidates)
    return [other for other, cosine in zip(candidates, likeness, strict=True) if cosine >= SAME_WORD_RESPELT]


def _other_transliterations(word: str) -> Iterator[str]:
    if word[-1] in "اه":
        yield from (word[:-1] + "ا", word[:-1] + "ه")
    yield from (word.replace(one, other) for one, other in product(_LETTERS_FOR_G, repeat=2) if one in word)
    # Arabic's own words, of three radicals, change their meaning with their vowels.
    if sum(letter not in "اويمته" for letter in word) >= 4 or (len(word) >= 5 and word.endswith(("ا", "كي"))):
        for place in range(1, len(word) - 1):
            before, letter, after = word[:place], word[place], word[place + 1 :]
            yield from (before + vowel + letter + after for vowel in _LONG_VOWELS[1:])
            if letter in _LONG_VOWELS[1:]:
                yield before + after
            if letter in _LONG_VOWELS or after[0] in _LONG_VOWELS:
                yield before + after[0] + letter + after[1:]


def _likeness(word: str, others: list[str]) -> NDArray[np.float32]:
    """The cosine of each other word with `word`; NaN if the lexicon lacks either."""
    lexicon = packaged_lexicon()
    vectors = lexicon.vectors(lexicon.index.find(WordList.of([word, *others])))
    lengths = np.linalg.norm(vectors, axis=1)
    with np.errstate(invalid="ignore"):
        return vectors[1:] @ vectors[0] / (lengths[1:] * lengths[0])
