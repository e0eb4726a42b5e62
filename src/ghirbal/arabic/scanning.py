"""The tokeniser: one pass over a buffer that folds letters, cuts words and hashes them."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.alphabet import (
    ALPHANUMERIC,
    ARABIC,
    COMMON_CODE_POINTS,
    FLAG_HALF,
    KIND_BITS,
    KIND_MASK,
    LIGATURE,
    MARK,
    SEPARATOR,
    TATWEEL,
)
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
def _read_plain(
    buffer: NDArray, at: int, end: int, plain: NDArray, row: int, words: tuple, word: tuple
) -> tuple[int, tuple]:
    """Read on while characters are `plain` and no letter is stretched, which most of a text is.

    Where words end cannot be predicted, so nothing here branches on it: each character writes the word
    so far as if it were whole.
    """
    (letters, starts, hashes), (count, length, state, last, before_last) = words, word
    while at < end:
        code = buffer[np.uint64(at)]
        letter = plain[np.uint64(row), np.uint64(min(code, COMMON_CODE_POINTS))]
        if letter < 0 or (letter ^ last) | (letter ^ before_last) == 0:
            break
        letters[np.uint64(length)] = letter
        hashes[np.uint64(count)], starts[np.uint64(count + 1)] = state, length
        count += (last != 0) & (letter == 0)
        length += letter != 0
        state = mix(state, letter) if letter else SEED
        at, last, before_last = at + 1, letter, last
    return at, (count, length, state, last, before_last)


@kernel
def scan(
    buffer: NDArray,
    offsets: NDArray,
    entries: NDArray,
    plain: NDArray,
    ligatures: NDArray,
    skips_html: bool,
    spare: int,
    letters: NDArray,
    starts: NDArray,
    hashes: NDArray,
    text_starts: NDArray,
    spans: NDArray,
) -> int:
    """Read the texts `buffer[offsets[i]:offsets[i + 1]]`, which are code points, and count their words.

    Writes the `letters`, `starts` and `hashes` of every occurrence of a word, as many `spans` as fit, and
    each text's first occurrence. Returns -1 if ligatures add more letters than there is `spare` room for.
    """
    # `&` and `|` compile quicker than `and` and `or`, each of which makes a branch.
    length = count = before_ligature = starts[0] = text_starts[0] = 0
    words = letters, starts, hashes
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        here = word_at = at
        word_kind, pending, after_tatweel = SEPARATOR, 0, -1
        state, last, before_last, rehash = SEED, 0, 0, False
        while at <= end:
            if (word_kind <= ALPHANUMERIC) | (word_kind == SEPARATOR) and not pending | rehash | len(spans):
                row = ALPHANUMERIC if word_kind == ALPHANUMERIC else ARABIC
                word = count, length, state, last, before_last
                at, word = _read_plain(buffer, at, end, plain, row, words, word)
                count, length, state, last, before_last = word
                word_kind = row if last else SEPARATOR

            in_ligature = pending > 0
            if in_ligature:
                code = ligatures[pending]
                pending = pending + 1 if ligatures[pending + 1] else 0
            else:
                here, code, at = at, buffer[at] if at < end else SPACE, at + 1
            entry = entries[np.uint64(code)]
            kind, letter = entry & KIND_MASK, code + (entry >> KIND_BITS)
            ends_flag = (kind == FLAG_HALF) & (length - starts[count] == 1)

            if kind == LIGATURE:
                pending = place = entry >> KIND_BITS
                before_ligature = length
                while ligatures[place]:
                    place, spare = place + 1, spare - 1
                if spare < 0:
                    return -1
                continue
            if kind >= MARK:
                if word_kind != ARABIC or kind == MARK:
                    continue
                if kind == TATWEEL:
                    after_tatweel = length
                    continue
                if after_tatweel != length:
                    if (last == WAW) | (last == YEH):
                        last = letters[length - 1] = WAW_WITH_HAMZA if last == WAW else YEH_WITH_HAMZA
                        rehash = True
                    continue
                # The Quran writes on a tatweel the hamza that others write on a yeh.
                letter = YEH_WITH_HAMZA
            elif (kind != word_kind) | (kind > ALPHANUMERIC) & (not ends_flag):
                if word_kind != SEPARATOR:
                    if rehash:
                        length = _unstretch(letters, starts[count], length)
                        state = hash_span(letters, starts[count], length)
                    if count < len(spans):
                        spans[count, 0] = word_at
                        spans[count, 1] = at if in_ligature & (length > before_ligature) else here
                    hashes[count], starts[count + 1], count = state, length, count + 1
                    state, last, before_last, rehash = SEED, 0, 0, False
                word_kind, word_at, after_tatweel = kind, here, -1
                if (code > SPACE) & (code < 0x80) & (not in_ligature):
                    after_markup = end_of_markup(buffer, here, end, skips_html)
                    if after_markup > here:
                        at, word_kind = after_markup, SEPARATOR
                if word_kind == SEPARATOR:
                    continue

            letters[length] = letter
            length += 1
            rehash |= (letter == last) & (letter == before_last)
            state, last, before_last = mix(state, letter), letter, last
        text_starts[text + 1] = count
    return count
