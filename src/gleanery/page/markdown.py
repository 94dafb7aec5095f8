"""HTML as Markdown."""

from gleanery.page.tree import parse_html


def markdown_of(html: str) -> str:
    """Convert to GitHub's flavour of Markdown, which has tables. It ends with a line break, unless it is empty."""
    markdown = parse_html(html).to_markdown().strip("\n")
    return f"{markdown}\n" if markdown.strip() else ""
