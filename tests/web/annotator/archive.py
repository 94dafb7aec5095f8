"""An invented archive of films, with a stylesheet and posters. Its actors are the animals of fables."""

from random import Random

from tests.support.server import Reply, Server

ACTORS = ["Reynard Fox", "Bruin Bear", "Tibert Cat", "Grimbard Badger", "Hersent Wolf", "Cuwart Hare", "Pinte Hen"]
_ROLES = ["The Miller", "The Queen", "The Night Watch", "The Captain", "The Thief", "The Clockmaker", "The Stranger"]
_DIRECTORS = ["Noble Lion", "Tiecelin Raven", "Bellin Ram"]
_GENRES = ["Drama", "Comedy", "Mystery", "Adventure", "Fable"]
_TITLES = [
    f"{subject} {place}"
    for subject in ("The Last Summer", "A Lantern", "The Long Night", "Letters")
    for place in ("at Mist Lake", "in Mill Valley", "on Moon Island", "by the Moor")
]
_STYLE = """@import "type.css";
body { margin: 0; background: #fbf8f3; color: #2a2622 }
header { display: flex; gap: 24px; align-items: baseline; padding: 9px 32px;
  background: #2d2540 url(../img/stars.svg) }
header a { color: #e9e2f7; text-decoration: none }
header b { margin-right: auto; color: #fff; font: 700 19px Georgia, serif }
main { display: grid; grid-template-columns: 150px 1fr 1fr; gap: 0 32px; padding: 26px 32px }
main.list { display: block } main > img { width: 150px; border-radius: 6px } a { color: #5b3fa0 }
dl { display: grid; grid-template-columns: 84px 1fr; gap: 16px 0; margin: 22px 0 }
dt { color: #7a7167 } dd { margin: 0 }
table { width: 100%; border-spacing: 0 5px } td { padding: 9px 8px 3px }
.advert td { color: #998f83; font-size: 13px }
.unused { background: url(../img/never.svg) }"""
_TYPE = """body { font: 15px/1.4 sans-serif }
h1 { margin: 0; font: 700 21px Georgia, serif } h2 { margin: 0 0 10px; font-size: 17px }"""
_POSTER = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 150 220">
<rect width="150" height="220" fill="hsl({0} 35% 28%)"/>
<circle cx="100" cy="64" r="26" fill="#f6e3a8"/>
<path d="M0 170 45 105l35 48 22-24 48 52v39H0z" fill="hsl({0} 35% 16%)"/></svg>"""


def slug(name):
    return name.lower().replace(" ", "-")


def born(name):
    return f"19{50 + 3 * ACTORS.index(name)}-0{1 + ACTORS.index(name)}-14"


def _film(number):
    random = Random(number)
    size = random.randint(3, 5)
    roles = [role if at == 0 or random.random() < 0.8 else None for at, role in enumerate(random.sample(_ROLES, size))]
    return {
        "title": _TITLES[number],
        "year": 1961 + 3 * number,
        "director": _DIRECTORS[number % 3] if number % 5 != 4 else None,
        "genre": random.sample(_GENRES, 1 + (number + 1) % 3),
        "cast": list(zip(random.sample(ACTORS, size), roles, strict=True)),
    }


FILMS = {f"/film/{100 + number}": _film(number) for number in range(len(_TITLES))}


def _page(title, main):
    return f"""<!doctype html><html lang=en><title>{title} | Fablewood</title><link rel=stylesheet href=/css/site.css>
<header><b>Fablewood Film Archive</b><a href=/>Films</a><a href=/about>About</a></header>{main}"""


def film_page(path, film):
    facts = {"Director": film["director"], "Released": film["year"], "Genre": ", ".join(film["genre"])}
    rows = [
        f"<tr><td><a href=/people/{slug(name)} rel=nofollow>{name}</a><td>{f'<i>{role}</i>' if role else ''}"
        for name, role in film["cast"]
    ]
    rows.insert(2, "<tr class=advert><td colspan=2>Season tickets are on sale now")
    return _page(
        film["title"],
        f"""<main><img src=/img{path}.svg alt=""><article><h1>{film["title"]}</h1>
<dl>{"".join(f"<dt>{label}<dd><span>{value}</span>" for label, value in facts.items() if value)}</dl>
<p>An old letter sets the whole village astir, and nobody guesses who rings the bell at night.</p></article>
<section><h2>Cast</h2><table>{"".join(rows)}</table></section></main>""",
    )


def stylesheets():
    return {
        "/css/site.css": Reply(_STYLE, content_type="text/css"),
        "/css/type.css": Reply(_TYPE, content_type="text/css"),
    }


def film_archive():
    """Crawlers are asked to leave the links to actors alone, so only a followed field fetches those pages."""
    links = "".join(f"<li><a href={path}>{film['title']}</a>" for path, film in FILMS.items())
    routes = {
        "/": _page("Films", f"<main class=list><h1>All films</h1><ul>{links}</ul></main>"),
        "/about": _page("About", "<main class=list><h1>About us</h1><p>We collect films that were never made.</main>"),
        **stylesheets(),
    }
    for number, (path, film) in enumerate(FILMS.items()):
        routes[path] = film_page(path, film)
        routes[f"/img{path}.svg"] = Reply(_POSTER.format(250 + 40 * number), content_type="image/svg+xml")
    for name in ACTORS:
        facts = f"<dl><dt>Born<dd><time>{born(name)}</time><dt>Home<dd>Fablewood</dl>"
        routes[f"/people/{slug(name)}"] = _page(
            name, f"<main class=list><h1>{name}</h1>{facts}<p>A player of ours.</main>"
        )
    return Server(routes)
