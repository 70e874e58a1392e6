"""A small shop's pages, for the tests of a user's fields."""

import json

PROSE = "<p>This rope is laid by hand from hemp, and tarred so that it lasts a whole season on the water.</p>" * 4
GOODS = [
    ("Tarred rope", "1.299,00", 1299, ["8 mm, thin", "10 mm", "12 mm"]),
    ("Brass cleat", "24,90", 24.9, ["Small", "Large"]),
    ("Boat hook", "7,50", 7.5, ["Short", "Long", "Telescopic"]),
]


def shop_page(number, *, declares=False, head=""):
    name, shown, price, sizes = GOODS[number]
    product = {"@type": "Product", "name": name, "offers": {"@type": "Offer", "price": price}}
    head += f'<script type="application/ld+json">{json.dumps(product)}</script>' if declares else ""
    items = "".join(f"<li><b>{size[:3]}</b>{size[3:]}</li>" for size in sizes)
    onward = f'<a class="next" href="/goods/{number + 1}">Onward</a>' if number + 1 < len(GOODS) else ""
    return (
        f'<!DOCTYPE html><html lang="de"><head><meta charset="utf-8"><title>{name}</title>{head}</head><body>'
        '<ul class="menu"><li><a href="/">Home</a></li><li><a href="/cart">Cart</a></li></ul>'
        f'<main><h1>{name}</h1><p class="price"><del>9.999,00 €</del> <ins>{shown} €</ins></p>'
        f'<ul id="sizes">{items}</ul>{PROSE}</main>'
        f'<div class="pages"><a href="/goods/0">First</a> {onward}</div></body></html>'
    )


def values_of(number):
    onward = f"/goods/{number + 1}" if number + 1 < len(GOODS) else None
    return {"price": GOODS[number][2], "sizes": GOODS[number][3], "next_page": onward}


def write_crawl(path, pages, **more):
    lines = ({"url": f"https://shop.example/goods/{number}", "html": html, **more} for number, html in enumerate(pages))
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
