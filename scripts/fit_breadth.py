"""Fit the weights by which `find` tells a broad query from a specific one: `fit_breadth.py DATA`.

It is a logistic regression on model-written queries, each put to a few files. Copy what it prints into
analysis/find/subject.py.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from ghirbal.analysis.find.keywords import Thesaurus
from ghirbal.analysis.find.post_index import PostIndex
from ghirbal.analysis.find.search import SAMPLE_SIZE
from ghirbal.analysis.find.subject import Subject
from ghirbal.analysis.find.word_search import WordSearch
from ghirbal.corpus.corpus import Corpus
from ghirbal.corpus.sampling import draw_sample

BROAD = """
رياضة، الاقتصاد، سياسة، التعليم، الصحة، الدين، ثقافة وفنون، التقنية، السياحة والسفر، جرائم وحوادث،
الطقس، كرة القدم، أمراض وأدوية، مدرسة جامعة تعليم، بنوك أسهم استثمار، طبخ وصفات طعام، سيارات،
موسيقى وغناء، حرب وإرهاب، الزراعة، محاكم وقضاء، الأسرة والزواج، علوم وفضاء، مباريات ولاعبون،
حكومة برلمان انتخابات، سفر فندق رحلة، طب، أخبار الفن، الأخبار الاقتصادية، شرطة جريمة سرقة،
حاسوب هاتف إنترنت، فيلم مسلسل ممثل، صحة مرض علاج، رياضة مباراة دوري، دين صلاة قرآن،
اقتصاد أسعار شركة، ثقافة أدب فنون، سياسة حكومة حرب، بيئة مناخ تلوث، علوم وتكنولوجيا، شعر رواية مسرح،
الاقتصاد والبنوك والأسهم، حقوق الإنسان
"""
SPECIFIC = """
أسعار النفط، مباراة الهلال والنصر، سرطان الثدي، القبول في الجامعات، مؤشر الأسهم السعودية،
حوادث المرور، انقطاع الكهرباء، الانتخابات البلدية، ريال مدريد، دوري أبطال آسيا، مرض السكري،
وزير الصحة، صلاة العيد، رسوم الأراضي، كرة السلة، السباحة، داعش، إيران، الهلال، المنتخب السعودي،
تهريب المخدرات، الألعاب النارية، مهرجان الصيف، زراعة الكلى، سوق العمل، موجة الحر، القروض العقارية،
أرباح البنوك، حركة نقل المعلمين، هواتف آيفون، الأزمة السورية، معرض الكتاب، تحفيظ القرآن،
مستشفى الملك فهد، مصر، السعودية، تركيا، اليمن، أمريكا، سوريا، فرنسا، الرياض، تويتر، النفط، الكهرباء،
رمضان، قرعة دوري أبطال أوروبا، نتائج اختبارات الثانوية العامة، ارتفاع أسعار المواد الغذائية،
إصابة لاعب الهلال، وفاة طفل في حادث مروري، افتتاح مستشفى جديد في جازان، نهائي كأس أمريكا الجنوبية،
تعاقد الاتحاد مع مدرب جديد، الكأس، أرباح الشركات في الربع الثاني
"""
FILES = ("events/headlines.csv", "ant/train.csv", "sanad/train.csv")


def main(data: Path) -> None:
    signs, are_broad = [], []
    events = pl.read_csv(data / "events" / "queries.csv").filter(file="headlines")["query"].to_list()
    intents = pl.read_csv(data / "arbanking77" / "train.csv")["label"].unique().sort().to_list()
    questions = [(file, BROAD.split("،"), True) for file in FILES]
    # Most of these subjects are absent from the last file, which must not make them seem broad.
    questions += [(file, [*SPECIFIC.split("،"), *events], False) for file in (FILES[0], FILES[-1])]
    questions += [("arbanking77/train.csv", intents, False)]
    for file, queries, is_broad in questions:
        sample = draw_sample([pl.read_csv(data / file)["text"]], SAMPLE_SIZE).corpus
        thesaurus, index = Thesaurus(sample), PostIndex(WordSearch(sample.texts, sample.words), sample)
        signs += [Subject(thesaurus.wording(Corpus([query])), index).signs_of_breadth for query in queries]
        are_broad += [is_broad] * len(queries)
    fit = LogisticRegression(C=1000, max_iter=1000).fit(signs, are_broad)
    scale = fit.coef_[0, 0]
    print("Weights:", np.round(fit.coef_[0] / scale, 3), "Least:", np.round(-fit.intercept_[0] / scale, 3))
    print(f"Right for {fit.score(signs, are_broad):.0%} of {len(signs)} queries.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
