"""Two shops that sell some of the same lamps, harvested while they change."""

from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.redesigns import in_rows
from tests.support.shop import SCHEMA, Shop, harvested, lamp, lamp_page

SIZE = 12
REDUCED, SOLD, RELISTED, SHARED = 7, 3, 5, 1


def _others_lamp(number):
    return lamp(SHARED) | {"price": 19} if number == SHARED else lamp(number + 50)


@contextmanager
def portals(project, db=None):
    """In `first`, one lamp gets cheaper twice, one is sold, and one comes back cheaper at another address.

    `second` has one of its lamps too, and then drops the colours, which are held back. No page has a photo.
    """
    project.mkdir(exist_ok=True)
    (schema := project / "lamp.yaml").write_text(f"{SCHEMA}  photo: image\nduplicates: {{match: {{title: same}}}}\n")
    with Shop(SIZE) as first, Shop(SIZE) as second:
        second.pages |= {f"/lamp/{number}": lamp_page(_others_lamp(number)) for number in range(SIZE)}
        names = [harvested(project, shop.url(), schema, db=db).name for shop in (first, second)]
        first.pages[f"/lamp/{REDUCED}"] = lamp_page(lamp(REDUCED) | {"price": 38})
        del first.pages[f"/lamp/{SOLD}"], first.pages[f"/lamp/{RELISTED}"]
        second.pages |= {f"/lamp/{n}": in_rows(_others_lamp(n), order=("Price", "Weight")) for n in range(SIZE)}
        harvested(project, [first.url(), second.url()])
        first.pages[f"/lamp/{REDUCED}"] = lamp_page(lamp(REDUCED) | {"price": 30})
        first.pages["/lamp/99"] = lamp_page(lamp(RELISTED) | {"price": 28, "colour": "Ruby"})
        first.link("/lamp/99")
        harvested(project, first.url())
        yield SimpleNamespace(project=project, shop=first, first=names[0], second=names[1])
