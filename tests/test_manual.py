import re
from pathlib import Path

import numpy as np
import pytest

import rimline

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
API = (ROOT / "docs" / "python.md").read_text("utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_python_examples_run_and_outline_the_coins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", API, re.DOTALL):
        exec(example, names)
    assert names["coin"].area == pytest.approx(np.pi * 29**2, rel=0.1)
    assert names["other"].area == pytest.approx(np.pi * 23.5**2, rel=0.1)
    assert names["mask"].sum() - names["ring"].sum() == 100
    assert names["millilitres"] == pytest.approx(5 * names["coin"].area * 0.5 / 1000, rel=0.05)
    assert rimline.volume(names["again"], "coin").ml == names["millilitres"]


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in rimline.__all__ if f"rimline.{name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
