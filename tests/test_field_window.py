"""Making a field of one's own by pointing, and what the window then does with it."""

import pytest
from conftest import PATIENCE
from driving import choose, click_text, menu_action, press
from shop import shop_page, values_of, write_crawl

from blocklens.core import Settings
from blocklens.core.fields import users
from blocklens.core.workspace.folder import Workspace, create_workspace

Qt = pytest.importorskip("PySide6.QtCore").Qt
HEAD = '<link rel="canonical" href="https://shop.example/goods/0">'
OWN = Settings(fields={"price": {"type": "number"}, "sizes": {"type": "list"}, "next_page": {}})


@pytest.fixture
def open_shop(make_window, tmp_path):
    def open_shop(declares=False):
        (tmp_path / "shop.html").write_text(shop_page(0, declares=declares, head=HEAD), "utf-8")
        return make_window(tmp_path / "shop.html")

    return open_shop


def new_field(qtbot, window, text, name):
    """The type that the dialog starts with is left as it is."""
    from blocklens.gui.shell.field_dialog import FieldDialog

    click_text(qtbot, window, text)
    choose(window, "New field")
    (dialog,) = (one for one in window.findChildren(FieldDialog) if one.isVisible())
    qtbot.keyClicks(dialog.name, name)
    qtbot.keyClick(dialog.name, Qt.Key.Key_Return)
    return dialog


def fields_shown(window):
    return window.inspection.scene.result.record()["fields"]


def test_a_price_a_list_and_a_link_are_taken_by_pointing_alone(open_shop, qtbot):
    window = open_shop()
    for text, name in ("1.299,00", "Price"), ("mm", "sizes"), ("Onward", "next page"):
        new_field(qtbot, window, text, name)
        press(qtbot, window.picker_bar.add)
    assert fields_shown(window) == values_of(0)
    assert window.result.fields["next_page"].text() == "/goods/1"
    assert menu_action(window, "This is the next page").isVisible()


def test_a_declared_value_comes_first_and_is_drawn_and_explained(open_shop, qtbot, monkeypatch):
    from blocklens.gui.layers.canvas import Canvas

    window, frames = open_shop(declares=True), []
    new_field(qtbot, window, "1.299,00", "price")
    assert window.picker_bar.field.text() == "ld:Product.offers.price"
    assert "it gives “1299”" in window.picker_bar.outcome.text()
    qtbot.keyClick(window.picker_bar.scope, Qt.Key.Key_End)
    press(qtbot, window.picker_bar.add)
    click_text(qtbot, window, "1.299,00")
    qtbot.waitUntil(lambda: "for every site gives “1299”" in window.why.toPlainText(), timeout=PATIENCE)
    monkeypatch.setattr(Canvas, "frame", lambda _, _box, colour, label="", **__: frames.append((colour.name(), label)))
    window.page_view.overlay.grab()
    assert (users.COLOUR, "price") in frames


def test_a_declared_link_comes_first_and_is_marked_on_the_page(make_window, qtbot, tmp_path):
    (tmp_path / "shop.html").write_text(shop_page(0, head=f'{HEAD}<link rel="next" href="/goods/1">'), "utf-8")
    window = make_window(tmp_path / "shop.html")
    new_field(qtbot, window, "Onward", "next")
    press(qtbot, window.picker_bar.add)
    result = window.inspection.scene.result
    assert result.origins["next"] == ['rule link[rel="next"]::attr(href)']
    assert result.page.flow.line(result.findings["next"].nodes) == "Onward"


def test_the_rule_is_previewed_on_the_sites_other_pages(make_window, qtbot, tmp_path):
    window = make_window(write_crawl(tmp_path / "crawl.jsonl", map(shop_page, range(3))))
    qtbot.waitUntil(lambda: len(window.picker.find_others()()) == 2, timeout=PATIENCE)
    new_field(qtbot, window, "1.299,00", "price")
    assert {one.outcome for one in window.picker.trial.preview.others} == {"it gives “24.9”", "it gives “7.5”"}


def test_a_link_can_give_its_words_instead(open_shop, qtbot):
    window = open_shop()
    new_field(qtbot, window, "Onward", "next")
    press(qtbot, window.picker_bar.address)
    press(qtbot, window.picker_bar.add)
    assert fields_shown(window) == {"next": "Onward"}


def test_pointing_again_replaces_the_value(open_shop, qtbot):
    window = open_shop()
    new_field(qtbot, window, "9.999,00", "price")
    press(qtbot, window.picker_bar.add)
    click_text(qtbot, window, "1.299,00")
    choose(window, "This is the price")
    press(qtbot, window.picker_bar.add)
    assert fields_shown(window) == {"price": 1299}


def test_cancel_and_undo_leave_no_field(open_shop, qtbot):
    window = open_shop()
    new_field(qtbot, window, "1.299,00", "price")
    press(qtbot, window.picker_bar.cancel)
    assert not window.inspection.all_settings.field_types
    new_field(qtbot, window, "1.299,00", "price")
    press(qtbot, window.picker_bar.add)
    choose(window, "Undo")
    assert fields_shown(window) == {}
    assert window.result.fields["price"].isHidden()
    assert not menu_action(window, "This is the price").isVisible()


def test_on_a_page_with_no_site_the_rule_is_for_every_site(make_window, qtbot, tmp_path):
    (tmp_path / "shop.html").write_text(shop_page(0), "utf-8")
    window = make_window(tmp_path / "shop.html")
    new_field(qtbot, window, "1.299,00", "price")
    press(qtbot, window.picker_bar.add)
    assert [rule.scope for rule in window.inspection.all_settings.rules] == ["every site"]


def test_a_name_that_is_taken_is_refused_in_the_dialog(open_shop, qtbot):
    dialog = new_field(qtbot, open_shop(), "1.299,00", "Title")
    assert "a built-in field" in dialog.problem.text()
    dialog.reject()


def test_each_field_is_labelled_with_its_key(open_folder, qtbot, tmp_path):
    create_workspace(folder := tmp_path / "workspace")
    (folder / "pages" / "a.html").write_text(shop_page(0, head=HEAD), "utf-8")
    window = open_folder(folder)
    window.inspection.replace(OWN)
    body = window.annotator.labels.text("body")
    # A click picks the whole line, and N narrows that to the clicked text.
    for text, keys in ("1.299,00", "n1"), (", thin", "2"), ("12 ", "2"), ("Onward", "n3"):
        click_text(qtbot, window, text)
        qtbot.keyClicks(window.page_view.overlay, keys)
    labels = Workspace(folder).entries["a"].labels
    assert labels.text("price") == "1.299,00 €"
    assert labels.text("sizes") == "8 mm, thin\n12 mm"
    assert labels.text("next_page") == "/goods/1"
    assert labels.text("body") == body
