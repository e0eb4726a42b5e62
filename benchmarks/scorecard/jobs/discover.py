"""`discover` agrees with people's labels, holds steady, names truly, ignores footers, and grows."""

from itertools import product

import numpy as np
from figures import Figure
from shared_sets import read
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import ghirbal
from ghirbal.arabic import light_stem, tokenize

SETS, OTHER_SETS = ("sanad", "asnd", "ant"), ("sib200-arb", "sib200-ary", "arbanking77")
NEW_SUBJECTS = (("sanad", "Medical"), ("sanad", "Religion"), ("ant", "sport"), ("sib200-arb", "health"))
# These overlap their sets' other subjects.
CLOSE_SUBJECTS = (
    ("ant", "economy"),
    ("ant", "politic"),
    ("asnd", "politics"),
    ("asnd", "business-and-economy"),
)
# Model-written.
FOOTERS = (
    "\n\nانضموا إلى قناة الملاعب على تيليجرام t.me/malaeb",
    " | موقع المال والأعمال، أخبار البورصة أولا بأول",
    " لمزيد من أخبار السياسة والعالم حمّل تطبيقنا",
)
ADVERTISING_FOOTERS = (
    "\nتابعونا على قناة الشرق الإخبارية في تيليجرام",
    "\nاشترك في صفحة الجوهرة ليصلك كل جديد",
    "\nحمل تطبيق شمس من المتجر الآن",
)
PRAYER_WORDS = {"اللهم", "يارب", "ربنا", "ربي"}
SEEDS = (0, 1)


def figures(data):
    sets = {name: read(data / name / "test.csv") for name in SETS + OTHER_SETS}
    whole = {name: ghirbal.discover(texts) for name, (texts, _) in sets.items()}
    yield from agreement(sets, whole)
    yield from steadiness(sets, whole)
    yield from names(sets, whole)
    yield from footers(sets, whole)
    yield from talk(data)
    yield from growth(data, sets)


def ami(labels, found):
    """Posts of no topic are one more cluster."""
    return 100 * adjusted_mutual_info_score(labels, list(map(str, found.labels)))


def part(rows, share, seed):
    return np.sort(np.random.default_rng(seed).permutation(len(rows))[: round(share * len(rows))])


def agreement(sets, whole):
    scores = {name: [ami(sets[name][1], found)] for name, found in whole.items()}
    for name in SETS:
        texts, labels = map(np.array, sets[name])
        for seed in SEEDS:
            rows = part(texts, 0.8, seed)
            scores[name].append(ami(labels[rows], ghirbal.discover(texts[rows])))
    yield Figure("AMI, mean of sanad, asnd and ant", np.mean([scores[name] for name in SETS], 0), "≥ 45.5")
    yield from (Figure(f"AMI, {name}", values) for name, values in scores.items())
    texts, labels = sets["arbanking77"]
    yield Figure("AMI, arbanking77, told the number", [ami(labels, ghirbal.discover(texts, 77))])


def steadiness(sets, whole):
    for name in SETS:
        texts, before, indices, kept = np.array(sets[name][0]), np.array(whole[name].labels, str), [], []
        for seed in range(4):
            rows = part(texts, 0.99, seed)
            found = ghirbal.discover(texts[rows])
            indices.append(100 * adjusted_rand_score(before[rows], np.array(found.labels, str)))
            kept.append(100 * np.isin(whole[name].model.topics, found.model.topics).mean())
        yield Figure(f"Without 1% of {name}: adjusted Rand index", indices, "≥ 90")
        yield Figure(f"Without 1% of {name}: names kept, %", kept, "> 50")


def names(sets, whole):
    def stems(text):
        return set(map(light_stem, tokenize(text)))

    some, rarest = [], []
    for name, found in whole.items():
        posts, labels, shares = list(map(stems, sets[name][0])), np.array(found.labels, str), []
        for topic in found.topics:
            own = [posts[row] for row in np.flatnonzero(labels == topic.name)]
            has = np.array([[words <= post for post in own] for words in map(stems, topic.name.split("،"))])
            shares.append([has.any(axis=0).mean(), has.mean(axis=1).min()])
        some.append(100 * np.mean(shares, axis=0)[0])
        rarest.append(100 * np.mean(shares, axis=0)[1])
    yield Figure("A topic's posts that have a part of its name, %", some)
    yield Figure("A topic's posts that have the rarest part of its name, %", rarest)


def footers(sets, whole):
    costs = []
    for name, added in product(SETS, (FOOTERS, ADVERTISING_FOOTERS)):
        texts, labels = sets[name]
        found = ghirbal.discover([text + added[row % 3] for row, text in enumerate(texts)])
        costs.append(ami(labels, whole[name]) - ami(labels, found))
    yield Figure("AMI lost to three footers", costs, "< 2")


def talk(data):
    chatter = read(data / "emotions" / "test.csv")[0]
    is_prayer = np.array([not PRAYER_WORDS.isdisjoint(tokenize(text)) for text in chatter])
    shares = []
    for name in SETS:
        labels = ghirbal.discover(chatter + read(data / name / "test.csv")[0][:1000]).labels
        of_talk, of_news = np.split(np.array([label is None for label in labels]), [len(chatter)])
        shares.append([100 * rows.mean() for rows in (of_talk, of_talk[is_prayer], of_news)])
    for kind, values in zip(("the talk", "its prayers", "the news"), np.transpose(shares), strict=True):
        yield Figure(f"News among everyday talk: {kind} with no topic, %", values)


def growth(data, sets):
    def in_new_topics(texts, model):
        return ~np.isin(np.array(ghirbal.discover(texts, model=model).labels, str), [*model.topics, "None"])

    for kind, size, subjects in (
        ("discovered", 1500, NEW_SUBJECTS),
        ("trained", 450, NEW_SUBJECTS),
        ("trained", 450, CLOSE_SUBJECTS),
    ):
        found, strays = [], []
        for name, subject in subjects:
            texts, labels = map(np.array, read(data / name / "train.csv"))
            rows = np.random.default_rng(0).permutation(np.flatnonzero(labels != subject))[:size]
            texts, labels = texts[rows], labels[rows]
            old = ghirbal.discover(texts).model if kind == "discovered" else ghirbal.train(texts, labels)
            is_new, is_subject = in_new_topics(sets[name][0], old), np.array(sets[name][1]) == subject
            found.append(100 * is_new[is_subject].mean())
            strays.append(100 * is_new[~is_subject].mean())
        lacked = f"A {'close ' * (subjects is CLOSE_SUBJECTS)}subject that a {kind} model lacks"
        yield Figure(f"{lacked}: its posts in new topics, %", found, "≥ 70")
        yield Figure(f"{lacked}: other posts in new topics, %", strays, "< 5")
    strays = [100 * in_new_topics(sets[name][0], ghirbal.load()).mean() for name in SETS]
    yield Figure("The built-in model: posts of news in new topics, %", strays)
