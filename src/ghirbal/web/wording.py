"""Messages as the page shows them: in both languages, and with no word of the command line."""

import re
from typing import Any

from ghirbal.messages import LANGUAGES, in_language

_SENTENCE_FOR_THE_TERMINAL = re.compile(r"(?<=\.) (?:(?!\. ).)*(?:\s--[a-z]|`ghirbal )(?:(?!\. ).)*\.?")


def worded(message: str | Exception) -> dict[str, Any]:
    """A note or an error: its `kind` if it has one, and its text by language.

    >>> worded("It is damaged. Name another with --database. Or repair it.")["en"]
    'It is damaged. Or repair it.'
    """
    said = message.args[0] if isinstance(message, Exception) and message.args else message
    texts = {one: _SENTENCE_FOR_THE_TERMINAL.sub("", in_language(message, one)) for one in LANGUAGES}
    return texts | {"kind": getattr(said, "kind", None)}
