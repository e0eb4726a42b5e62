"""Words that say nothing of a topic, in standard Arabic and the main dialects.

Everything here is in normalised spelling. A form that normalises to a topic word is left out:
أية would take آية with it, أمام would take إمام, and أم is also a mother.
"""

from itertools import product

_PRONOUN_ENDINGS = "ه ها هم هما هن ك كم كما نا"

_TAKE_PRONOUNS = "ل ب في من عن علي الي مع لدي ان لان لكن بان لعل"

_PARTICLES = """
في من عن علي الي مع حتي منذ مذ لدي لي بي مني عني معي اني انني لاني لانني لكني لكنني منا عنا اننا
ان لان لكن بان لعل ليت اذ اذا لو لولا لما كي لكي ثم او اما بل الا لا لم لن ما قد لقد سوف هل يا ايها ايتها
انا نحن انت انتم انتما انتن هو هي هم هما هن اياه اياها اياك
هذا هذه هذان هاتان هذين هاتين هؤلاء ذلك تلك ذاك اولئك هنا هناك هنالك هكذا كذا كذلك لذلك لذا بذلك لهذا بهذا
لهذه بهذه الذي التي الذين اللذان اللتان اللذين اللتين اللاتي اللواتي
ماذا لماذا متي اين كيف كم اي بما مما عما فيما كما انما ربما كلما مهما بينما عندما حينما حيثما طالما لمن ممن
اللي ده دي دا كده كدا ليه فين ازاي امتي مش مو مب موش ماشي
شو ايش ليش وين شلون شنو شنهو وش ويش منو مين هيك هاد هاي هيدا هيدي هدول هذي هذول هاذا هاذي هادي
احنا نحنا انتو انتوا انتي هون هلا هلق هسه هسا عشان علشان مشان منشان عم رح
ديال ديالي ديالك ديالو واش علاش كيفاش فاش باش هاذ راه راني اكو ماكو
"""

_TAKE_PRONOUNS_TOO = "عند بين بعد قبل حول ضد نفس بعض كل غير"

_OTHERS = """
عند عندي بين بعد قبل حول ضد نفس بعض كل غير فوق تحت خلف وراء دون بدون خلال عبر نحو ضمن تجاه اثناء حيث حين
مثل سوي جميع كلا بكل لكل بعدما ايضا فقط جدا معا الان نعم ذو ذات ذي احد احدي اخر اخري اكثر اقل عده
كان كانت كانوا كنت كنا يكون تكون اكون نكون سيكون ليس ليست لست صار صارت اصبح اصبحت مازال مازالت لايزال تم يتم
بس كمان برضه برضو لسه لسا يعني طيب خلاص كتير وايد بزاف برشا اوي شوي شويه دلوقتي الحين دابا زي تبع بتاع بتاعه
و ف ب ل ك ال كانما رغم بلا يكن يكونوا
يلا ياريت لازم ممكن راح بدي بدك بدنا عايز عاوز
"""

# Each is a particle with a clitic, and also a word of its own.
_TOPIC_WORDS = """
ولي فلك فهم فهما وهم وهن فقد والي وكل وكلا ودي فدي فدا وده وزي ولدي ولديه ولديها ولديهم فرح فعلي فلان فلانه
وحول فحول واحد وفيه فاخر فاخري فوش فلو فمو فبس فتحت فيلا فكي فعليه وعده فو فك فل فال وال ول
"""


def particles() -> list[str]:
    """Pronouns, prepositions and the like, with their clitics. They have no root."""
    return _with_clitics(_PARTICLES, _TAKE_PRONOUNS)


def default_stop_words() -> list[str]:
    """The stop list of the papers' methods, normalised and sorted.

    >>> {"في", "وعليهم", "عشان"} <= set(default_stop_words())
    True
    """
    return sorted({*particles(), *_with_clitics(_OTHERS, _TAKE_PRONOUNS_TOO)})


def _with_clitics(words: str, take_pronouns: str) -> list[str]:
    with_pronouns = map("".join, product(take_pronouns.split(), _PRONOUN_ENDINGS.split()))
    forms = map("".join, product(("", "و", "ف"), [*words.split(), *with_pronouns]))
    return sorted(set(forms) - set(_TOPIC_WORDS.split()))
