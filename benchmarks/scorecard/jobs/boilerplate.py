"""Footers and headers, added to real posts, are set aside, and little else is."""

import numpy as np
from figures import Figure
from shared_sets import read

from ghirbal.corpus.corpus import Corpus

SETS = ("ant", "asnd", "sanad", "arsarcasm")
# Model-written.
FRAMES = (
    "{}\n\nتابعونا على قناة أخبار اليوم t.me/akhbar",
    "{} | المصدر: وكالة الأنباء الرسمية",
    "{} اشترك في قناة الرياضة والاقتصاد ليصلك كل جديد",
    "شبكة الميدان الإخبارية: {}",
    "{} #قناة_الحدث #عاجل",
)


def figures(data):
    restored, untouched = [], []
    for name in SETS:
        texts = read(data / name / "test.csv")[0]
        clean = Corpus(texts)
        framed = Corpus([FRAMES[row % len(FRAMES)].format(text) for row, text in enumerate(texts)])
        restored.append(100 * np.mean(framed.bodies.lengths() == clean.words.lengths()))
        untouched.append(100 * np.mean(clean.bodies.lengths() == clean.words.lengths()))
    yield Figure("Posts with a footer or header that lose just that, %", restored)
    yield Figure("Posts with none added that lose nothing, %", untouched)
