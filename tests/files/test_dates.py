from datetime import UTC, date, datetime

import polars as pl
import pytest

from ghirbal.files.dates import DateReader, read_dates

SPELLINGS = {
    "2024-11-23 23:45 -0800": "23:45",
    "2024-11-23T00:15:09.123+03:00": "00:15",
    "2024-11-23T10:00Z": "10:00",
    "2024-11-23 01:05:00 CET": "01:05",
    "Sat, 23 Nov 2024 10:00:00 GMT": "10:00",
    "Sat Nov 23 20:11:24 +0000 2024": "20:11",
    "Sat Nov 23 2024 00:30:00 GMT+0300 (Arabian Standard Time)": "00:30",
    "Nov 23, 2024 · 3:05 PM UTC": "15:05",
    "November 23rd, 2024 at 12:10 p.m.": "12:10",
    "23-Nov-24": "00:00",
    "23.11.2024 09:00:00 UTC+03:00": "09:00",
    "11/23/24, 12:05\u202fAM": "00:05",
    "٢٣\u200f/١١\u200f/٢٠٢٤، ٣:٠٥ م": "15:05",
    "2024/11/23 9:00:00 ص غرينتش+3": "09:00",
    "9:30 مساءً 2024/11/23": "21:30",
    "السبت، 23 تشرين الثاني 2024": "00:00",
    "23 تشرين ثاني 2024": "00:00",
    "23 نونبر 2024 - 18:20": "18:20",
    "sam. 23 novembre 2024": "00:00",
    "20241123": "00:00",
    "20241123101500": "10:15",
    "1732356000": "10:00",
    "1732356000.0": "10:00",
    "1732356000000": "10:00",
    "1732356000000000000": "10:00",
    "45619.75": "18:00",
    "23/11/24 9.29 PM": "21:29",
    "23.11.2024 klo 9.29.05": "09:29",
    "23/11/2024 à 15h05": "15:05",
    "23.11.2024 ÖS 9:29": "21:29",
    "23.11.2024 ÖÖ 12:29": "00:29",
    "2024. 11. 23. 오후 9:29": "21:29",
    "23/11/2024 9:29 da noite": "21:29",
    "1446/05/21": "00:00",
    "٢١-٥-١٤٤٦هـ ٣:٠٥ م": "15:05",
    "21/5/46 هـ": "00:00",
    "14460521": "00:00",
    "السبت 21 جمادى الأولى 1446هـ 10:30": "10:30",
    "٢١ من جمادي الاول سنة ١٤٤٦": "00:00",
    "Jumada al-Awwal 21, 1446 AH": "00:00",
    "السبت 22 جمادى الأولى 1446 هـ - 23 نوفمبر 2024 م": "00:00",
    "2024/11/23م الموافق 1446/5/21هـ": "00:00",
    "https://a24.example/7/2024/11/23/3-killed-in-2023?page=2": "00:00",
    "https://a.example/world/2024/nov/23/g20": "00:00",
    "https://a.example/ar/20241123-%D8%AE10": "00:00",
}


def shown(cells):
    times, notes = read_dates(pl.Series(cells))
    return times.dt.to_string("%F %R").to_list(), {note.kind: note.values for note in notes}


def test_each_spelling_alone_and_all_in_one_column():
    expected = [f"2024-11-23 {clock}" for clock in SPELLINGS.values()]
    assert [shown([written])[0][0] for written in SPELLINGS] == expected
    zones = ["+0300", "+03:00", "+3", "-0800", "CET", "UTC"]
    assert shown(list(SPELLINGS)) == (expected, {"time_zones": {"zones": zones}})


def test_typed_columns():
    assert shown([date(2024, 11, 23)])[0] == shown([1732320000])[0] == ["2024-11-23 00:00"]
    riyadh = pl.Series([datetime(2024, 11, 22, 22, tzinfo=UTC)]).dt.convert_time_zone("Asia/Riyadh")
    assert shown(riyadh)[0] == ["2024-11-23 01:00"]


def test_what_is_no_date_is_counted():
    unread = [
        "أمس",
        "31/02/2024",
        "1446/13/21",
        "31 رمضان 1446",
        "March 2024",
        "12",
        "10:30",
        "2024-11-23 25:00",
    ]
    times, notes = shown([*unread, None, " "])
    assert times == [None] * 10
    assert notes == {"blank_dates": {"count": 2}, "unread_dates": {"count": 8, "example": "أمس"}}
    assert shown(pl.Series([None])) == ([None], {"blank_dates": {"count": 1}})


@pytest.mark.parametrize(
    ("cells", "first", "said"),
    [
        (["03/04/2024", "25/04/2024"], "2024-04-03", []),
        (["03/04/2024", "03/25/2024"], "2024-03-04", []),
        (["03/04/2024", "03/05/2024"], "2024-03-04", ["guessed_month_first"]),
        (["03/04/2024"], "2024-04-03", ["guessed_day_first"]),
        (
            ["03/04/2024", "25/04/2024", "26/04/2024", "04/25/2024"],
            "2024-04-03",
            ["mixed_orders", "guessed_day_first"],
        ),
    ],
)
def test_day_or_month_first(cells, first, said):
    times, notes = shown(cells)
    assert (times[0][:10], list(notes)) == (first, said)


def test_the_last_batch_can_decide_the_order():
    reader = DateReader()
    batches = [reader.read(pl.Series([cell])) for cell in ["03/04/2024", "04/04/2024", "04/13/2024"]]
    assert pl.concat(batches)[reader.order].dt.month().to_list() == [3, 4, 4]
    assert reader.notes() == []


def test_every_hijri_month_by_its_name():
    names = (
        "محرم,صفر,ربيع الأول,ربيع الآخر,جمادى الأولى,جمادى الثانية,رجب,شعبان,رمضان,شوّال,ذي القعدة,ذو الحجة"
    )
    named = shown([f"5 {name} 1446" for name in names.split(",")])
    assert named == shown([f"05/{month:02}/1446" for month in range(1, 13)])
    assert (named[0][8], named[1]) == ("2025-03-05 00:00", {})
