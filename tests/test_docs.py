"""The docs' `python` and `console` blocks run, in order, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from ghirbal.cli.app import main

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for command, shown in re.findall(r"^\$ ghirbal (.*)\n((?:[^$\n].*\n|\n)*)", code, re.MULTILINE):
            capsys.readouterr()
            with pytest.raises(SystemExit) as ended:
                main(shlex.split(command))
            printed = "".join(capsys.readouterr())
            assert not ended.value.code, printed
            for line in shown.splitlines():
                assert " ".join(line.removesuffix("…").split()) in " ".join(printed.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
