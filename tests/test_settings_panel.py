"""Finding a setting, the sliders' scales, and the line that says what each method is."""

import pytest

from blocklens.core.methods import METHODS
from blocklens.core.pipeline.declared import DECLARED


def shown(window):
    window.docks.bring_up("Settings")
    return {name for name, row in window.settings.rows.items() if row.isVisible()}


@pytest.mark.parametrize(
    ("typed", "name"),
    [("CAPTIONS", "trim.captions"), ("pdoc", "vips.pdoc"), ("list  fewest ", "keywords.min_items")],
)
def test_a_search_shows_a_folded_setting_alone(window, qtbot, typed, name):
    qtbot.keyClicks(window.settings.search, typed)
    assert shown(window) == {name}


def test_clearing_a_search_folds_the_settings_again(window, qtbot):
    before = shown(window)
    qtbot.keyClicks(window.settings.search, "zebra")
    assert window.settings.remark.text() == "No setting of regions matches “zebra”."
    window.settings.search.clear()
    assert shown(window) == before
    assert window.settings.remark.isHidden()


def test_a_link_to_a_setting_ends_the_search(window, qtbot):
    qtbot.keyClicks(window.settings.search, "captions")
    window.inspection.setting_wanted.emit("title.max_distance")
    assert "title.max_distance" in shown(window)


def test_a_small_useful_range_has_much_of_its_slider():
    stops = DECLARED["sampling.min_probability"].stops
    assert sum(value <= 0.05 for value in stops) > 0.4 * len(stops)


def test_every_slider_reaches_its_ends_and_its_defaults():
    for setting in DECLARED.values():
        if not setting.is_switch:
            assert {setting.low, setting.default, setting.described, setting.high} <= set(setting.stops), setting.name


def test_a_logarithmic_slider_and_its_number_follow_each_other(make_window):
    window = make_window(method="sampling")
    row = window.settings.rows["sampling.min_probability"]
    start = row.slider.value()
    row.slider.setValue(row.slider.maximum() // 2)
    assert 2 < row.number.value() < 10
    row.number.setValue(1)
    assert row.slider.value() == start


def test_the_method_box_says_what_each_method_is(window):
    from PySide6.QtCore import Qt

    box = window.tool_bar.method
    lines = [box.itemData(number, Qt.ItemDataRole.AccessibleDescriptionRole) for number in range(box.count())]
    assert lines == [method.summary for method in METHODS.values()]
    box.showPopup()
    assert box.view().width() > max(map(box.fontMetrics().horizontalAdvance, lines))
    box.hidePopup()
