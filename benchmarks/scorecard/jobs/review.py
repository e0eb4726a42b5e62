"""Does the order of review teach more than a random one, and does review leave alone what was right?

A model starts from four labels a topic. A simulated reviewer labels 180 of 2,000 other training rows, 60 at a
time, and the model is refined after each 60.
"""

import numpy as np
from figures import Figure
from shared_sets import macro_f1, read

import ghirbal

SETS, SEEDS = ("sanad", "ant", "asnd", "sib200-ary", "arsarcasm"), 3
FIRST_LABELS, POOL, BATCH, ROUNDS = 4, 2_000, 60, 3
# Model-written.
ADVERTS = (
    "للتواصل واتساب 05{:08d} عرض خاص على {} توصيل مجاني",
    "اطلب الآن 05{:08d} خصومات على {} بأفضل الأسعار اضغط الرابط",
)


def figures(data):
    runs = [simulated(data / name, seed) for name in SETS for seed in range(SEEDS)]
    start, at_random, in_order = np.transpose(runs)
    # Each value is a seed's mean over the sets.
    for name, scores in [("at the start", start), ("180 at random", at_random), ("180 in order", in_order)]:
        yield Figure(f"Macro-F1, {name}", scores.reshape(-1, SEEDS).mean(axis=0).tolist())
    changed = [one for name in SETS[:3] for one in changed_by_agreeing(data / name)]
    yield Figure("Answers changed by refining on one confirmed post, %", changed, "≤ 1")
    yield Figure("Adverts in the first 100 rows of a file that is half adverts", adverts_first(data), "≤ 15")


def simulated(folder, seed):
    texts, labels = (np.array(column, object) for column in read(folder / "train.csv"))
    test_texts, test_labels = read(folder / "test.csv")
    shuffled = np.random.default_rng(seed).permutation(len(texts))
    first = np.concatenate([shuffled[labels[shuffled] == one][:FIRST_LABELS] for one in sorted(set(labels))])
    pool = shuffled[~np.isin(shuffled, first)][:POOL]
    model = start = ghirbal.train(texts[first], labels[first])
    labelled = np.zeros(len(pool), np.bool_)
    for _ in range(ROUNDS):
        labelled[ghirbal.review_order(texts[pool].tolist(), model, True, labelled).rows[:BATCH]] = True
        model = ghirbal.refine(start, texts[pool[labelled]], labels[pool[labelled]])
    drawn = pool[: BATCH * ROUNDS]
    models = start, ghirbal.refine(start, texts[drawn], labels[drawn]), model
    return [macro_f1(test_labels, one.predict(test_texts, always=True).labels) for one in models]


def changed_by_agreeing(folder):
    model, texts = ghirbal.train(*read(folder / "train-450.csv")), read(folder / "test.csv")[0]
    before = model.predict(texts).labels
    for row in ghirbal.review_order(texts, model).rows[:SEEDS]:
        refined = ghirbal.refine(model, [texts[row]], [before[row] or "no topic"], unlabelled=texts)
        yield 100 * np.mean(np.array(refined.predict(texts).labels) != before)


def adverts_first(data):
    counts = []
    for name in SETS[:3]:
        posts = read(data / name / "test.csv")[0][:1_000]
        goods = [" ".join(post.split()[:3]) for post in posts]
        adverts = [ADVERTS[row % 2].format(row * 7919, words) for row, words in enumerate(goods)]
        counts.append(int((ghirbal.review_order(posts + adverts).rows[:100] >= len(posts)).sum()))
    return counts
