import sys
from pathlib import Path

import pytest

from ghirbal.cli.outputs import check_output, check_outputs
from ghirbal.errors import OutputError
from ghirbal.files import open_table

POSTS = "text\n=HYPERLINK(1) فاز الفريق بالمباراة\nارتفع سعر النفط اليوم\n"


@pytest.fixture
def months(folder):
    for name in ["months/jan.csv", "elsewhere/feb.csv", "linked/mar.csv"]:
        Path(name).parent.mkdir()
        Path(name).write_text(POSTS, encoding="utf-8")
    Path("months/feb.csv").symlink_to(folder / "elsewhere/feb.csv")
    Path("months/more").symlink_to(folder / "linked")


@pytest.mark.parametrize(
    "output", ["months/jan.csv", "months/new.xlsx", "months/a.html", "elsewhere/feb.csv", "linked/new.csv"]
)
def test_no_output_lies_where_it_would_be_read(months, output):
    with pytest.raises(OutputError, match="inside the input, months"):
        check_output(output, ["tweets.csv", "months"], None)


def test_what_would_not_be_read_may_lie_beside_the_posts(months):
    check_outputs(["months/topics.ghirbal", None, "elsewhere/new.csv"], ["months"])
    with pytest.raises(OutputError, match="both be"):
        check_outputs(["a.csv", "months/../a.csv"])


@pytest.mark.parametrize(
    "line",
    [
        "predict tweets.csv months -o",
        "find النفط tweets.csv months -o",
        "review tweets.csv months -o",
        "shares tweets.csv months -o",
        "shares tweets.csv months --report",
        "discover tweets.csv months -o",
        "train labelled.csv months -o",
        "evaluate labelled.csv months --report",
        "compare labelled.csv months --answers",
    ],
)
def test_every_command_spares_its_inputs(command, months, line):
    ended = command(line, "months/jan.csv")
    assert (ended.code, Path("months/jan.csv").read_text("utf-8")) == (1, POSTS)
    assert "inside the input" in ended.err


def test_output_sent_to_a_file_by_the_shell(command, months, monkeypatch):
    with Path("months/out.csv").open("w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert "Standard output is the input" in command("predict months --model model").err
        assert command("predict months/jan.csv months/feb.csv --model model").code == 0
    assert "\n'=HYPERLINK" in Path("months/out.csv").read_text("utf-8")
    assert open_table("months/out.csv").read()["text"].to_list() == POSTS.splitlines()[1:] * 2


def test_own_mix_reads_a_pipe_once(command, monkeypatch):
    by_name = command("predict tweets.csv --model model --own-mix")
    with Path("tweets.csv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        piped = command("predict - --model model --own-mix")
    assert (piped.code, piped.out, piped.err.count("text from")) == (0, by_name.out, 1)
