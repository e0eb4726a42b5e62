"""The tokeniser: one pass over a buffer that folds letters, cuts words and hashes them."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import (
    ALPHANUMERIC,
    ARABIC,
    FLAG_HALF,
    HAMZA_MARK,
    KIND_BITS,
    KIND_MASK,
    LIGATURE,
    MARK,
    SEPARATOR,
    TATWEEL,
)
from ghirbal.arabic.decoding import decode
from ghirbal.arabic.hashing import SEED, hash_span, mix
from ghirbal.arabic.markup import SPACE, end_of_markup
from ghirbal.compiling import kernel, subroutine

ALEF, LAM, WAW, YEH, WAW_WITH_HAMZA, YEH_WITH_HAMZA = map(ord, "الويؤئ")


@subroutine
def _unstretch(letters: NDArray, start: int, end: int) -> int:
    """Shorten each run of three or more letters to one, in place, and return the word's new end."""
    kept = place = start
    while place < end:
        letter, run = letters[place], 1
        while place + run < end and letters[place + run] == letter:
            run += 1
        place += run
        if run > 2 and not 48 <= letter <= 57:
            # The article before a lam, as in الله and الليل, is no stretch.
            run = 2 if letter == LAM and kept == start + 1 and letters[start] == ALEF and place < end else 1
        for _ in range(run):
            letters[kept] = letter
            kept += 1
    return kept


@subroutine
def _end_word(hashes: NDArray, starts: NDArray, count: int, state: np.uint64, end: int) -> int:
    hashes[np.uint64(count)], starts[np.uint64(count + 1)] = state, end
    return count + 1


@kernel
def scan(
    buffer: NDArray,
    offsets: NDArray,
    entries: NDArray,
    ligatures: NDArray,
    skips_html: bool,
    growth: float,
    spans: NDArray,
) -> tuple[bool, NDArray, NDArray, NDArray, NDArray]:
    """Read the texts `buffer[offsets[i]:offsets[i + 1]]`, and write as many words' `spans` as fit.

    Returns whether `growth` left room enough for the letters that ligatures add; the letters, starts and
    hashes of every occurrence of a word; and each text's first occurrence.
    """
    spare = int(growth * (offsets[-1] - offsets[0]))
    room = offsets[-1] - offsets[0] + spare + 1
    letters, starts, hashes = np.empty(room, np.uint32), np.empty(room, np.int64), np.empty(room, np.uint64)
    text_starts = np.empty(len(offsets), np.int64)
    length = count = before_ligature = starts[0] = text_starts[0] = 0

    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        here = word_at = at
        word_kind, pending, after_tatweel = SEPARATOR, 0, -1
        state, last, before_last, stretched, rewritten = SEED, 0, 0, False, False
        while at <= end:
            in_ligature = pending > 0
            if in_ligature:
                code = int(ligatures[pending])
                pending = pending + 1 if ligatures[pending + 1] else 0
            elif at < end:
                here = at
                code, at = decode(buffer, at, end)
            else:
                here, code, at = end, SPACE, end + 1
            entry = entries[np.uint64(code)]
            kind, letter = entry & KIND_MASK, code + (entry >> KIND_BITS)

            if kind != word_kind or kind > ALPHANUMERIC:
                if kind == LIGATURE:
                    pending = place = entry >> KIND_BITS
                    before_ligature = length
                    while ligatures[place]:
                        place, spare = place + 1, spare - 1
                    if spare < 0:
                        return False, letters, starts, hashes, text_starts
                    continue
                if kind == TATWEEL and word_kind == ARABIC:
                    after_tatweel = length
                if kind == HAMZA_MARK and word_kind == ARABIC and after_tatweel == length:
                    # The Quran writes on a tatweel the hamza that others write on a yeh.
                    kind, letter, after_tatweel = ARABIC, YEH_WITH_HAMZA, -1
                elif kind >= MARK:
                    if kind == HAMZA_MARK and word_kind == ARABIC and last in (WAW, YEH):
                        last = letters[length - 1] = WAW_WITH_HAMZA if last == WAW else YEH_WITH_HAMZA
                        rewritten = True
                    continue
                elif not (kind == word_kind == FLAG_HALF and length - starts[count] == 1):
                    if word_kind != SEPARATOR:
                        if stretched or rewritten:
                            length = _unstretch(letters, starts[count], length)
                            state = hash_span(letters, starts[count], length)
                        if count < len(spans):
                            spans[count, 0], spans[count, 1] = (
                                word_at,
                                at if in_ligature and length > before_ligature else here,
                            )
                        count = _end_word(hashes, starts, count, state, length)
                        state, last, before_last, stretched, rewritten = SEED, 0, 0, False, False
                    word_kind, word_at, after_tatweel = kind, here, -1
                    if SPACE < code < 0x80 and not in_ligature:
                        after_markup = end_of_markup(buffer, here, end, skips_html)
                        if after_markup > here:
                            at, word_kind = after_markup, SEPARATOR
                    if word_kind == SEPARATOR:
                        continue

            # Most characters just go on with their word, and this short loop keeps its state in registers.
            while True:
                letters[np.uint64(length)] = letter
                length += 1
                stretched |= (letter == last) & (letter == before_last)
                state, last, before_last = mix(state, letter), letter, last
                if at >= end or pending or word_kind > ALPHANUMERIC:
                    break
                code, after = decode(buffer, at, end)
                entry = entries[np.uint64(code)]
                if entry & KIND_MASK != word_kind:
                    # So does the commonest end of a word: one space between plain Arabic words.
                    if (
                        code != SPACE
                        or word_kind != ARABIC
                        or stretched
                        or rewritten
                        or after >= end
                        or len(spans)
                    ):
                        break
                    code, after = decode(buffer, after, end)
                    entry = entries[np.uint64(code)]
                    if entry & KIND_MASK != ARABIC:
                        break
                    count = _end_word(hashes, starts, count, state, length)
                    state, last, before_last, after_tatweel = SEED, 0, 0, -1
                letter, at = code + (entry >> KIND_BITS), after
        text_starts[text + 1] = count

    return True, letters[:length], starts[: count + 1], hashes[:count], text_starts
