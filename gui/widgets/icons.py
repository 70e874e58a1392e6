"""The icons. They are line drawings in resources/icons, in the colour of the theme's text."""

from functools import cache

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

from blocklens import resources

SIZE = 18
_PROPERTY = "iconName"


def icon(name: str) -> QIcon:
    colour = QGuiApplication.palette().color(QPalette.ColorRole.WindowText).name()
    ratios = {1.0, *(screen.devicePixelRatio() for screen in QGuiApplication.screens())}
    return _drawn(name, colour, frozenset(ratios))


def set_icon(target: QAction | QAbstractButton, name: str) -> None:
    target.setProperty(_PROPERTY, name)
    target.setIcon(icon(name))


def recolour_icons(owner: QObject) -> None:
    targets: list[QAction | QAbstractButton] = [*owner.findChildren(QAction), *owner.findChildren(QAbstractButton)]
    for target in targets:
        if name := target.property(_PROPERTY):
            target.setIcon(icon(name))


@cache
def _drawn(name: str, colour: str, ratios: frozenset[float]) -> QIcon:
    """There is a picture for each screen's density, so that none is ever scaled."""
    drawing = (resources.FOLDER / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer, made = QSvgRenderer(drawing), QIcon()
    for ratio in ratios:
        picture = QPixmap(round(SIZE * ratio), round(SIZE * ratio))
        picture.fill("transparent")
        with QPainter(picture) as painter:
            renderer.render(painter)
        picture.setDevicePixelRatio(ratio)
        made.addPixmap(picture)
    return made
