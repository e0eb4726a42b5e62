"""Choose the date: when the post was written, not when its author joined or it was collected."""

import re
from os.path import commonprefix

import polars as pl

from ghirbal.files.choosing.fields import Fields
from ghirbal.files.choosing.names import name_key
from ghirbal.files.dates import read_dates

# Parts of names, since many are run together, as `usercreatedts` is. Earlier patterns win.
_TIERS = (
    "publish|posted|pubdate|submit|created_utc|نشر",
    "creat|sent|انشاء|إنشاء",
    r"date|time|^(at|ts|day)$|تاريخ|وقت|زمن",
)
_EDITED = "updat|edit|modif|تعديل|تحديث"
_OF_OTHERS = (
    "user|author|account|owner|channel|profile|join|member|regist|birth|parent|repl[iy]|quoted|retweet|reblog|"
    "collect|scrap|crawl|retriev|fetch|extract|import|export|download|index|insert|expir|delet|annotat|"
    "حساب|انضمام|ميلاد|جمع|سحب"
)
_POSTS = {"post", "tweet", "comment", "review", "message"}
_LOOKS_WRITTEN = re.compile(r"\d\W?[-/.]\d\d?\W?[-/.]\d|\d[ ,-].*\d{4}|://.*20\d\d")
_MAX_TRIED = 10
_MAX_WORDS = 15  # The weekday, the day in two calendars, and the time.


def likeliest_date(fields: Fields, text: str) -> str | None:
    def tier(name: str) -> int:
        return next((at for at, words in enumerate(_TIERS) if re.search(words, name.lower())), len(_TIERS))

    def rank(name: str) -> tuple[int, ...]:
        keys, beside = name.split(".")[:-1], text.split(".")[:-1]
        distance = len(keys) + len(beside) - 2 * len(commonprefix([keys, beside]))  # noqa: RUF071
        is_count = fields[name].cells[0].isdecimal()  # Unix time has lost the post's own zone.
        edited = bool(re.search(_EDITED, name.lower()))
        not_the_posts = _POSTS.isdisjoint(name_key(name).split())  # "Page Created", beside "Post Created".
        return edited, tier(name) == len(_TIERS), distance, tier(name), not_the_posts, is_count

    names = [
        name
        for name, field in fields.items()
        if name != text and name not in fields.nested and field.cells and field.words <= _MAX_WORDS
        if not re.search(_OF_OTHERS, name.lower().replace("utc", ""))
        if tier(name) < len(_TIERS) or any(map(_LOOKS_WRITTEN.search, field.cells[:3]))
    ]
    days = {}
    for name in sorted(names, key=rank)[:_MAX_TRIED]:
        times = read_dates(pl.Series(fields[name].cells))[0].drop_nulls()
        if len(times) > len(fields[name].cells) / 2:
            days[name] = times.dt.date().n_unique()
    # Where names say as much, a column that has one day for all posts is when they were collected.
    return min(days, key=lambda name: (rank(name)[:3], days[name] == 1), default=None)
