"""Read a chat that WhatsApp exported, on iOS or Android, with any language's dates."""

import re
from collections.abc import Iterator

import polars as pl

from ghirbal.files.choosing.contents import is_arabic
from ghirbal.files.table import Request, Table
from ghirbal.limits import MAX_ROW_BYTES

_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u2068\u2069\ufeff"
_DAY = rf"\d{{1,4}}(?:[{_MARKS}]*(?:[-/]|\. ?)[{_MARKS}]*\d{{1,4}}){{2}}\.?(?:\s?(?:هـ|AH))?"
_CLOCK = r"\d{1,2}(?:(?:[:.]| ?h ?)\d\d){1,2}[^\d\n\]-]{0,16}?"
# A word may stand before the clock, as the French "à" or the Turkish for "p.m." does.
_STAMP = rf"(?:{_DAY}[,،\s{_MARKS}]+(?:[^\W\d]{{1,6}}\.?\s?)?{_CLOCK}|{_CLOCK}{_DAY})"
# iOS puts the time in brackets, and Android a dash after it. Android's own notices have no sender,
# and a colon in one stands inside a quotation, which a notice closes at its end.
_QUOTE, _PLAIN = '["“”„«»]', '[^:\n"“”„«»]'
_NOTICE_WITH_COLON = (
    rf"(?:{_PLAIN}*+{_QUOTE}{_PLAIN}*+{_QUOTE})*+{_PLAIN}*+(?<!\w){_QUOTE}{_PLAIN}*+:.*{_QUOTE}\W*$"
)
_SENDER = rf"(?!{_NOTICE_WITH_COLON})([^:\n]{{1,80}}+):(?:[ \xa0]|\r?$)"
_START = re.compile(
    rf"(?m)^[{_MARKS}]*(?:\[[{_MARKS}]*({_STAMP})\]|({_STAMP})[ \xa0][-–])[ \xa0](?:{_SENDER})?"
)
_ATTACHMENT = re.compile(
    r"<[^<>\n]*(?:omitted|attached|edited|الوسائط|مرفق|تعديل|تضمين|استبعاد)[^<>\n]*>"
    r"|\A<[^<>\n]+>\s*\Z|^\S+\.\w{3,4} \([^()\n]*\)"
    r"|(?:^.{1,200} • .{1,40})?"
    r"[\u200e\u200f](?:\w+(?: \w+)? omitted|(?:لم يتم (?:تضمين|إدراج)|تم استبعاد) .*)"
)
# Android gives these a sender and no mark, so only their words tell.
_NOTICE = re.compile(
    r"null|(?:This message was|You) deleted(?: this message)?\.?|Missed \w+ call|Waiting for this message.*"
    r"|Ce message a été supprimé\.?|Vous avez supprimé ce message\.?|Appel \w+ manqué"
    r"|(?:تم |لقد )?حذفت? هذه الرسالة\.?|(?:لم يتم (?:تضمين|إدراج)|تم استبعاد) \S+(?: \S+)?"
    r"|مكالمة (?:\S+ ){0,2}(?:فائتة|لم ي\S+ (?:الرد )?عليها).*|.{0,5}الرسائل والمكالمات (?:مشفرة|محمية).*"
)
# A mark of direction also starts what some keyboards type, so it may need one of the app's own words too.
_APPS_WORDS = re.compile(
    r"\b(?:added|removed|left|joined|changed|created|pinned|مكالمة|مشفرة|الأمان|المجموعة|مشرف\w*|المؤقتة"
    r"|(?:حذف|أضاف|أضف|أزال|غادر|انضم|أنشأ|غيّر|ثبّت)(?:ت|ك)?|إضافت?\w|إزالت?\w|تغيير)\b"
)
_MAX_NOTICE_WORDS = 30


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
        if sender and words and not _NOTICE.fullmatch(words) and not (ios and _is_ios_notice(ios, message)):
            rows.append((ios or android, sender.strip(f" ~\u202f{_MARKS}"), words))
        else:
            request.notes.count("not_posts", 1)
    return pl.DataFrame(rows, dict.fromkeys(["date", "author", "text"], pl.String), orient="row")


def _is_ios_notice(stamp: str, message: str) -> bool:
    """iOS gives its notices a sender, and starts them with a mark of direction."""
    if not message.startswith(("\u200e", "\u200f")) or re.search("[@#]", message):
        return False
    if message[0] == "\u200e" and not is_arabic(message):
        return True
    on_arabic_phone = re.search("[\u0600-\u06ff\u200f]", stamp) is not None
    is_brief = "\n" not in message.strip() and len(message.split()) <= _MAX_NOTICE_WORDS
    return is_brief and ((on_arabic_phone and message[0] == "\u200e") or bool(_APPS_WORDS.search(message)))
