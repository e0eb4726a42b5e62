"""The forms that a searched word can take in a text. Everything is in normalised spelling.

Rules propose the forms, and the lexicon throws out those that are other words. Stems alone would make
سلمان and وسلم one word.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, product

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordList
from ghirbal.features.lexicon import packaged_lexicon
from ghirbal.features.vectors import unit

_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=..)")
_PROCLITIC = re.compile("^[وفبلك](?=...)")
_CONJUNCTIONS = ("", "و", "ف")
_PRONOUNS = ("ي", "ك", "ه", "ها", "نا", "كم", "هم", "هن", "هما")
_PRONOUN = re.compile(f"(?<=...)(?:{'|'.join(_PRONOUNS)})$")
_PLURAL = re.compile("(?<=...)(?:ات|ين|ون)$|(?<=...ي)ه$")
_FEMININE = re.compile(f"(?<=..)(?:ات|تان|تين|ت(?:{'|'.join(_PRONOUNS)}))$")
_ADJECTIVES = ("ي", "يه", "يا", "يين", "يون", "يات")
_FEMININE_ENDINGS = ("ه", "ات", "تان", "تين")
_MASCULINE_ENDINGS = ("", "ا", "ين", "ون", "و")
_HAMZA_SEATS = (("ؤ", "ئ"), ("ئو", "ؤو"), ("ؤو", "ءو"), ("يء", "ئ"), ("يء", "يئ"), ("ئ", "ء"))
_LONG_VOWELS = "اوي"
_LETTERS_FOR_G = "جغكق"
_SHORTEST_LOANWORD = 4
_GIVEN_NAMES = ["محمد", "خالد", "سلمان", "عمر", "يوسف"]

# Cosines in the lexicon. حر and بحر have 0.01, and دبي and بدبي 0.43.
SAME_WORD_WITH_CLITICS = 0.33
# سلمان and سليمان have 0.55, and اوروبا and اوربا 0.75.
SAME_WORD_RESPELT = 0.63
# نايف has 0.27 with one of the given names, and زيارة 0.04.
LIKE_A_NAME = 0.25


@lru_cache(256)
def forms_of(word: str) -> WordList:
    """The word in its usual spellings, with what Arabic writes onto it.

    >>> forms = forms_of("امريكا").tolist()
    >>> "وبامريكا" in forms, "اميركا" in forms, "بحر" in forms_of("حر").tolist()
    (True, True, False)
    """
    if len(word) < 2 or not WordList.of([word]).is_arabic()[0]:
        return WordList.of([word])
    cores = _cores(word)
    # A body that is another word takes its clitics with it, though the lexicon may lack those forms.
    bodies = _no_other_words(cores, (body for core in cores for body in _inflected(core)))
    forms = _no_other_words(cores, (form for body in bodies for form in with_proclitics(body)))
    return WordList.of(forms)


def with_proclitics(body: str) -> list[str]:
    """After each conjunction and preposition that is written onto a word.

    >>> [with_proclitics(body)[7] for body in ("مصر", "القدس", "الله")]
    ['ولمصر', 'وللقدس', 'ولله']
    """
    fused = body[2:] if body.startswith("الل") else body[1:] if body.startswith("ال") else body
    # The ال of إلغاء is no article, and does not fuse.
    with_prepositions = [body, f"ب{body}", f"ل{fused}", f"ك{body}", f"ل{body}"]
    return ["".join(parts) for parts in product(_CONJUNCTIONS, with_prepositions)]


def is_given_name(word: str) -> bool:
    """A title, such as الأمير, is near the names too, but has the article."""
    return not word.startswith("ال") and bool(_cosines(_GIVEN_NAMES, [word])[0] >= LIKE_A_NAME)


def _cores(word: str) -> list[str]:
    """The word, and what it may be a form or a spelling of. Its ال may be its own, as in ألعاب."""
    pairs = [*_HAMZA_SEATS, *(pair[::-1] for pair in _HAMZA_SEATS)]
    typed = [word, *(word.replace(one, other) for one, other in pairs if one in word)]
    cores = list(dict.fromkeys([*typed, *_no_other_words(typed, (_ARTICLE.sub("", one) for one in typed))]))
    others = [other for core in cores for other in (*_uninflected(core), *_other_transliterations(core))]
    cores += compress(others, _cosines(cores, others) >= SAME_WORD_RESPELT)
    # A word that the lexicon lacks is often one that it has, after a preposition.
    bare = _PROCLITIC.sub("", word)
    return list(dict.fromkeys([*cores, bare if _rank(bare) < _rank(word) == np.inf else word]))


def _uninflected(word: str) -> list[str]:
    bare = [_PROCLITIC.sub("", word), _PLURAL.sub("", word), _FEMININE.sub("ه", word)]
    # A word with a pronoun seldom takes the article: حسابي is "my account", and سعودي is not "my Saud".
    takes_article = word.startswith("ال") or _rank(f"ال{word}") < _rank(word)
    return bare if takes_article else [*bare, _PRONOUN.sub("", word)]


def _rank(word: str) -> float:
    """By frequency, or infinity for a word that the lexicon lacks."""
    place = int(packaged_lexicon().index.find(WordList.of([word]))[0])
    return place if place >= 0 else np.inf


def _inflected(core: str) -> list[str]:
    base = core.removesuffix("ه")
    if base == core:
        # After three letters, ان mostly makes a name, as in لبنان and سلمان.
        endings = (*_MASCULINE_ENDINGS, *_FEMININE_ENDINGS, *_ADJECTIVES, *["ان"] * (len(core) > 3))
        ended = [core + ending for ending in endings]
        owned = [core, f"{core}ي", f"{core}ت", f"{core}ات"]
    else:
        # Without its last letter, a short word such as كره could be the start of anything.
        endings = (*_FEMININE_ENDINGS, *(_ADJECTIVES if len(base) > 3 else ()))
        ended = [*(base + ending for ending in endings), re.sub("اه$", "يات", core)]
        owned = [f"{base}ت", f"{base}ات"]
    return [*ended, *(f"ال{body}" for body in ended), *map("".join, product(owned, _PRONOUNS))]


def _other_transliterations(word: str) -> Iterator[str]:
    """Foreign names have no fixed spelling."""
    if len(word) < _SHORTEST_LOANWORD or word.startswith("عبد") or _ARTICLE.match(word):
        return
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


def _no_other_words(cores: list[str], forms: Iterable[str]) -> list[str]:
    """A clitic's letter may belong to another word. If the lexicon knows both, it can tell."""
    forms = list(dict.fromkeys(forms))
    return list(compress(forms, ~(_cosines(cores, forms) < SAME_WORD_WITH_CLITICS)))


def _cosines(words: list[str], others: list[str]) -> NDArray[np.float32]:
    """Each other word's highest cosine with one of `words`; NaN if the lexicon lacks it, or all of them."""
    lexicon = packaged_lexicon()
    ours, theirs = (lexicon.index.find(WordList.of(some)) for some in (words, others))
    cosines, is_known = np.full(len(others), np.nan, np.float32), theirs >= 0
    if (ours >= 0).any():
        products = unit(lexicon.vectors(theirs[is_known])) @ unit(lexicon.vectors(ours[ours >= 0])).T
        cosines[is_known] = products.max(axis=1)
    return cosines
