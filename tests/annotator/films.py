"""Invented films with casts, and the pages of their actors."""

CASTS = [[("Ann", "Pilot"), ("Bo", None), ("Cy", "Cook")], [("Bo", "King"), ("Di", "Queen")]]
ACTORS = {f"/{name}": f"<h1>{name}</h1><p>Born: {1950 + n}</p>" for n, name in enumerate(["Ann", "Bo", "Cy", "Di"])}


def film_page(number, cast):
    items = [f"<li><a href=/{name}>{name}</a>{f' as <i>{role}</i>' if role else ''}</li>" for name, role in cast]
    items.insert(1, "<li class=ad>Tickets</li>")
    menu = "<nav><ul><li><a href=/>Home</a></li><li><a href=/all>All</a></li></ul></nav>"
    return f"{menu}<main><h1>Film {number}</h1><p>Genre: Drama, Noir</p><ul>{''.join(items)}</ul></main>"


FILMS = [film_page(*pair) for pair in enumerate(CASTS)]
