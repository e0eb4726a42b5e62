import numpy as np
import polars as pl
import pytest

import ghirbal
from ghirbal.cli.app import main


def test_each_post_comes_once_and_labelled_ones_not_at_all(auto_model, unlabelled_posts):
    posts = [text for text in unlabelled_posts if ghirbal.arabic.tokenize(text)][:20]
    texts = [*posts, f"RT @a: {posts[0]}", f"RT @a: {posts[1]}", "", None, "@a"]
    order = ghirbal.review_order(texts, auto_model)
    assert sorted(order.rows) == list(range(20))
    assert np.flatnonzero(order.random).tolist() == [4, 9, 14, 19]
    rest = ghirbal.review_order(texts, auto_model, labelled=np.arange(len(texts)) == 20)
    assert sorted(rest.rows) == list(range(1, 20))
    assert len(ghirbal.review_order([], auto_model)) == 0
    with pytest.raises(ghirbal.GhirbalError, match="25 texts"):
        ghirbal.review_order(texts, auto_model, labelled=[True])


def test_doubtful_posts_lead_and_random_ones_do_not_depend_on_the_model(auto_model, labelled_posts):
    texts, models = labelled_posts[0], [ghirbal.load(), auto_model]
    orders = [ghirbal.review_order(texts, model, always=True) for model in models]
    confidence = models[0].predict(texts, always=True).confidence
    assert confidence[orders[0].rows[~orders[0].random][:15]].mean() < confidence.mean() - 0.1
    assert np.array_equal(*(order.rows[order.random] for order in orders))


def test_the_command_writes_a_table_to_label_and_leaves_out_what_is_labelled(tmp_path, unlabelled_posts):
    def review(source, *options):
        with pytest.raises(SystemExit) as ended:
            main(["review", str(tmp_path / source), "-o", str(tmp_path / "out.csv"), *options])
        assert not ended.value.code
        return pl.read_csv(tmp_path / "out.csv")

    pl.DataFrame({"text": unlabelled_posts}).write_csv(tmp_path / "posts.csv")
    table = review("posts.csv", "--top", "10")
    assert table.columns == ["text", "predicted", "confidence", "certainty", "random", "label"]
    assert table["text"].to_list() == [
        unlabelled_posts[row] for row in ghirbal.review_order(unlabelled_posts).rows[:10]
    ]
    table.with_columns(label=pl.Series(["sports"] * 7 + [None] * 3)).write_csv(tmp_path / "some.csv")
    assert set(review("some.csv")["text"]) == set(table["text"][7:])
