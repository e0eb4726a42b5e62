"""What `compare` compares: methods, with classifiers, under each value of the settings that are swept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from ghirbal.errors import InputError
from ghirbal.evaluation.wording import method_name
from ghirbal.messages import say
from ghirbal.training.options import Options
from ghirbal.training.papers.recipes import SETTING_OF

SWEEPABLE = ("stemmer", "theta", "rank", "smoothing", "C")
BASELINE, EVERY_PAIR = "tfidf", "all"


@dataclass(frozen=True, eq=False)
class Variant:
    options: Options
    settings: dict[str, Any]
    """Those of the options that were swept."""

    @property
    def name(self) -> str:
        return method_name(self.options.method, self.options.classifier, self.settings)

    def is_like(self, other: "Variant") -> bool:
        """Whether they have the same classifier and settings, wherever both have one."""
        classifiers = {self.options.classifier, other.options.classifier} - {None}
        shared = self.settings.keys() & other.settings.keys()
        return len(classifiers) < 2 and all(self.settings[name] == other.settings[name] for name in shared)


def list_variants(methods: Any, classifiers: Any, options: dict[str, Any]) -> list[Variant]:
    """Each sweepable setting in `options` is a list. Several values are swept in the methods that use it."""
    if single := sorted({"method", "classifier"} & set(options)):
        raise InputError(say("evaluation.give_a_list", option=single[0]))
    values = {name: options[name] for name in SWEEPABLE if name in options}
    shared = Options(**options | {name: listed[0] for name, listed in values.items()})
    swept = {name: listed for name, listed in values.items() if len(listed) > 1}
    variants = []
    for method in each_once(methods, "method"):
        for classifier in [None] if method == "auto" else each_once(classifiers, "classifier"):
            names = [name for name in swept if name in _settings_used(method, classifier)]
            for picked in product(*(swept[name] for name in names)):
                settings = dict(zip(names, picked, strict=True))
                variants.append(
                    Variant(replace(shared, method=method, classifier=classifier, **settings), settings)
                )
    if idle := [name for name in swept if not any(name in variant.settings for variant in variants)]:
        raise InputError(say("evaluation.idle_sweep", option=idle[0]))
    return variants


def pairs_to_test(ranked: Sequence[Variant], against: str | None) -> list[tuple[Variant, Variant]]:
    """Each variant with the like variants of the method `against`; or each with every worse one."""
    methods = list(dict.fromkeys(variant.options.method for variant in ranked))
    if against not in (None, EVERY_PAIR, *methods):
        raise InputError(say("evaluation.bad_against", against=str(against), methods=list(methods)))
    baselines = [variant for variant in ranked if variant.options.method == (against or BASELINE)]
    pairs = [
        (one, other) for one in ranked for other in baselines if one not in baselines and one.is_like(other)
    ]
    return pairs or list(combinations(ranked, 2))


def each_once(given: Any, name: str) -> list[Any]:
    """One value or several, as a list of plain values."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    listed = list(dict.fromkeys(one.item() if isinstance(one, np.generic) else one for one in several))
    if not listed:
        raise InputError(say("evaluation.nothing_to_compare", option=name))
    return listed


def _settings_used(method: str, classifier: str | None) -> set[str | None]:
    if method == "auto":
        return set()
    # After LSA, Naive Bayes is Gaussian, and has no smoothing.
    of_classifier = "C" if classifier == "svm" else None if method in ("lsa", "rsar-lsa") else "smoothing"
    return {"stemmer", SETTING_OF.get(method), of_classifier}
