"""Stream the values of JSON Lines, of a JSON array, or of documents set end to end."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ghirbal.files.notes import FileError, refusal
from ghirbal.files.table import BATCH_ROWS, Record
from ghirbal.limits import MAX_COLUMNS, MAX_JSON_VALUE_LENGTH

# An X archive is a script that assigns one array.
_ASSIGNMENT = r"\s*(?:window\.|var |Grailbird\.)[\w.]+\s*="
_BETWEEN_VALUES = re.compile(r"(?:[\s,;\ufeff]++|(?://|```).*\n)*+")
# Python writes a missing value as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None)
_ROW_ON_EACH_LINE = re.compile(r'\s*\[ *["\d].*\]\r?\n\s*\[')
# JSON allows no control character, bare or as Telegram escapes it. An escaped backslash is passed over.
_CONTROL = re.compile(r"(\\\\)|\\x[01][0-9A-Fa-f]|[\x01-\x08\x0b\x0c\x0e-\x1f]")
_ENVELOPES = ("d", "data", "body", "result", "results", "response")
_TOO_LONG = object()


def is_json(head: bytes, suffix: str) -> bool:
    start = rf'{_ASSIGNMENT}\s*\[|\s*(\[\s*)?\{{\s*"[^"\n]*"\s*:|\s*(\[\s*){{1,2}}"[^"\n]*"\s*(,\s*"|\]\s*\Z)'
    start += r'|[\s\[]*"(?:[\s\[]|\\n)*\{(?:\s|\\n)*\\"'  # Serialised twice.
    named = suffix in (".json", ".jsonl", ".ndjson")
    return named or bool(re.match(start, head[:1000].decode(errors="ignore")))


def read_values(chunks: Iterator[bytes], name: str) -> Iterator[list[Any]]:
    """Yield the values in batches. The items of a top-level array count as values."""
    return filter(None, map(_unwrapped, _JsonParser(chunks, name).values()))


def _unwrapped(values: list[Any]) -> list[Any]:
    """Records that were serialised twice stand as a string: alone, one on each line, or in an envelope."""
    if len(values) == 1 and isinstance(values[0], dict):
        return [{key: _inside(one) if key in _ENVELOPES else one for key, one in values[0].items()}]
    if not values or not isinstance(values[0], str):
        return values
    insides = map(_inside, values)
    return [one for inside in insides for one in (inside if isinstance(inside, list) else [inside])]


def _inside(value: Any) -> Any:
    if isinstance(value, str) and re.match(r'\s*\[?\s*\{\s*"', value):
        with suppress(ValueError, RecursionError):
            return _DECODER.decode(value)
    return value


class _JsonParser:
    def __init__(self, chunks: Iterator[bytes], name: str) -> None:
        self._chunks, self._name = chunks, name
        self._text = next(chunks).decode()
        assignment = re.match(_ASSIGNMENT, self._text)
        self._position = assignment.end() if assignment else 0
        self._arrays_are_rows = _ROW_ON_EACH_LINE.match(self._text[: 2**16]) is not None
        self._first_line = 1
        self._reads = 0

    def values(self, in_array: bool = False) -> Iterator[list[Any]]:
        """The values up to the end of the file, or of the array that has just opened."""
        batch: list[Any] = []
        reads = self._reads
        while (mark := self._next_mark()) != ("]" if in_array else ""):
            if not mark:
                raise self._broken("the array is cut off", self._position)
            if mark == "[" and not in_array and not self._arrays_are_rows:
                self._position += 1
                yield batch
                yield from self.values(in_array=True)
                batch = []
            elif (value := self._value()) is _TOO_LONG:
                yield batch
                yield from ([part] for part in self._parts_of_object())
                batch = []
            elif reads < self._reads or len(batch) == BATCH_ROWS:
                yield batch
                batch, reads = [value], self._reads
            else:
                batch.append(value)
        self._position += in_array
        yield batch

    def _parts_of_object(self) -> Iterator[Record]:
        """An object too long to read whole, as several of its shape that share out its list of records."""
        self._enter("{")
        members: Record = {}
        while self._next_mark() != "}":
            if not isinstance(key := self._value(), str) or len(members) > MAX_COLUMNS:
                raise self._too_long()
            self._enter(":")
            is_list = self._next_mark() == "["
            if (value := self._value()) is not _TOO_LONG:
                members[key] = value
                continue
            for part in self._parts_of_list() if is_list else self._parts_of_object():
                yield members | {key: part}
                # Each part keeps such fields as a chat's name, but other records must come only once.
                members = {name: one for name, one in members.items() if not isinstance(one, list | dict)}
        self._position += 1
        if any(isinstance(one, list | dict) for one in members.values()):
            yield members

    def _parts_of_list(self) -> Iterator[list[Any]]:
        self._enter("[")
        if self._next_mark() != "{":
            raise self._too_long()
        return filter(None, self.values(in_array=True))

    def _enter(self, mark: str) -> None:
        if self._next_mark() != mark:
            raise self._too_long()
        self._position += 1

    def _next_mark(self) -> str:
        """Move to the next character that matters, and give it. Empty at the end of the file."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            assert gap, "it may be empty"
            self._position = gap.end()
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except ValueError as error:
                fault, reason = getattr(error, "pos", self._position), getattr(error, "msg", str(error))
            else:
                if end < len(self._text) or not self._read_more():  # A number may go on in the next chunk.
                    self._position = end
                    return value
                continue
            if reason.startswith("Invalid") and _CONTROL.match(self._text, fault):
                rest = _CONTROL.sub(lambda found: found[1] or " ", self._text[self._position :])
                self._text = self._text[: self._position] + rest
                continue
            # On the last line, the fault may only be that the rest has not been read yet.
            on_last_line = self._text.find("\n", fault) < 0
            if on_last_line and len(self._text) - self._position > MAX_JSON_VALUE_LENGTH:
                return _TOO_LONG
            if not on_last_line or not self._read_more():
                # A record on one line is broken there, though the parser may notice only on the next.
                one_line = re.match(r"\{.*\S", self._text[self._position : self._position + 1000])
                raise self._broken(reason, self._position if one_line else fault)

    def _read_more(self) -> bool:
        """Double the text that is left, so that a long value is parsed only a few times."""
        parts = [self._text[self._position :]]
        wanted = min(len(parts[0]), MAX_JSON_VALUE_LENGTH - len(parts[0]))
        for chunk in filter(None, self._chunks):
            parts.append(chunk.decode())
            if (wanted := wanted - len(parts[-1])) < 0:
                break
        if len(parts) > 1:
            self._first_line += self._text.count("\n", 0, self._position)
            self._text, self._position = "".join(parts), 0
            self._reads += 1
        return len(parts) > 1

    def _broken(self, reason: str, position: int) -> FileError:
        line = self._first_line + self._text.count("\n", 0, position)
        return refusal("broken_json", file=self._name, line=line, reason=reason)

    def _too_long(self) -> FileError:
        return refusal("large_value", file=self._name, limit=MAX_JSON_VALUE_LENGTH)
