"""How Arabizi spells Arabic, in the Maghreb, Egypt and the Levant. The rules are model-written.

A rule is `typed>read:cost`, in normalised letters. A cost is about minus the log of how often what is read
is typed that way. `^` and `$` are the ends of the word.
"""

from string import ascii_lowercase

_CONSONANTS = """
b>ب:0 p>ب:2.5 t>ت:0 t>ط:0.3 t>ث:1 th>ث:0.5 th>ذ:1.5 th>ظ:2 j>ج:0.2 dj>ج:1 g>ج:1.5 g>ق:1.5 g>غ:3.5 gu>ق:3
h>ه:0 h>ح:0.6 7>ح:0.3 kh>خ:0.1 5>خ:1 k>خ:4.5 d>د:0 d>ض:0.4 d>ذ:0.6 d>ظ:0.8 dh>ذ:1.2 dh>ض:1.2 dh>ظ:0.8
r>ر:0 r>غ:3.5 z>ز:0 z>ذ:2 z>ظ:2 s>س:0 s>ص:0.2 s>ث:3 s>ز:4 c>س:3.5 c>ك:3 ch>ش:0.2 sh>ش:0.2 4>ش:3.5 4>ذ:3
6>ط:1.5 3>ع:0 3>غ:3 gh>غ:0 8>غ:2 8>ق:2 8>ه:3 f>ف:0 v>ف:3 9>ق:0.7 9>ص:3 q>ق:1 qu>ق:3 qu>ك:4 k>ك:0 k>ق:1.2
2>ق:1.5 2>ء:0.7 2>ئ:0.7 2>ؤ:0.7 2>ا:2 2>:3 l>ل:0 m>م:0 n>ن:0 w>و:0.2 y>ي:0.3 x>كس:2 x>ش:4
"""

# Arabic writes long vowels, and not short ones.
_VOWELS = """
a>:0.8 a>ا:0.1 aa>ا:2 e>:0.9 e>ا:2.5 e>ي:2.5 ee>ي:1.5 i>:1.7 i>ي:0.2 y>:4.5 ei>ي:2.5 ai>ي:2.5 ey>ي:2
o>:1.8 o>و:0.9 u>:2 u>و:1.5 ou>:2 ou>و:0.4 oo>و:1.5 eu>:3.5 a>ع:4 aa>ع:2.5 i>ئ:1.5
^e>ا:0.7 ^i>ا:0.7 ^o>ا:1.5 ^u>ا:1.5 ^ou>ا:2 ^a>ع:3 ^i>ع:4 ^o>ع:4 ^e>ع:4
a$>ه:0.1 a$>ي:1 a$>اء:1 e$>ه:1.8 t$>ه:2 o$>ه:1.8 ou$>ه:1.8 u$>ه:2.2 o$>وا:1 ou$>وا:0.7 u$>وا:1.5 an$>ا:2
"""

# The article, whose l takes the sound of a following sun letter, and the persons of a verb.
_PREFIXES = "^l>ال:1 ^el>ال:0.3 ^il>ال:1.5 ^a>ال:3.5 ^e>ال:3 ^n>ي:3 ^t>ي:3"

# Clitics, and French elisions typed without their apostrophe. A reading may leave them out.
_LEFT_OUT = """
^w>:4 ^ou>:5 ^b>:4.5 ^f>:5 ^l>:4 ^el>:3.5 ^al>:3.5 ^wel>:4 ^bel>:4 ^fel>:4 ^lel>:4 ^ma>:4.5 ^ka>:5.5
^d>:6 ^j>:6 ^qu>:5 ch$>:5 sh$>:5 ha$>:5 na$>:5 ek$>:5 hom$>:4.5 houm$>:4.5 kom$>:4.5 koum$>:4.5
"""

# A shadda is typed as a double letter.
_DOUBLED = [rule[0] + rule for rule in _CONSONANTS.split() if rule[1] == ">"]

# What follows a clitic may be a French or English word, as in lmatch and lhopital.
_AS_TYPED = [f"{letter}>{letter}:0" for letter in ascii_lowercase]

RULES = " ".join(
    [*f"^>:0 $>:0 {_CONSONANTS} {_VOWELS} {_PREFIXES} {_LEFT_OUT}".split(), *_DOUBLED, *_AS_TYPED]
)
