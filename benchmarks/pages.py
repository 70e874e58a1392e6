"""Pages of a chosen size, made from the sample article."""

from pathlib import Path

from blocklens import resources


def long_page(folder: Path, thousands: int) -> Path:
    """With about so many thousand nodes."""
    html = resources.SAMPLES["English article"].read_text("utf-8")
    story = html[html.index("<p>Twice") : html.index('<div class="correction">')]
    path = folder / f"{thousands}.html"
    path.write_text(html.replace(story, story * (17 * thousands - 3)), "utf-8")
    return path
