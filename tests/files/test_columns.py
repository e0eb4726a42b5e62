import pytest

from ghirbal.errors import InputError, LimitError
from ghirbal.files import open_table, read_labelled
from ghirbal.files.table import SAMPLE_ROWS

TEXTS = ["سجل اللاعب هدفا في الشوط الأول", "البنك يرفع الفائدة من جديد", "تعادل الفريقان في الذهاب"] * 2
CELLS = {
    "T": TEXTS,
    "S": TEXTS[::-1],
    "L": ["sport", "money", "sport"] * 2,
    "M": ["ar", "ar", "ar"] * 2,
    "N": ["11", "12", "13", "14", "15", "16"],
    "U": [f"https://example.com/{number}" for number in range(6)],
}


@pytest.fixture
def table(save):
    """A file with a header, and a column for each letter of `kinds`."""

    def saved(header, kinds):
        rows = map(",".join, zip(*(CELLS[kind] for kind in kinds), strict=True))
        return save("\n".join([header, *rows]))

    return saved


@pytest.mark.parametrize(
    ("header", "kinds", "text", "label"),
    [
        ("Feed,Sentiment", "TL", "Feed", "Sentiment"),
        ("title,body,topic", "STL", "body", "topic"),
        ("Comment,Class,video_desc", "TLS", "Comment", "Class"),
        ("comments,message,category", "NTL", "message", "category"),
        ("tweet_url,clean_tweet,summary_of,gold_label", "UTSL", "clean_tweet", "gold_label"),
        ("رقم,التغريده,الموضوع", "NTL", "التغريده", "الموضوع"),
        ("text,category_name,sourceLabel", "TLL", "text", "category_name"),
        ("serial,words,lang", "NTM", "words", None),
        ("text,topic,sentiment", "TLL", "text", None),
        ("", "NLT", "text", "label"),
        ("", "NT", "text", None),
    ],
)
def test_columns_are_found(table, header, kinds, text, label):
    source = open_table(table(header, kinds))
    assert (source.text_column, source.label_column) == (text, label)
    assert source.read()[text].to_list() == TEXTS


def test_the_choice_is_said(table, caplog):
    caplog.set_level("INFO", "ghirbal")
    open_table(table("Feed,Sentiment", "TL"))
    open_table(table("", "LT"))
    assert caplog.messages == [
        'posts.csv: text from "Feed", labels from "Sentiment".',
        "posts.csv: no header; text from column 2, labels from column 1.",
    ]


@pytest.mark.parametrize(
    ("header", "kinds", "message"),
    [
        (
            "tweet,comment,label",
            "TSL",
            "could be the text: tweet, comment. Found: tweet, comment, label. .* --text",
        ),
        ("first,second,label", "TSL", "could be the text: first, second"),
        ("id,label", "NL", 'no column "text". Found: id, label'),
        ("text,topic,sentiment", "TLL", "could be the label: topic, sentiment. .* --label"),
        ("text,lang", "TM", 'no column "label". Found: text, lang'),
        ("", "TLM", r'could be the label: .* column_2 \("sport"\)'),
        ("text", "T", "has texts but no labels"),
    ],
)
def test_doubt_stops_and_lists_the_columns(table, header, kinds, message):
    with pytest.raises(InputError, match=message):
        read_labelled(table(header, kinds))


@pytest.mark.parametrize(("text", "label"), [("second", "kind"), (" SECOND", "Kind"), ("2", "3")])
def test_asked_columns(table, text, label):
    labelled = read_labelled(table("first,second,kind", "STL"), text, label)
    assert (labelled.texts, labelled.labels) == (TEXTS, CELLS["L"])


def test_an_asked_column_that_is_not_there(table):
    with pytest.raises(InputError, match=r'no column "text". Found: id, body, topic. Choose one with --text'):
        open_table(table("id,body,topic", "NTL"), text="text")


def test_repeated_and_empty_names_lose_nothing(table):
    frame = open_table(table("id,text,,id,^.*$,*", "NTLUMM")).read()
    assert frame.columns == ["id", "text", "column_3", "id_2", "^.*$", "*"]
    assert frame.row(0) == ("11", TEXTS[0], "sport", "https://example.com/0", "ar", "ar")


def test_a_label_that_is_a_usual_name_is_no_header(save):
    path = save(f"تعليق\t{TEXTS[0]}\nرياضة\t{TEXTS[1]}\nرياضة\t{TEXTS[2]}\n", "posts.tsv")
    assert read_labelled(path).labels == ["تعليق", "رياضة", "رياضة"]


def test_ids_are_not_topics(save):
    with pytest.raises(LimitError, match=r'"label" of posts.csv has 40,000 different values'):
        read_labelled(save("text,label\n" + "".join(f"نص,{number}\n" for number in range(40_000))))


def test_a_column_that_is_filled_in_every_other_row_is_seen(tmp_path):
    rows = [f"{'2025-03-01' * (row % 2)},{TEXTS[row % 3]} {row}" for row in range(2 * SAMPLE_ROWS - 1)]
    (tmp_path / "posts.csv").write_text("\n".join(["date,text", *rows]), encoding="utf-8")
    assert open_table(tmp_path / "posts.csv").date_column == "date"
