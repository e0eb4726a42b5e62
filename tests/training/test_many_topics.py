import numpy as np
import pytest

import ghirbal
from ghirbal.training.default import word_table


def test_a_table_for_many_topics_is_smaller_and_answers_alike(
    monkeypatch, auto_model, labelled_posts, unlabelled_posts
):
    monkeypatch.setattr(word_table, "MANY_TOPICS", 2)
    monkeypatch.setattr(word_table, "MOST_SCORES", 90_000 * auto_model.scorer.n_topics)
    model = ghirbal.train(*labelled_posts)
    assert len(model.scorer.words) == 90_000
    assert len(model.to_bytes()) < len(auto_model.to_bytes()) / 2
    coarse, fine = (one.predict(unlabelled_posts).topic_ids for one in (model, auto_model))
    assert np.mean(coarse == fine) > 0.9
    why = model.explain("le vaccin contre la grippe", always=True)
    assert why.predicted == "health"
    assert why.baseline + sum(part.share for part in why.words + why.related) == pytest.approx(
        why.score, abs=1e-5
    )
