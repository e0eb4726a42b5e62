"""Every sentence that a user reads, in English and Arabic: a TOML file for each area."""

from ghirbal.messages.catalogue import LANGUAGES, Message, in_language, say, templates

__all__ = ["LANGUAGES", "Message", "in_language", "say", "templates"]
