import sys

import pytest

from ghirbal.cli.terminal import quoted


@pytest.mark.parametrize(
    ("platform", "argument", "typed"),
    [
        ("linux", "نماذج/أخبار.ghirbal", "نماذج/أخبار.ghirbal"),
        ("linux", "my $model", "'my $model'"),
        ("win32", r"C:\نماذج\news.ghirbal", r"C:\نماذج\news.ghirbal"),
        ("win32", r"my models\R&D", r'"my models\R&D"'),
    ],
)
def test_a_hint_can_be_typed_into_the_platforms_shell(monkeypatch, platform, argument, typed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        shown = quoted(argument)
    assert shown == typed
