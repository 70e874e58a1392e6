"""The files that ship with Blocklens: page scripts, sample pages, the model and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
ICON = FOLDER / "icon.svg"
KINDS_MODEL = FOLDER / "kinds.model"
MODEL = FOLDER / "auto.model"
REPORT = FOLDER / "report.html"
SAMPLES = {
    "English article": FOLDER / "samples" / "article.html",
    "Chinese news": FOLDER / "samples" / "news-zh.html",
    "Forum thread": FOLDER / "samples" / "forum.html",
}
