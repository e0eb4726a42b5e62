"""Tell advertisements from talk about buying and selling."""

import numpy as np
from numpy.typing import NDArray

from ghirbal.arabic.words import WordBatch, WordIndex, WordList
from ghirbal.features.privacy import long_numbers

# Model-written, in normalised spelling. A phone number is a cue too.
_CUES = """
للتواصل للطلب للحجز للاستفسار للبيع للايجار لاعلانك واتساب واتس الواتس وتساب خاص الرابط اضغط اطلب اطلبي احجز
اشترك سارع اربح ادخل تابعني ضيفني فولو رتويت ريتويت متابعين لايكات مضمون مضمونه مجانا مجاني مجانيه خصم
خصومات تخفيضات كوبون كود عرض عروض حصري توصيل بارخص بافضل باقل جوائز الاصليه
"""
# Customers use these words too, but seldom so many, and they do not post the same thing over and over.
CUES_IN_ANY_POST, CUES_IN_A_REPEAT, COPIES_OF_A_REPEAT = 4, 2, 3


def are_adverts(posts: WordBatch, copies: NDArray) -> NDArray[np.bool_]:
    is_cue = (WordIndex(WordList.of(_CUES.split())).find(posts.words) >= 0) | long_numbers(posts.words)
    return posts.presence() @ is_cue >= np.where(
        copies >= COPIES_OF_A_REPEAT, CUES_IN_A_REPEAT, CUES_IN_ANY_POST
    )
