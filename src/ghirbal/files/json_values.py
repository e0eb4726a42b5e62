"""Stream the values of JSON Lines, of a JSON array, or of documents set end to end."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ghirbal.errors import InputError, LimitError
from ghirbal.limits import MAX_JSON_DEPTH, MAX_JSON_VALUE_LENGTH

# An X archive is a script that assigns one array.
_ASSIGNMENT = r"\s*(?:window\.|var |Grailbird\.)[\w.]+\s*="
_BETWEEN_VALUES = re.compile(r"(?:[\s,;\ufeff]++|(?://|```).*\n)*+")
# Python writes a missing value as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None)


def is_json(head: bytes, suffix: str) -> bool:
    start = rf'{_ASSIGNMENT}\s*\[|\s*(\[\s*)?\{{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*(,\s*"|\]\s*\Z)'
    return suffix in (".json", ".jsonl", ".ndjson") or bool(
        re.match(start, head[:1000].decode(errors="ignore"))
    )


def too_deep(where: str) -> LimitError:
    return LimitError(f"{where}: the JSON is nested over {MAX_JSON_DEPTH} levels deep. Flatten it.")


def read_values(chunks: Iterator[bytes], name: str) -> Iterator[list[Any]]:
    """Yield the values chunk by chunk. The items of a top-level array count as values."""
    text = next(chunks).decode()
    assignment = re.match(_ASSIGNMENT, text)
    position = assignment.end() if assignment else 0
    line, in_array, ended = 1, False, False
    while True:
        values = []
        try:
            while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
                if text[position] == "[]"[in_array]:
                    in_array, position = not in_array, position + 1
                else:
                    value, position = _DECODER.raw_decode(text, position)
                    values.append(value)
        except RecursionError:
            raise too_deep(_place(name, line, text, position)) from None
        except ValueError as error:
            # On the last line, the fault may only be that the rest has not been read yet.
            fault = getattr(error, "pos", position)
            if ended or text.find("\n", fault) >= 0:
                # A record on one line is broken there, though the parser may notice only on the next.
                one_line = re.match(r"\{.*\S", text[position : position + 1000])
                where = _place(name, line, text, position if one_line else fault)
                raise InputError(
                    f"{where}: the JSON is broken or cut off ({getattr(error, 'msg', error)}). "
                    "Repair or remove that record."
                ) from error
        yield values
        if ended:
            break
        line += text.count("\n", 0, position)
        text, position = text[position:], 0
        if len(text) > MAX_JSON_VALUE_LENGTH:
            raise LimitError(
                f"{name}, line {line:,}: one JSON value runs to over {MAX_JSON_VALUE_LENGTH:,} characters, "
                "or is never closed. Save the records as JSON Lines."
            )
        text, ended = _extended(text, chunks)
    if in_array:
        raise InputError(
            f"{_place(name, line, text, position)}: the JSON array is cut off. Copy the file again."
        )


def _extended(text: str, chunks: Iterator[bytes]) -> tuple[str, bool]:
    """Double an unfinished value, so that a large one is parsed only a few times."""
    parts, wanted = [text], min(len(text), MAX_JSON_VALUE_LENGTH - len(text))
    for chunk in chunks:
        parts.append(chunk.decode())
        if (wanted := wanted - len(parts[-1])) < 0:
            return "".join(parts), False
    return "".join(parts), True


def _place(name: str, first_line: int, text: str, position: int) -> str:
    line = first_line + text.count("\n", 0, position)
    return f"{name}, line {line:,}"
