import polars as pl
import pytest

from ghirbal.analysis.find.search import Search
from ghirbal.arabic.texts import read_words


def search_in(*texts):
    return Search(pl.Series(texts), read_words(texts))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("كرة السلة", "بطولة آسيا لكرة السلة"),
        ("تونس", "مهرجان بتونس"),
        ("القدس", "وللقدس تحية"),
        ("جديدة المدرسه", "مَدْرَسَة جديده"),
        ("مدرسة", "ذهبت إلى مدرستي"),
        ("لقاح", "وصلت اللقاحات"),
        ("الله", "الحمد لله"),
        ("الأردن ! ،", "طقس الأردن"),
        ("شؤون", "وزارة الشئون"),
        ("بطيء", "اتصال بطئ"),
        ("أفريقيا", "كأس إفريقية"),
        ("أمريكي", "قرار أميركي"),
        ("جوجل", "هاتف غوغل"),
        ("أوروبا", "دوري أوربا"),
        ("أبو تريكة", "هدف لأبوتريكة"),
        ("عبدالرحمن", "قال عبد الرحمن"),
        ("فيسبوك", "صفحة على فيس بوك"),
        ("نيو يورك", "في نيويورك"),
        ("COVID", "#covid"),
        ("@ahmad", "@Ahmad أهلا"),
        ("؟", "لماذا؟"),
        ('"وزير الصحة"', "قال وزيرُ الصحه"),
        ("«وزير الصحة» لقاح", "وزير الصحة: وصل اللقاح"),
    ],
)
def test_a_word_is_found_in_its_forms_and_spellings(query, text):
    assert search_in("خبر آخر", text).find(query).tolist() == [False, True]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("سلمان", "سلم عليه سليمان"),
        ("شعبان", "إرادة الشعب"),
        ("لبن", "في لبنان"),
        ("طن", "حب الوطن وطن"),
        ("حر", "سافر في بحر"),
        ("الله", "له اللي يريد"),
        ("الأهلي", "عند أهلها"),
        ("قطر", "وصل قطار"),
        ("قلب", "كلب"),
        ("عبد الله", "عبد العزيز رحمه الله"),
        ("وزير الصحة", "وزير النقل"),
        ('"وزير الصحة"', "الصحة في خطاب وزير"),
        ('"وزير الصحة"', "وزير النقل يزور الصحة"),
        ('"وزير"', "قال الوزير"),
        ("(", "خبر"),
    ],
)
def test_another_word_is_not_found(query, text):
    assert not search_in(text).find(query).any()


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    assert not search_in("قال وزير", "الصحة أولا", "وزير").find('"وزير الصحة"').any()


def test_matches_are_located_as_typed():
    text = "😀 زار عبد الله المَدْرَسَةَ بحمد الله"
    spans = search_in(text).spans(text, "مدرسه عبدالله")
    assert [text[start:end] for start, end in spans] == ["عبد", "الله", "المَدْرَسَةَ"]
