"""Time the parser on pages whose sections each have a hiding rule of their own, as a Markdown table.

    python benchmarks/hiding.py

The time for a section should not grow with the page.
"""

import time

from blocklens.core import parse

SECTIONS = (1_200, 12_000, 24_000)
SELECTORS = (".note{}", "#part{} > .note", "[data-part='{}'] p + p")


def page(sections: int, selector: str) -> str:
    sheet = "".join(f"{selector.format(number)}{{display:none}}" for number in range(sections))
    section = "<section id=part{0} data-part={0}><p>Shown text.<p class='note note{0}'>Hidden text.</section>"
    return f"<style>{sheet}</style>{''.join(map(section.format, range(sections)))}"


def main() -> None:
    print("| rule | sections | seconds | ms a section |\n|---|---|---|---|")
    for selector in SELECTORS:
        for sections in SECTIONS:
            html = page(sections, selector)
            start = time.process_time()
            snapshot = parse("page.html", html=html)
            seconds = time.process_time() - start
            assert "Hidden text." not in snapshot.texts
            print(f"| `{selector.format('N')}` | {sections:,} | {seconds:.2f} | {1000 * seconds / sections:.3f} |")


if __name__ == "__main__":
    main()
