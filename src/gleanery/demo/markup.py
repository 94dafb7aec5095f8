"""What the invented sites' pages have in common. All their text is written here, so none needs escaping."""

from collections.abc import Iterable, Iterator, Mapping

_PER_PAGE = 10


def document(language: str, encoding: str, title: str, description: str, body: str) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="{language}"><head><meta charset="{encoding}"><title>{title}</title>\n'
        f'<meta name="description" content="{description}"></head>\n<body>{body}</body></html>\n'
    )


def items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{text}</li>" for text in texts)


def menu(texts_by_path: Mapping[str, str]) -> str:
    return items(f'<a href="{path}">{text}</a>' for path, text in texts_by_path.items())


def rows(pattern: str, values_by_label: Mapping[str, object]) -> str:
    """A row for each value that there is."""
    return "\n".join(pattern.format(label, value) for label, value in values_by_label.items() if value is not None)


def paged(cards: list[str], first: str, later: str, next_word: str) -> Iterator[tuple[str, str]]:
    """The path and the content of each page of a list. `later` has a place for the page's number."""

    def path_of(number: int) -> str:
        return first + later.format(number) if number > 1 else first

    last = (len(cards) - 1) // _PER_PAGE + 1
    for number in range(1, last + 1):
        near = range(max(number - 1, 1), min(number + 1, last) + 1)
        links = [f"<b>{other}</b>" if other == number else f'<a href="{path_of(other)}">{other}</a>' for other in near]
        if number < last:
            links.append(f'<a href="{path_of(number + 1)}">{next_word}</a>')
        shown = "\n".join(cards[(number - 1) * _PER_PAGE : number * _PER_PAGE])
        yield path_of(number), f'<div class="results">{shown}</div>\n<div class="pager">{" ".join(links)}</div>'


def sitemap(urls: Iterable[str]) -> str:
    entries = "\n".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return (
        f'<?xml version="1.0"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}\n</urlset>\n'
    )
