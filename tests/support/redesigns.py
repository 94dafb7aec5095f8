"""Ways in which the invented shop changes between two harvests: redesigns, and honest changes that are none."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from gleanery.api.changes import changes
from tests.support.server import Reply, redirect
from tests.support.shop import SCHEMA, Shop, harvested, lamp, lamp_page, layout, records_in

SIZE = 30
LATER = range(1, SIZE, 4)  # these lamps appear with the change


def framed(v, facts, heading="<h1>{}</h1>", frame="article class=product"):
    story = f"<p>The {v['title']} gives a warm and even light, and comes with a bulb and a cable of two metres.</p>"
    body = f"{heading.format(v['title'])}{facts}{story}<button>Add to cart</button>"
    return layout(v["title"], f"<{frame}>{body}</{frame.split()[0]}>")


def facts_of(v):
    return {"Price": f"${v['price']}.00", "Colour": v["colour"], "Weight": v["weight"]}


def in_rows(v, labels=None, order=("Price", "Colour", "Weight"), extra=""):
    rows = "".join(f"<tr><th>{(labels or {}).get(name, name)}<td>{facts_of(v)[name]}" for name in order)
    return framed(v, f"{extra}<table>{rows}</table>")


def in_columns(v, order=("Price", "Colour", "Weight")):
    heads, cells = "".join(f"<th>{name}" for name in order), "".join(f"<td>{facts_of(v)[name]}" for name in order)
    return framed(v, f"<table><tr>{heads}<tr>{cells}</table>")


def unlabelled(v, order=("Price", "Colour", "Weight"), first=""):
    return framed(v, f"<ul class=facts>{first}{''.join(f'<li>{facts_of(v)[name]}' for name in order)}</ul>")


def rebuilt(v):
    facts = "".join(f"<div class=pair><em>{name}</em> <b>{value}</b></div>" for name, value in facts_of(v).items())
    return framed(v, f"<section class=specs>{facts}</section>", "<div class=headline>{}</div>", "div class=item")


def in_script(v):
    state = {"item": {"cost": f"${v['price']}.00", "shade": v["colour"], "grams": v["weight"]}}
    return framed(v, f"<div id=facts></div><script>window.state = {json.dumps(state)};</script>")


def dearer(v):
    return v | {"price": round(v["price"] * 1.1)}


def on_sale(v):
    former = f"<tr><th>Was<td>${v['price'] + 5}.00<tr><th>Colour"
    return lamp_page(v).replace("<tr><th>Colour", former)


def is_odd(v):
    return v["title"][-1] in "13579"


@dataclass(frozen=True)
class Change:
    after: Callable
    before: Callable = lamp_page
    values: Callable = dict
    """From a lamp's values to those that it has after the change."""
    old_addresses: Callable | None = None
    """The lamps move to new addresses, and this gives the answer at an old one."""


REDESIGNS = {
    "new tags and classes": Change(rebuilt),
    "swapped columns": Change(lambda v: in_columns(v, ("Price", "Weight", "Colour")), in_columns),
    "swapped without labels": Change(lambda v: unlabelled(v, ("Price", "Weight", "Colour")), unlabelled),
    "an item pushed in": Change(lambda v: unlabelled(v, first=f"<li>Ships in {v['weight'] % 9} days"), unlabelled),
    "reworded labels": Change(lambda v: in_rows(v, {"Price": "Yours for", "Colour": "Finish", "Weight": "Grams"})),
    "labels taken away": Change(unlabelled),
    "values moved into a script": Change(in_script),
    "gradual rollout": Change(lambda v: rebuilt(v) if is_odd(v) else lamp_page(v)),
    "new markup and new prices": Change(rebuilt, values=dearer),
    "new URLs": Change(lamp_page, old_addresses=lambda new: Reply(status=404)),
    "new URLs and markup, redirected": Change(rebuilt, old_addresses=lambda new: redirect(new, 301)),
    "new URLs and markup": Change(rebuilt, old_addresses=lambda new: Reply(status=404)),
}
HONEST = {
    "nothing": Change(lamp_page),
    "a token in each page": Change(lambda v: lamp_page(v) + f"<!-- {v['weight']} -->"),
    "prices up a tenth": Change(lamp_page, values=dearer),
    "prices up, without labels": Change(unlabelled, unlabelled, dearer),
    "a sale that shows the former price": Change(on_sale, values=lambda v: v | {"price": v["price"] - 5}),
    "a banner": Change(lambda v: in_rows(v, extra="<aside class=promo><h3>Free delivery</h3><p>This week</aside>")),
    "labelled rows reordered": Change(lambda v: in_rows(v, order=("Weight", "Price", "Colour"))),
    "some lamps recoloured": Change(lamp_page, values=lambda v: v | {"colour": "Amber"} if is_odd(v) else v),
}


@dataclass(frozen=True)
class Outcome:
    right_before: bool
    wrong: int
    """Stored values that the site neither shows nor showed."""
    missed: int
    """Values that the site shows, and that are absent or out of date."""
    false_changes: int
    was_repaired: bool
    has_warned: bool


def outcome_of(change, folder):
    (schema := folder / "lamp.yaml").write_text(SCHEMA + "  weight: integer\n")
    project, old = folder / "project", {lamp(n)["title"]: lamp(n) for n in range(SIZE) if n not in LATER}
    new = {lamp(n)["title"]: change.values(lamp(n)) for n in range(SIZE)}
    # What is measured is the upkeep of a right recipe, also where the first pages have no labels to learn it by.
    shown = ({"url": f"/lamp/{n}", "fields": lamp(n) | {"price": f"${lamp(n)['price']}.00"}} for n in (0, 2))
    (examples := folder / "examples.jsonl").write_text("\n".join(map(json.dumps, shown)))
    with Shop(SIZE) as shop:
        shop.pages |= {f"/lamp/{n}": change.before(lamp(n)) for n in range(SIZE)}
        shop.routes |= {f"/lamp/{n}": Reply(status=404) for n in LATER}
        harvested(project, shop.url(), schema, settings={"examples": examples})
        right_before, known = _stored(project) == list(old.values()), len(list(changes(project)))
        _apply(change, shop)
        site = harvested(project)
    stored, history = _stored(project), list(changes(project))[known:]
    wrong = sum(
        value is not None and all(value != truth.get(v["title"], {}).get(name) for truth in (old, new))
        for v in stored
        for name, value in v.items()
    )
    by_title = {v["title"]: v for v in stored}
    missed = sum(by_title.get(title, {}).get(name) != value for title, v in new.items() for name, value in v.items())
    false_changes = sum(not _is_true(each, old, new, bool(change.old_addresses)) for each in history)
    was_repaired = any(notice.startswith("Repaired") for notice in site.notices)
    return Outcome(right_before, wrong, missed, false_changes, was_repaired, bool(site.attention or site.error))


def _apply(change, shop):
    for n in LATER:
        del shop.routes[f"/lamp/{n}"]
    for n in range(SIZE):
        path = f"/products/{n}" if change.old_addresses else f"/lamp/{n}"
        shop.pages[path] = change.after(change.values(lamp(n)))
        if change.old_addresses:
            shop.routes[f"/lamp/{n}"] = change.old_addresses(path)
    if change.old_addresses:
        shop.pages = {path: page.replace("href=/lamp/", "href=/products/") for path, page in shop.pages.items()}


def _stored(project):
    values = [record.data | {"price": (record.data["price"] or {}).get("amount")} for record in records_in(project)]
    return sorted(values, key=lambda v: (v["title"] or "")[-3:])


def _is_true(change, old, new, has_moved):
    title = change.data["title"]
    if change.kind == "changed":
        return title in old and all(old[title][field.field] != new[title][field.field] for field in change.fields)
    return {"new": title in new and title not in old, "moved": has_moved, "gone": False}[change.kind]
