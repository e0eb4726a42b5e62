"""Read a chat that WhatsApp exported, on iOS or Android, with any language's dates."""

import re
from collections.abc import Iterator

import polars as pl

from ghirbal.files.table import Request, Table
from ghirbal.limits import MAX_ROW_BYTES

_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u2068\u2069\ufeff"
_DAY = rf"\d{{1,4}}(?:[{_MARKS}]*[-/.][{_MARKS}]*\d{{1,4}}){{2}}"
_CLOCK = r"\d{1,2}(?:[:.]\d\d){1,2}[^\d\n\]-]{0,16}?"
# A word may stand before the clock, as the French "à" or the Turkish for "p.m." does.
_STAMP = rf"(?:{_DAY}[,،\s{_MARKS}]+(?:[^\W\d]{{1,6}}\s?)?{_CLOCK}|{_CLOCK}{_DAY})"
# iOS puts the time in brackets, and Android a dash after it. Android's own notices have no sender.
_SENDER = r'([^:\n"]{1,80}):(?:[ \xa0]|\r?$)'
_START = re.compile(
    rf"(?m)^[{_MARKS}]*(?:\[[{_MARKS}]*({_STAMP})\]|({_STAMP})[ \xa0][-–])[ \xa0](?:{_SENDER})?"
)
_ATTACHMENT = re.compile(
    r"<[^<>\n]*(?:omitted|attached|edited|الوسائط|مرفق|تعديل|تضمين|استبعاد)[^<>\n]*>"
    r"|\A<[^<>\nء-ي]+>\s*\Z|^\S+\.\w{3,4} \([^()\n]*\)|\u200e\w+(?: \w+)? omitted"
)
_NOTICE = re.compile(
    r"null|(?:This message was|You) deleted(?: this message)?\.?|Missed \w+ call|Waiting for this message.*"
    r"|(?:تم|لقد) حذفت? هذه الرسالة\.?|(?:لم يتم (?:تضمين|إدراج)|تم استبعاد) \S+(?: \S+)?"
    r"|مكالمة \S+ فائتة.*|.{0,5}الرسائل والمكالمات (?:مشفرة|محمية).*"
)
# iOS gives its notices a sender, and starts them with a left-to-right mark.
_IOS_NOTICE = re.compile(r"\u200e(?:[^ء-ي@#]*$|.*\b(?:added|removed|left|joined|changed|created|pinned)\b)")


def is_chat(block: bytes) -> bool:
    lines = [line for line in block[: 2**15].decode(errors="ignore").split("\n") if line.strip()]
    starts = [start for line in lines if (start := _START.match(line))]
    opens = bool(starts) and (starts[0].string == lines[0] or len(starts) > len(lines) / 2)
    return opens and sum(start[3] is not None for start in starts) > len(starts) / 5


def read_chat(blocks: Iterator[bytes], request: Request) -> Table:
    return Table(_frames(blocks, request), platform="WhatsApp")


def _frames(blocks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    """A line with no time continues the message, so a block's last message waits for the next block."""
    rest = ""
    for block in blocks:
        if len(rest) > MAX_ROW_BYTES:
            raise request.refusal("long_document", limit=MAX_ROW_BYTES)
        text = rest + block.decode().replace("\r\n", "\n")
        starts = list(_START.finditer(text))
        end = starts[-1].start() if starts else 0
        rest = text[end:]
        yield _frame(text[:end], request)
    yield _frame(rest, request)


def _frame(text: str, request: Request) -> pl.DataFrame:
    above, *pieces = _START.split(text)
    rows: list[tuple[str | None, ...]] = [(None, None, above.strip())] if above.strip() else []
    for ios, android, sender, message in zip(*[iter(pieces)] * 4, strict=True):
        words = _ATTACHMENT.sub("", message.lstrip("\u200e\u200f")).strip(f" \n{_MARKS}")
        if sender and words and not _NOTICE.fullmatch(words) and not (ios and _IOS_NOTICE.match(message)):
            stamp = re.sub(r"(?<= )(\d\d?)\.(\d\d)(?:\.\d\d)?$", r"\1:\2", ios or android)
            rows.append((stamp, sender.strip(f" ~\u202f{_MARKS}"), words))
        else:
            request.notes.count("not_posts", 1)
    return pl.DataFrame(rows, dict.fromkeys(["date", "author", "text"], pl.String), orient="row")
