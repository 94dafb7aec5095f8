"""The closing summary of a harvest, on standard error, and the lines that `status` shares with it."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from gleanery.api.summary import FieldSummary, SiteSummary, Summary
from gleanery.cli.output.terminal import counted, printable, shown
from gleanery.project.status import SiteStatus

MAX_SITES_LISTED = 20

_LINE_WIDTH = 110
_DOUBTFUL = 0.7
_MAX_SITES_IN_FULL = 5


def print_summary(summary: Summary) -> None:
    option = "" if summary.project == Path() else f" --project {shlex.quote(str(summary.project))}"
    sites, in_full = summary.sites, len(summary.sites) <= _MAX_SITES_IN_FULL
    if len(sites) > MAX_SITES_LISTED:
        blocks = ["\n".join(_lines_for_many(summary, option))]
    else:
        blocks = ["\n".join(_site_lines(site, option, in_full=in_full)).rstrip() for site in sites]
    if summary.records:
        blocks.append(f"To get the records: gleanery export{option} --format csv")
    print("\n" + "\n\n".join(blocks), file=sys.stderr)


def totals(site: SiteStatus) -> str:
    pages = counted(site.pages, "page")
    return f"{counted(site.records, 'record')} from {site.targets:,} of {pages}" if site.schema else f"{pages} stored"


def outcome_lines(site: SiteStatus) -> Iterator[str]:
    for title, reasons in (("Skipped", site.skipped), ("Failed", site.failed)):
        if reasons:
            yield f"  {title}: {', '.join(f'{count:,} {reason}' for reason, count in reasons.items())}"
    yield from (f"  Missing: {printable(line)}" for line in site.missing)
    yield from (f"  Needs attention: {printable(line)}" for line in site.attention)
    if site.verdict != "unfinished":
        yield f"  Verdict: {site.verdict.replace('_', ' ')}"


def changes(site: SiteStatus) -> str:
    pages = ", ".join(f"{site.counts[change]:,} {change}" for change in ("new", "changed", "unchanged"))
    return f"{counted(site.counts['requests'], 'request')}; pages: {pages}"


def next_step(site: SiteStatus, option: str = "") -> str | None:
    """Return what a cluster will do about the site."""
    if site.state == "set_aside":
        again = f"gleanery harvest --cluster{option} {shlex.quote(site.url)}"
        return f"It was set aside after {site.failures} failures in a row. To take it up again: {again}"
    if site.due_at:
        doing = "tries again" if site.error else "goes on" if site.state == "queued" else "begins the next run"
        return f"The cluster {doing} at {site.due_at.astimezone():%Y-%m-%d %H:%M}."
    return None


def _lines_for_many(summary: Summary, option: str) -> Iterator[str]:
    """Yield the totals, and the first few sites with each kind of trouble."""
    sites = summary.sites
    pages = counted(sum(site.pages for site in sites), "page")
    yield f"{counted(len(sites), 'site')}: {counted(summary.records, 'record')} from {pages}."
    troubles = {
        "Failed": [site.error for site in sites if site.error],
        "Incomplete": [f"{site.name}: {site.missing[0]}" for site in sites if site.missing],
        "Need attention": [f"{site.name}: {site.attention[0]}" for site in sites if site.attention],
        "Have fields that were not found": [
            f"{site.name}: {', '.join(missing)}" for site in sites if not site.error and (missing := _missing(site))
        ],
        "Have failed URLs": [f"{site.name}: {sum(site.failed.values()):,}" for site in sites if site.failed],
        "Have notices": [f"{site.name}: {site.notices[0]}" for site in sites if site.notices],
        "Paused before their end": [site.name for site in sites if site.state == "unfinished"],
    }
    for title, lines in troubles.items():
        if lines:
            yield f"  {title}: {counted(len(lines), 'site')}"
            yield from (f"    {printable(line)}" for line in lines[:_MAX_SITES_IN_FULL])
    yield f"For each site: gleanery status{option}"


def _missing(site: SiteSummary) -> list[str]:
    return [field.name for field in site.fields if not field.has_rule]


def _site_lines(site: SiteSummary, option: str, *, in_full: bool) -> Iterator[str]:
    if site.records or not site.error:
        yield f"{site.name}: {totals(site)}" + (f", in the table {site.schema}." if site.schema else ".")
        if site.run > 1:
            yield f"  Revisit: {changes(site)}"
            if site.changes:
                kinds = ", ".join(f"{count:,} {kind}" for kind, count in site.changes.items())
                yield f"  Records: {kinds}. To list them: gleanery changes{option}"
        yield from outcome_lines(site)
        if any(line.startswith("Held back") for line in site.attention):
            yield f"  Mend the rule in {site.recipe}, or take the pages as they are: gleanery accept{option}"
        if site.failed:
            yield f"  To list the failed URLs: gleanery status{option} --failed"
        if site.run == 1 and in_full:
            yield from (f"  {printable(line)}" for line in site.sources)
        if site.list_only:
            yield "  Only the start page's list was harvested. For the whole site, add --whole-site."
        if site.page_groups:
            yield from ("", *(f"  {printable(line)}" for line in site.page_groups))
        if site.fields and in_full:
            yield from ("", *_field_table(site), "")
        yield from (f"  {line}" for line in _advice(site))
    yield from (f"  {printable(notice)}" for notice in site.notices)
    if site.error:
        yield from map(printable, site.error.split("\n"))
    elif site.state == "unfinished":
        yield f"  Paused before the end of the site. To go on: gleanery harvest{option}"
    if step := next_step(site, option):
        yield f"  {step}"


def _field_table(site: SiteSummary) -> Iterator[str]:
    """Yield a row for each field, so that sample records stand side by side however many fields they have."""
    width = max(cell_len(name) for name in ("field", *(field.name for field in site.fields)))
    room = max(12, (_LINE_WIDTH - width - 22) // max(1, len(site.samples)) - 2)
    yield f"  {set_cell_size('field', width)}  filled  confidence  {'sample records' if site.samples else ''}".rstrip()
    for field in site.fields:
        values = (printable(shown(record.data, field.name.split("."))) for record in site.samples)
        cells = "  ".join(_fitted(value, room) for value in values) if field.has_rule or field.fill_rate else ""
        figures = f"{field.fill_rate:6.0%}  {_confidence(field):>10}"
        yield f"  {set_cell_size(field.name, width)}  {figures}  {cells}".rstrip()


def _confidence(field: FieldSummary) -> str:
    if not field.has_rule:
        return "not found"
    return "pinned" if field.confidence is None else f"{field.confidence:.2f}"


def _fitted(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def _advice(site: SiteSummary) -> Iterator[str]:
    found = [field for field in site.fields if field.has_rule]
    if missing := _missing(site):
        yield f"Not found: {', '.join(missing)}. For a field that the pages do show, do one of these:"
        yield "  - add the site's own word for the field to its `labels` in the schema;"
        yield '  - pass --examples FILE, with a line {"url": "PAGE", "fields": {"' + missing[0] + '": ["AS SHOWN"]}};'
        yield f"  - write an XPath in {site.recipe}."
        yield "Then harvest again; `gleanery reextract` does it with no request."
    if empty := [field.name for field in found if not field.fill_rate]:
        yield f"Never filled: {', '.join(empty)}. Check the rule in {site.recipe}."
    if doubtful := [field.name for field in found if field.confidence is not None and field.confidence < _DOUBTFUL]:
        yield f"Worth a look: {', '.join(doubtful)}. `gleanery explain` shows the other candidates."
