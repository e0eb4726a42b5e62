"""Fill in the catalogue's templates."""

import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = ("en", "ar")
LISTED_ITEMS, LISTED_LENGTH = 40, 80


class Message(str):
    """A sentence in English that can also give itself in Arabic."""

    area: str
    kind: str
    values: dict[str, Any]

    def __new__(cls, key: str, values: dict[str, Any]) -> "Message":
        area, _, kind = key.partition(".")
        message = super().__new__(cls, _Filler("en").vformat(templates(area)[kind]["en"], (), values))
        message.area, message.kind, message.values = area, kind, values
        return message

    def __reduce__(self) -> tuple[type, tuple]:
        return Message, (f"{self.area}.{self.kind}", self.values)

    @property
    def arabic(self) -> str:
        return _Filler("ar").vformat(templates(self.area)[self.kind]["ar"], (), self.values)


def say(key: str, /, **values: Any) -> Message:
    """The sentence `area.kind`. A value may be text, a number, a list, or another message.

    >>> message = say("common.and_more", items=["a", "b"], count=1200)
    >>> message, message.kind
    ('a, b and 1,200 more', 'and_more')
    """
    return Message(key, values)


def in_language(text: object, language: str) -> str:
    """A message, or an error that was raised with one, in this language. Other text stays as it is."""
    if isinstance(text, Exception) and len(text.args) == 1:
        text = text.args[0]
    return text.arabic if language == "ar" and isinstance(text, Message) else str(text)


@cache
def templates(area: str) -> dict[str, dict[str, str]]:
    """An area's templates, by kind and then by language."""
    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text("utf-8"))


class _Filler(Formatter):
    def __init__(self, language: str) -> None:
        self.language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return in_language(value, self.language)
        if isinstance(value, list | tuple):
            return self._listed(value)
        text = format(value, format_spec or ("," if type(value) is int else ""))
        # Isolated, so that a Latin name or a signed number does not reorder the Arabic around it.
        return f"\u2068{text}\u2069" if self.language == "ar" else text

    def _listed(self, items: list | tuple) -> str:
        if len(items) > LISTED_ITEMS:
            whole = say("common.and_more", items=items[:LISTED_ITEMS], count=len(items) - LISTED_ITEMS)
            return in_language(whole, self.language)
        cut = (item[:LISTED_LENGTH] if type(item) is str else item for item in items)
        return ("، " if self.language == "ar" else ", ").join(self.format_field(item, "") for item in cut)
