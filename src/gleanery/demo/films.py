"""A German archive of invented films, whose directors and actors are invented too: they are the animals of fables."""

from itertools import product
from random import Random
from typing import Any

from gleanery.demo.markup import document, items, menu, paged, rows, sitemap
from gleanery.demo.site import DemoSite

_NAME = "Fabelwald Filmarchiv"
_SUBJECTS = ("Das Geheimnis", "Der letzte Sommer", "Die Rückkehr", "Ein Fest", "Schatten", "Die Nacht")
_PLACES = ("am Nebelsee", "im Mühlental", "von Krähenfels", "auf der Mondinsel", "im Fabelwald", "an der Moorbrücke")
_ACTORS = (
    "Reineke Fuchs", "Grimbart Dachs", "Isegrim Wolf", "Adebar Storch", "Hinze Kater", "Henning Hahn", "Petz Bär",
    "Merkenau Krähe", "Lampe Hase", "Adelheid Gans", "Bokert Biber", "Tybbke Ente", "Metke Ziege", "Lütke Kranich",
    "Markart Häher", "Lynx Luchs",
)  # fmt: skip
_DIRECTORS = ("Nobel Löwe", "Pflückebeutel Rabe", "Boldewyn Esel", "Bellyn Widder", "Ermelyn Füchsin")
_ROLES = (
    "Der Müller", "Die Königin", "Der Nachtwächter", "Die Kapitänin", "Der Erzähler", "Die Ärztin", "Der Dieb",
    "Die Wirtin", "Der Fährmann", "Die Kommissarin", "Der Uhrmacher", "Die Fremde",
)  # fmt: skip
_GENRES = ("Drama", "Komödie", "Krimi", "Abenteuer", "Märchen", "Thriller")
_PLOTS = (
    "Ein alter Brief bringt das ganze Dorf in Aufruhr.",
    "Zwei ungleiche Freunde machen sich auf eine weite Reise.",
    "Als der Winter kommt, wird ein Versprechen auf die Probe gestellt.",
    "Niemand ahnt, wer nachts die Glocke läutet.",
    "Am Ende ist nichts mehr so, wie es war.",
)


def films(origin: str) -> DemoSite:
    site = DemoSite("German films", f"{origin}/", "movie", ("title", "year", "director", "genre", "cast.name"))
    random = Random(3)
    titles = random.sample([" ".join(words) for words in product(_SUBJECTS, _PLACES)], 32)
    by_path = {f"/film/{310 + 7 * n}-{_slug(title)}": _film(random, title, origin) for n, title in enumerate(titles)}
    cards = {path: _card(path, film) for path, film in by_path.items()}
    for path, film in by_path.items():
        similar = random.sample([card for other, card in cards.items() if other != path], 3)
        site.pages[path] = _film_page(random, film, similar)
        site.records[origin + path] = film
    for name in _ACTORS:
        played = [cards[path] for path, film in by_path.items() if any(part["name"] == name for part in film["cast"])]
        site.pages[_actor_path(name)] = _actor_page(random, name, played)
    for path, content in paged(list(cards.values()), "/filme", "?seite={}", "Weiter"):
        site.pages[path] = _page("Alle Filme", content)
    site.pages["/ensemble"] = _page("Das Ensemble", f"<ul>{menu({_actor_path(name): name for name in _ACTORS})}</ul>")
    site.pages["/ueber-uns"] = _page("Über uns", "<p>Wir sammeln Filme, die nie gedreht worden sind.</p>")
    site.pages["/"] = _page("Willkommen", f"<h2>Neu im Archiv</h2>{''.join(list(cards.values())[:4])}")
    site.pages["/sitemap.xml"] = sitemap([origin + path for path in site.pages])
    site.pages["/robots.txt"] = f"User-agent: *\nDisallow:\nSitemap: {origin}/sitemap.xml\n"
    return site


def _slug(name: str) -> str:
    return name.lower().translate(str.maketrans({" ": "-", "ä": "ae", "ö": "oe", "ü": "ue"}))


def _actor_path(name: str) -> str:
    return f"/darsteller/{_slug(name)}"


def _film(random: Random, title: str, origin: str) -> dict[str, Any]:
    size = random.randint(3, 7)
    cast = [
        {"name": name, "url": origin + _actor_path(name), "role": role if random.random() < 0.85 else None}
        for name, role in zip(random.sample(_ACTORS, size), random.sample(_ROLES, size), strict=True)
    ]
    return {
        "title": title,
        "year": random.randint(1958, 2023),
        "director": random.choice(_DIRECTORS) if random.random() < 0.9 else None,
        "genre": random.sample(_GENRES, random.randint(1, 3)),
        "cast": cast,
    }


def _card(path: str, film: dict[str, Any]) -> str:
    return f'<div class="teaser"><a href="{path}">{film["title"]}</a> <span>({film["year"]})</span></div>'


def _film_page(random: Random, film: dict[str, Any], similar: list[str]) -> str:
    facts = {
        "Regie": film["director"],
        "Produktionsjahr": film["year"],
        "Genre": ", ".join(film["genre"]),
        "Länge": f"{random.randint(78, 135)} Minuten",
    }
    cast = items(
        f'<a href="{_actor_path(part["name"])}">{part["name"]}</a>'
        + (f' als <span class="rolle">{part["role"]}</span>' if part["role"] else "")
        for part in film["cast"]
    )
    content = f"""<dl class="daten">{rows("<dt>{}</dt><dd>{}</dd>", facts)}</dl>
<h2>Handlung</h2><p>{" ".join(random.sample(_PLOTS, 3))}</p>
<h2>Besetzung</h2><ul class="besetzung">{cast}</ul>
<aside><h2>Ähnliche Filme</h2>{"".join(similar)}</aside>"""
    return _page(film["title"], content, f"{film['title']}, Film von {film['year']}: Handlung und Besetzung.")


def _actor_page(random: Random, name: str, played: list[str]) -> str:
    born = f"{random.randint(1, 28):02}.{random.randint(1, 12):02}.{random.randint(1920, 1940)}"
    facts = rows("<dt>{}</dt><dd>{}</dd>", {"Geboren": born, "Auftritte": len(played)})
    content = f"""<dl class="steckbrief">{facts}</dl><p>{name} ist eine Fabelfigur und gehört zum Ensemble.</p>
<h2>Filmografie</h2>{"".join(played)}"""
    return _page(name, content, f"{name}: Steckbrief und Filmografie.")


def _page(title: str, content: str, description: str = "") -> str:
    sections = menu({"/filme": "Filme", "/ensemble": "Ensemble", "/ueber-uns": "Über uns"})
    body = f"""<header><a href="/">{_NAME}</a><nav><ul>{sections}</ul></nav></header>
<main><h1>{title}</h1>
{content}</main>
<footer><p>Alle Filme, Orte und Figuren in diesem Archiv sind erfunden.</p></footer>"""
    return document("de", "utf-8", f"{title} | {_NAME}", description or title, body)
