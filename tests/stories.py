"""A short article with some HTML in its middle, read with the browser and without."""

import json

import pytest
from conftest import analyse

from blocklens.browser import capture
from blocklens.core import parse

BEFORE = "The bridge reopened on Saturday after eleven months of repairs, and a class of children crossed first."
AFTER = "Engineers had found that water was getting in under the deck, and was rusting the girders from inside."


def story(html, below=""):
    before, after = f"<p>{BEFORE}</p>" * 3, f"<p>{AFTER}</p>" * 3
    return f"<!DOCTYPE html><title>Bridge</title><article><h1>Bridge</h1>{before}{html}{after}</article>{below}"


def middle(text):
    return text.rpartition(BEFORE)[2].partition(AFTER)[0].strip("\n")


@pytest.fixture(params=["rendered", "parsed"])
def read(request, qapp):
    def read(html, below="", **values):
        values = {name.replace("__", "."): value for name, value in values.items()}
        if request.param == "rendered":
            return analyse(capture("page.html", html=story(html, below), settings=values), "auto", values)
        snapshot = parse("page.html", html=story(html, below), unfold=values.get("page.unfold", True))
        return analyse(snapshot, "expansion", values)

    return read


def shown(snapshot):
    return " ".join(snapshot.texts).split()


@pytest.fixture
def both(qapp):
    """This reads a page with no browser, and checks that a browser shows the same words."""

    def both(html):
        parsed = parse("page.html", html=html)
        assert shown(parsed) == shown(capture("page.html", html=html))
        return parsed

    return both


def site_page(site, number, name="story", ending=""):
    """A crawl's line, with its article in an element of that class."""
    sentence = f"Lock {number} of {site} lets {{}} barges through each hour, and the keeper writes them down. "
    paragraphs = "".join(f"<p>{sentence.format(count) * 3}</p>" for count in range(4))
    article = f"<article><h1>Lock {number}</h1><div class={name}>{paragraphs}{ending}</div></article>"
    html = f"<title>Lock {number}</title><nav><a href=/>Home</a> <a href=/boats>Boats</a></nav>{article}"
    return {"url": f"https://{site}/locks/{number}", "html": html}


def crawl_of(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path
