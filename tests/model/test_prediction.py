import numpy as np
import pandas as pd
import polars as pl
import pytest

import ghirbal

TEXTS = ["فاز المنتخب بالكأس", "<b>صباح الورد</b> يا حلوين", ""]


def test_the_table_form_keeps_the_inputs_index(auto_model):
    posts = pd.DataFrame({"text": TEXTS}, index=[7, 3, 5])
    result = auto_model.predict(posts["text"])
    joined = posts.join(result.to_pandas())
    assert joined.loc[7, "predicted"] == "sports"
    assert joined["certainty"].tolist() == result.certainty
    assert pd.DataFrame(result).to_dict("list")["confidence"] == result.confidence.tolist()
    assert result.to_polars().to_dicts() == list(map(dict, result))


def test_assigning_a_prediction_gives_each_row_its_label(auto_model):
    cells = pd.DataFrame({"text": TEXTS}).assign(answer=auto_model.predict(TEXTS))["answer"]
    assert cells.fillna("").tolist() == ["sports", "", ""]


@pytest.mark.parametrize("index", [[0, 1, 2], [0, 2, 1], [7, 7, 5], ["c", "a", "b"]])
def test_a_data_frame_made_from_it_keeps_the_index(auto_model, index):
    result = auto_model.predict(pd.Series(TEXTS, index))
    pd.testing.assert_frame_equal(pd.DataFrame(result), result.to_pandas())


def test_it_is_a_sequence_of_records(auto_model):
    result = auto_model.predict(TEXTS)
    assert [result[0], result[-1]] == list(result[::2])
    assert pl.DataFrame(result).to_dicts() == list(result)
    with pytest.raises(ghirbal.GhirbalError, match="to_pandas"):
        result["predicted"]


def test_whole_numbers_stay_whole_beside_a_missing_one(auto_model):
    numbered = auto_model.renamed({topic: place for place, topic in enumerate(auto_model.topics)})
    assert list(map(type, numbered.predict(TEXTS).to_pandas()["predicted"]))[:2] == [int, type(None)]


def test_the_runners_up_are_the_next_likeliest(auto_model):
    result, probabilities = auto_model.predict(TEXTS, top=3), auto_model.probabilities(TEXTS)[0]
    order = np.argsort(-probabilities)[1:3]
    assert result.runners_up[0] == [(auto_model.topics[one], round(probabilities[one], 6)) for one in order]
    assert [len(row) for row in result.runners_up] == [2, 2, 0]
    assert result.to_polars().columns[3:] == ["predicted_2", "confidence_2", "predicted_3", "confidence_3"]


def test_notebooks_show_users_text_as_text(auto_model):
    renamed = auto_model.renamed({"sports": "<i>sports"})
    for shown in (renamed, renamed.predict(TEXTS), renamed.explain(TEXTS[0])):
        assert "&lt;i&gt;sports" in shown._repr_html_()
        assert "<i>" not in shown._repr_html_()


def test_words_are_shown_as_they_were_typed():
    rows = [("مدرسة جديدة في القرية", "a"), ("مدرسة للبنات", "a"), ("مدرسه قديمة", "a"), ("أسعار الذهب", "b")]
    telling = ghirbal.train(*zip(*rows, strict=True)).telling_words()
    assert "مدرسة" in telling["a"]
    assert "أسعار" in telling["b"]
