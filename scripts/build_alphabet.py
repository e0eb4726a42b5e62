"""Derive the normaliser's table from Unicode's data: `python scripts/build_alphabet.py`."""

import unicodedata
from pathlib import Path

import numpy as np
import regex

from ghirbal.arabic import alphabet as kinds
from ghirbal.arabic.alphabet import CODE_POINTS, KIND_BITS, Alphabet

OUTPUT = Path(__file__).parent.parent / "src/ghirbal/data/alphabet.npz"

# Writers use these for one another.
SPELLING_VARIANTS = {"ى": "ي", "ة": "ه"}
# A hamza on waw or yeh is a radical, and is seldom left out.
HAMZA_SEATS = "ؤئ"
# The letters that Persian, Urdu, Kurdish and Quranic type use for an Arabic one, by their Unicode names.
OTHER_FORMS = {
    "ALEF WASLA": "ا",
    "FARSI YEH": "ي",
    "YEH BARREE": "ي",
    "KASHMIRI YEH": "ي",
    "E": "ي",
    "KEHEH": "ك",
    "SWASH KAF": "ك",
    "GAF": "ك",
    "NG": "ك",
    "HEH GOAL": "ه",
    "HEH DOACHASHMEE": "ه",
    "AE": "ه",
    "TEH MARBUTA GOAL": "ه",
    "NOON GHUNNA": "ن",
    "PEH": "ب",
    "VEH": "ف",
    "TCHEH": "ج",
    "JEH": "ز",
    "HIGH HAMZA": "ء",
    "AFRICAN FEH": "ف",
    "AFRICAN QAF": "ق",
    "AFRICAN NOON": "ن",
}
BASIC_LETTERS = {
    unicodedata.name(chr(code)).removeprefix("ARABIC LETTER "): chr(code) for code in range(0x621, 0x64B)
}

HAMZA_MARKS = "\N{ARABIC HAMZA ABOVE}\N{ARABIC HAMZA BELOW}"
# Marks, direction and joining controls, skin tones, and the small letters of Quranic spelling.
MARK = regex.compile(
    r"[\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}[\p{Arabic}&&[\p{Lm}\p{Sk}]]]", regex.V1
)
KIND_PATTERNS = [
    (kinds.HAMZA_MARK, regex.compile(f"[{HAMZA_MARKS}]")),
    (kinds.TATWEEL, regex.compile("[\N{ARABIC TATWEEL}\N{ARABIC TAIL FRAGMENT}]")),
    (kinds.MARK, MARK),
    (kinds.FLAG_HALF, regex.compile(r"\p{Regional_Indicator}")),
    (kinds.EMOJI, regex.compile(r"\p{Extended_Pictographic}")),
    (kinds.ARABIC, regex.compile(r"[\p{Arabic}&&\p{L}&&[\u0600-\u08ff]]", regex.V1)),
    (kinds.ALPHANUMERIC, regex.compile(r"[[\p{L}\p{N}]--\p{Arabic}--[\u0600-\u08ff]]", regex.V1)),
]


def kind_of(character: str) -> int:
    return next((kind for kind, pattern in KIND_PATTERNS if pattern.match(character)), kinds.SEPARATOR)


def basic_letter(letter: str) -> str:
    """ALEF WITH HAMZA ABOVE is alef, QAF WITH THREE DOTS ABOVE is qaf, and so on."""
    base = unicodedata.name(letter, "").removeprefix("ARABIC LETTER ").split(" WITH ")[0]
    letter = OTHER_FORMS.get(base) or BASIC_LETTERS.get(base) or letter
    return SPELLING_VARIANTS.get(letter, letter)


def fold_once(character: str) -> str:
    if character in HAMZA_SEATS or kind_of(character) in (kinds.EMOJI, kinds.FLAG_HALF, kinds.MARK):
        return character
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if "HANGUL SYLLABLE" in unicodedata.name(character, ""):
        return character
    parts = unicodedata.normalize("NFKD", character)
    if parts == character:
        return basic_letter(character) if kind_of(character) == kinds.ARABIC else character.casefold()
    if unicodedata.name(character, "").startswith("ARABIC") and MARK.match(parts.strip()):
        # The isolated form of a vowel mark decomposes to a space and the mark.
        return parts.strip()
    # A ligature of a whole phrase, such as ﷺ, is often typed with no space before it.
    return f" {parts} " if " " in parts.strip() else parts


def fold(text: str) -> str:
    while (folded := "".join(map(fold_once, text))) != text:
        text = folded
    for seat in HAMZA_SEATS:
        text = text.replace(unicodedata.normalize("NFD", seat), seat)
    return MARK.sub("", text) or text[0]


def build() -> Alphabet:
    entries, ligatures = np.empty(CODE_POINTS, np.int32), [0]
    for code in range(CODE_POINTS):
        folded = fold(chr(code)) if unicodedata.category(chr(code)) not in ("Cn", "Co", "Cs") else chr(code)
        if len(folded) == 1:
            entries[code] = (ord(folded) - code) << KIND_BITS | kind_of(folded)
        else:
            entries[code] = len(ligatures) << KIND_BITS | kinds.LIGATURE
            ligatures += [*map(ord, folded), 0]
    return Alphabet.from_arrays(Alphabet(entries, np.array(ligatures, np.int32)).arrays())


if __name__ == "__main__":
    np.savez_compressed(OUTPUT, **build().arrays())
