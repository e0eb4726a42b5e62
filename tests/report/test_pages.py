import shutil
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

import ghirbal
from ghirbal.evaluation.wording import percent
from ghirbal.files import read_labelled
from ghirbal.report.pages import render_report

MARKUP = '"><script>alert(1)</script><img src=x>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, **dict(attributes)})

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [element[attribute] for element in self.elements if attribute in element]


@pytest.fixture(scope="module")
def rows():
    labelled = read_labelled(Path(__file__).parents[2] / "examples" / "labelled.csv")
    texts = [f"{text} {MARKUP}" for text in labelled.texts]
    labels = [MARKUP if label == "sports" else label for label in labelled.labels]
    return [*texts, texts[0]], [*labels, MARKUP]


@pytest.fixture(scope="module")
def evaluation(rows):
    return ghirbal.evaluate(*rows, folds=2, detailed=True)


@pytest.fixture(scope="module")
def comparison(rows):
    methods = ["auto", "tfidf", "trsm", "rsar"]
    return ghirbal.compare(*rows, folds=2, methods=methods, theta=2, detailed=True)


DETAIL = ["topics", "confusion", "coverage", "words", "mislabelled", "rows"]


def test_an_evaluation_shows_its_figures(evaluation):
    page = Page(render_report(evaluation))
    assert page.values("id") == DETAIL
    assert f"{evaluation.macro_f1 * 100:.1f}" in page.text
    assert evaluation.mislabelled[-1].text in page.text
    assert evaluation.telling_words["health"][0] in page.text
    cells = [one for one in page.elements if one.get("class", "").startswith("cell")]
    assert sum(int(cell["title"].rpartition(" ")[2]) for cell in cells) == evaluation.tested


def test_a_comparison_shows_both_papers_and_the_best_method(comparison):
    page = Page(render_report(comparison))
    assert page.values("id") == ["methods", "differences", "enrichment", "selection", *DETAIL]
    for result in comparison.results:
        assert f"{percent(result.macro_f1)} ± {percent(result.spread.macro_f1)}" in page.text


@pytest.mark.parametrize("result", ["evaluation", "comparison"])
def test_users_markup_stays_text_and_nothing_is_loaded(request, result):
    html = render_report(request.getfixturevalue(result), title=MARKUP)
    page = Page(html)
    assert MARKUP in page.text
    assert not {"script", "img", "link"} & set(page.values("tag"))
    assert page.values("src") == page.values("href") == []
    assert "url(" not in html


def test_many_topics_get_a_list_of_confusions_and_no_matrix(rows):
    labels = [f"topic {row % 30}" for row in range(len(rows[0]))]
    result = ghirbal.evaluate(rows[0], labels, folds=2, method="tfidf")
    page = Page(render_report(result))
    label, answer, count = result.commonest_confusions(1)[0]
    assert f"{label}{answer}{count}" in page.text
    assert not any("matrix" in name for name in page.values("class"))


def test_a_confidence_is_never_rounded_up_to_certainty(evaluation):
    suspects = [replace(evaluation.mislabelled[0], confidence=value) for value in (0.995, 1.0)]
    text = Page(render_report(replace(evaluation, mislabelled=suspects))).text.partition("Looks like")[2]
    assert ("99.5%" in text, "99.9%" in text, "100" in text) == (True, True, False)


def test_a_phone_shows_every_column_without_scrolling(comparison):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )
        page.set_content(render_report(comparison))
        too_wide = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.innerText)"
        assert page.eval_on_selector_all("html, .scroll", too_wide) == []


def test_a_report_on_nothing_but_unknown_rows(rows):
    result = ghirbal.evaluate([""], ["health"], ghirbal.train(*rows, method="tfidf"))
    page = Page(render_report(result))
    assert page.values("id") == ["topics", "confusion", "mislabelled", "rows"]
    assert "None was sure." in page.text
