"""Labelling blind: nothing of the engine's or of other people's is shown, and an article takes six actions."""

import shutil

import pytest
from conftest import ARTICLE, PATIENCE
from driving import choose, click_text, menu_action, menu_actions
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QMessageBox, QWidget
from test_annotating import go_on, key
from test_annotators import accepted, entry, label

from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.workspace import one_click
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.gui.layers import LAYERS, visible_layers
from blocklens.gui.shell.arrangements import Arrangement, Panel

STORY = (
    "<link rel=canonical href=https://canal.example/lock><nav><a href=/>Home</a> <a href=/boats>Boats</a></nav>"
    "<article><h1>The lock keeper's day</h1><p class=byline>By Ann Lee on 2 May 2025 · 4 min read</p><div class=text>"
    "<p>The first barge comes at six, and the keeper has the gates open.</p><h2>Water</h2>"
    "<div class=advert><p>Buy a boat today, and pay next year.</p></div>"
    "<p>Each passage takes twenty minutes and a pond's worth of water.</p><ul><li>Paddles up<li>Paddles down</ul></div>"
    "<p class=tags>Tags: <a href=/t/1>locks</a>, <a href=/t/2>canal boats</a></p></article><footer><p>About us"
)


def blind_workspace(folder):
    create_workspace(folder)
    (folder / "pages" / "a.html").write_text(STORY, "utf-8")
    shutil.copy(ARTICLE, folder / "pages" / "b.html")
    Workspace(folder).set_blind(True)
    return folder


@pytest.fixture
def window(open_folder, tmp_path):
    return open_folder(blind_workspace(tmp_path / "study"))


def own(window):
    return entry(window.session.workspace.folder, window.session.labeller, "a")


def test_an_article_takes_five_clicks_and_enter(window, qtbot):
    for words in ("The lock keeper", "By Ann Lee", "By Ann Lee", "Each passage", "canal boats"):
        click_text(qtbot, window, words)
    go_on(qtbot, window, "\n")
    assert {name: own(window).truth.value(field) for name, field in FIELDS.items()} == {
        "title": "The lock keeper's day",
        "body": "The first barge comes at six, and the keeper has the gates open.\nWater\n"
        "Each passage takes twenty minutes and a pond's worth of water.\nPaddles up\nPaddles down",
        "keywords": ["locks", "canal boats"],
        "author": "Ann Lee",
        "date": "2025-05-02",
    }
    assert own(window).labels.from_engine is False


def test_space_passes_a_field_undo_asks_again_and_later_clicks_mend_the_body(window, qtbot):
    click_text(qtbot, window, "Home")
    choose(window, "Undo label")
    assert window.labels.asked.text().startswith("Click the title")
    key(qtbot, window, "   ")
    click_text(qtbot, window, "Each passage")
    key(qtbot, window, " ")
    click_text(qtbot, window, "Paddles down")
    assert own(window).labels.text("body").endswith("Paddles up")
    assert not window.labels.asked.isVisible()


def test_a_field_of_the_users_is_asked_for_too(window, qtbot):
    window.inspection.replace(window.inspection.all_settings.with_field("section", "text"))
    key(qtbot, window, "   ")
    click_text(qtbot, window, "About us")
    assert own(window).labels.text("section") == "About us"


@pytest.mark.parametrize(
    ("field", "html", "taken"),
    [
        ("body", "<p>One<ul><li>Here</ul><p>Two", "One Here Two"),
        ("body", "<p>Here<figure><pre>code</pre></figure><figure><p>Caption</figure><p>Two", "Here code Two"),
        ("body", "<p>Here<p>Two<h4>Share this</h4><ul><li><a href=/mail>By mail</a></ul>", "Here Two"),
        ("body", "<h1>Title</h1><p>Here<h1>Section</h1><p>Two<h1>More</h1>", "Here Section Two"),
        ("author", "<p>By <a href=/by/a>Here</a> and <a href=/by/b>Bo</a> in <a href=/news>News</a>", "Here and Bo"),
        ("keywords", "<ul><li><a href=/a>Here</a><li><a href=/b>Two</a></ul><ul><li><a href=/>Home</a>", "Here Two"),
    ],
)
def test_what_one_click_takes(field, html, taken):
    page = Page(parse("page.html", html=f"<div>{html}</div>"))
    clicked = next(node for node in page.flow.texts if "Here" in page.flow.pieces[node])
    assert page.flow.text(one_click.texts_for(page, FIELDS[field], clicked)).split() == taken.split()


def test_the_rest_of_a_byline_stays_out_of_the_body(open_folder, workspace, qtbot):
    html = "<h1>Weirs</h1><p>By <a href=/ann>Ann Lee</a><p>The river rose in the night.<p>It fell by noon."
    (workspace.folder / "pages" / "a.html").write_text(html)
    workspace.set_blind(True)
    window = open_folder(workspace.folder)
    click_text(qtbot, window, "Weirs")
    click_text(qtbot, window, "Ann Lee")
    key(qtbot, window, " ")
    click_text(qtbot, window, "The river")
    assert window.annotator.labels.text("body") == "The river rose in the night.\nIt fell by noon."


def test_accepting_no_blocks_at_all_gets_a_warning(window, qtbot):
    choose(window, "Label blocks")
    key(qtbot, window, "\n")
    assert "No block" in window.status.currentMessage()
    assert not own(window).labels.blocks_accepted


def test_labels_that_start_from_the_engine_say_so(open_folder, workspace, qtbot):
    window = open_folder(workspace.folder)
    go_on(qtbot, window, "\n")
    assert entry(workspace.folder).labels.from_engine is True


def all_that_is_shown(window, qtbot):
    """Gather every text, tooltip, row and command of the window, and the pictures of the overlay and the strip."""
    qtbot.waitUntil(lambda: not window.review.is_busy and not window.inspection.is_busy, timeout=PATIENCE)
    qtbot.mouseMove(window.page_view.overlay, QPoint(120, 90))
    shown = [window.windowTitle(), window.status.currentMessage(), window.page_view.verticalScrollBar().value()]
    shown += [
        (one.text(), one.isEnabled(), one.isChecked()) for one in menu_actions(window.menuBar()) if one.isVisible()
    ]
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        shown += [widget.property(name) for name in ("text", "plainText", "currentText", "toolTip", "placeholderText")]
        if isinstance(widget, QAbstractItemView):
            rows = [widget.model().index(number, 0) for number in range(widget.model().rowCount())]
            shown += [(row.data(), row.data(Qt.ItemDataRole.ToolTipRole)) for row in rows]
    # The browser measures the zoomed page again when it will, which may move a frame by a pixel.
    window.inspection.move_boxes(window.inspection.scene.result.page.snapshot.boxes)
    window.page_view.strip.place(1000, 0, 500)
    pictures = [one.grab().toImage() for one in (window.page_view.overlay, window.page_view.strip)]
    return [one for one in shown if one], pictures


def test_the_window_is_the_same_whatever_the_engine_and_the_others_have(make_window, open_folder, qtbot, tmp_path):
    """The two runs differ in every answer of the engine's, in its blocks, and in another person's labels."""
    ruled = Settings(
        {"vips.pdoc": 2},
        method="expansion",
        rules=[Rule("canal.example", kind, "footer") for kind in ("only", "title", "keywords", "author")],
    )
    runs = [
        (Settings({"vips.pdoc": 9}, method="regions"), accepted(body="Home")),
        (ruled, accepted(title="Boats", body="About us")),
    ]
    assert extract(parse("a.html", html=STORY), settings=ruled).body == "About us"
    seen = []
    for settings, others in runs:
        shutil.rmtree(tmp_path / "study", ignore_errors=True)
        settings.save(blind_workspace(tmp_path / "study") / "settings.toml")
        label(tmp_path / "study", "Somebody else", others, "a" if settings is ruled else "b")
        window = make_window(None)
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            window.loader.open(str(tmp_path / "study"))
        qtbot.waitUntil(window.isActiveWindow)
        seen.append(moments := [all_that_is_shown(window, qtbot)])
        key(qtbot, window, "\n")
        moments.append(all_that_is_shown(window, qtbot))
        for words, keys in (("Home", "   "), ("Each passage", "w")):
            click_text(qtbot, window, words)
            key(qtbot, window, keys)
            moments.append(all_that_is_shown(window, qtbot))
        choose(window, "Label blocks")
        click_text(qtbot, window, "Water")
        key(qtbot, window, "wm")
        moments.append(all_that_is_shown(window, qtbot))
        window.close()
    for (texts, pictures), (other_texts, other_pictures) in zip(*seen, strict=True):
        assert texts == other_texts
        assert pictures == other_pictures


def test_nothing_that_would_fetch_an_answer_can_be_reached(window):
    assert [panel for panel in Panel if not window.docks[panel].isHidden()] == [Panel.PAGES, Panel.LABELS]
    window.docks.bring_up(Panel.TUNE)
    assert window.docks[Panel.TUNE].isHidden()
    for name in ("Copy body", "Compare methods", "Export scores", "As HTML", "regions"):
        assert not menu_action(window, name).isEnabled(), name


def test_a_page_from_outside_the_workspace_shows_no_answer_either(window, qtbot):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(str(ARTICLE))
    window.inspection.hover(window.inspection.scene.tree.root)
    assert visible_layers(window.inspection.scene, LAYERS) == []
    assert not window.page_view.overlay.card.isVisible()


def test_an_offer_waits_until_the_user_is_no_longer_blind(window, qtbot, monkeypatch):
    offered = []
    monkeypatch.setattr("blocklens.gui.workspace.tuner.learn_rules", lambda *_: "the rules")
    window.tuner.learnt.disconnect()
    window.tuner.learnt.connect(offered.append)
    window.tuner.learn_rules()
    qtbot.waitUntil(lambda: not window.session.jobs.busy)
    assert offered == []
    window.session.set_blind(False)
    assert offered == ["the rules"]


@pytest.mark.parametrize("way_out", ["Review", "Label content", "Follow links", "Label blind", "Close workspace"])
def test_leaving_with_pages_still_to_label_is_asked_about(window, qtbot, monkeypatch, way_out):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    choose(window, way_out)
    assert window.docks.arrangement == Arrangement.LABEL
    assert window.inspection.scene.result.body == ""
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    choose(window, way_out)
    assert "first barge" in window.inspection.scene.result.body
    assert not window.docks[Panel.WHY].isHidden()
    assert menu_action(window, "Copy body").isEnabled()
