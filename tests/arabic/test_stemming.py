import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghirbal.arabic import light_stem, root, roots
from ghirbal.arabic.stem_tables import LAYOUT
from ghirbal.arabic.stemming import STEMMERS, Stemmer
from ghirbal.arabic.words import WordList
from ghirbal.errors import InputError

FAMILIES = {
    "كتب": "كتاب والمكتبات يكتبون سيكتبها كاتبة",
    "وزر": "وزير والوزير للوزراء وزارة",
    "نظم": "منظمات بالتنظيم",
    "قول": "قال يقولون أقوال",
    "بيع": "باع يبيع المبيعات",
    "دعو": "دعا يدعو الدعوة",
    "وصل": "اتصالات يصل الوصول",
    "طبب": "الطبية طبيب",
    "سأل": "سؤال الأسئلة يسألون",
    "رأس": "كرئيس الرئاسة",
    "ضرب": "اضطراب",
    "زهر": "ازدهار",
    "برمج": "للبرامج مبرمج",
    "عرف": "مبيعرفش بيعرفوا",
    "روح": "هيروح",
}
WORDS = WordList.of(" ".join(FAMILIES.values()).split())


@pytest.mark.parametrize("expected", FAMILIES)
def test_a_family_of_words_shares_its_root(expected):
    assert set(roots(FAMILIES[expected].split())) == {expected}


def test_a_stem_outside_the_dictionary_is_read_by_pattern():
    arrays = Stemmer.named("khoja").arrays()
    arrays |= {name: arrays[name][:1] for name in ("stem_steps", "stem_roots", "stem_costs")}
    words = WordList.of(["والمستخدمون", "استقبال", "يقولون"])
    assert Stemmer.from_arrays("khoja", arrays).stem(words).tolist() == ["خدم", "قبل", "قول"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("والكتاب", "كتاب"),
        ("وكتابها", "كتاب"),
        ("وبالكتاب", "كتاب"),
        ("المعلمون", "معلم"),
        ("العربية", "عرب"),
        ("يكتب", "يكتب"),
        ("وزير", "وزير"),
        ("والوزير", "وزير"),
        ("والد", "والد"),
        ("والتزام", "التزام"),
        ("للاعبين", "لاعب"),
        ("في", "في"),
    ],
)
def test_light_stems(word, expected):
    assert light_stem(word) == expected


@pytest.mark.parametrize(
    "variants", ["مدرسة مدرسه مَدْرَسَة مدرســـة", "إعلام اعلام أعلام", "مستشفى مستشفي مستشفی", "جميل جمييييل"]
)
def test_spelling_variants_agree(variants):
    assert len(set(roots(variants.split()))) == len(set(map(light_stem, variants.split()))) == 1


@pytest.mark.parametrize("word", ["باريس", "وواشنطن", "مانشستر", "الفيسبوك", "زوكربيرغ", "وهذا", "عليهم"])
def test_names_and_particles_stay_as_light_stems(word):
    assert root(word) == light_stem(word)


def test_each_entry_gets_one_answer():
    assert roots(["iPhone", "", None, "؟", "2024", "وزير الصحة"]) == ["iphone", "", "", "", "2024", "وزر صحح"]
    assert roots([]) == []


def test_one_word_in_place_of_a_list_is_refused():
    with pytest.raises(InputError, match="Put it in a list"):
        roots("كتاب")


def test_an_unknown_stemmer_lists_the_choices():
    with pytest.raises(InputError, match="khoja, light, none"):
        Stemmer.named("porter")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("والبتمسنيهكءئx⚽", max_size=24), max_size=8))
def test_any_word_gets_a_stem_whatever_its_neighbours(words):
    light, khoja = (Stemmer.named(name).stem(WordList.of(words)).tolist() for name in ("light", "khoja"))
    for word, stem, found in zip(words, light, khoja, strict=True):
        assert stem in word
        assert bool(stem) == bool(word)
        assert found == stem or len(found) in (3, 4)
        assert Stemmer.named("khoja").stem(WordList.of([word])).tolist() == [found]


@pytest.mark.parametrize("name", STEMMERS)
def test_a_stemmer_survives_its_arrays_and_pickling(name):
    stemmer = Stemmer.named(name)
    for copy in (Stemmer.from_arrays(name, stemmer.arrays()), pickle.loads(pickle.dumps(stemmer))):
        assert copy.stem(WORDS).tolist() == stemmer.stem(WORDS).tolist()


@pytest.mark.parametrize("name", LAYOUT)
def test_a_missing_or_misshapen_table_is_refused(name):
    arrays = Stemmer.named("khoja").arrays()
    table = arrays.pop(name)
    for damage in ({}, {name: table.astype(float)}, {name: table[:0]}, {name: table[None]}):
        with pytest.raises(ValueError, match=name):
            Stemmer.from_arrays("khoja", arrays | damage)


@pytest.mark.parametrize(
    "name",
    [
        "letter_codes",
        "radical_codes",
        "frame_kinds",
        "roots",
        "root_shapes",
        "stem_roots",
        "pattern_radicals",
        "light_prefixes",
        "light_suffixes",
    ],
)
def test_a_table_that_points_outside_another_is_refused(name):
    arrays = Stemmer.named("khoja").arrays()
    arrays[name] = np.full_like(arrays[name], np.iinfo(arrays[name].dtype).max)
    with pytest.raises(ValueError, match=f"{name} are out of range"):
        Stemmer.from_arrays("khoja", arrays)
