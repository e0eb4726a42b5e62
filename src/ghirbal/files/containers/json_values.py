"""Stream the values of JSON Lines, of a JSON array, or of documents set end to end."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ghirbal.files.messages import FileError, refusal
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


def too_deep(name: str) -> FileError:
    return refusal("deep_nesting", file=name, limit=MAX_JSON_DEPTH)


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
            raise too_deep(name) from None
        except ValueError as error:
            # On the last line, the fault may only be that the rest has not been read yet.
            fault = getattr(error, "pos", position)
            if ended or text.find("\n", fault) >= 0:
                # A record on one line is broken there, though the parser may notice only on the next.
                one_line = re.match(r"\{.*\S", text[position : position + 1000])
                line += text.count("\n", 0, position if one_line else fault)
                reason = getattr(error, "msg", str(error))
                raise refusal("broken_json", file=name, line=line, reason=reason) from error
        yield values
        line += text.count("\n", 0, position)
        if ended:
            break
        text, position = text[position:], 0
        if len(text) > MAX_JSON_VALUE_LENGTH:
            raise refusal("large_value", file=name, limit=MAX_JSON_VALUE_LENGTH)
        text, ended = _extended(text, chunks)
    if in_array:
        raise refusal("broken_json", file=name, line=line, reason="the array is cut off")


def _extended(text: str, chunks: Iterator[bytes]) -> tuple[str, bool]:
    """Double an unfinished value, so that a large one is parsed only a few times."""
    parts, wanted = [text], min(len(text), MAX_JSON_VALUE_LENGTH - len(text))
    for chunk in chunks:
        parts.append(chunk.decode())
        if (wanted := wanted - len(parts[-1])) < 0:
            return "".join(parts), False
    return "".join(parts), True
