"""The documented examples run, and the links resolve."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import certcheck
from tests.cli.running import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "cases/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return str(page.relative_to(ROOT))


def examples(page):
    return [(kind, body) for kind, body in BLOCK.findall(text_of(page)) if kind in ("console", "python", "output")]


def not_printed(shown, printed):
    return [line for line in shown if line.removesuffix("…") not in printed]


def run_console(body):
    for command, *shown in map(str.splitlines, re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]):
        program, *arguments = shlex.split(command, comments=True)
        status, out, err = run(*arguments)
        expected = re.search(r"# exits (\d)$", command)
        assert (program, status) == ("certcheck", int(expected[1]) if expected else 0), f"{command}\n{out}{err}"
        assert not not_printed(shown, out + err), f"{command}\n{out}{err}"


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "cases", tmp_path / "cases")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for kind, body in examples(page):
        if kind == "console":
            run_console(body)
        elif kind == "output":
            printed = capsys.readouterr().out
            assert not not_printed(body.splitlines(), printed), printed
        else:
            capsys.readouterr()
            exec(compile(body, f"an example in {name_of(page)}", "exec"), names)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text_of(page)))
    return [link for link in re.findall(r'(?:\]\(|src=")([^\s)"]+)', prose) if "://" not in link]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_resolve(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


@pytest.mark.parametrize("listing", [ROOT / "README.md", ROOT / "docs/README.md"], ids=name_of)
def test_the_readme_and_the_index_list_every_page(listing):
    assert set(ROOT.glob("docs/*.md")) <= {listing, *(listing.parent / link for link in links(listing))}


def test_the_reference_lists_every_name():
    reference = text_of(ROOT / "docs/python.md")
    assert [name for name in certcheck.__all__ if not re.search(rf"[`.]{name}\b", reference)] == []
