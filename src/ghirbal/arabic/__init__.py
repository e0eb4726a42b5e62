"""Arabic text: words, light stems and roots."""

from ghirbal.arabic.stemming import light_stem, root, roots
from ghirbal.arabic.texts import tokenize

__all__ = ["light_stem", "root", "roots", "tokenize"]
