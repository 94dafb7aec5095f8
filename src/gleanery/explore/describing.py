"""A site's page groups, for a person to read."""

from dataclasses import dataclass
from typing import Any

from gleanery.explore.memory import PageGroup, read_memory
from gleanery.recipe.pages import PagePatterns

_MOST_PATTERNS = 3


@dataclass(frozen=True)
class SiteDescription:
    groups: list[PageGroup]
    precision: float | None
    recall: float | None
    list_only: bool

    def lines(self) -> list[str]:
        """Plain text. It holds addresses from the site, so it is no markup."""
        lines = [f"{'pages':>5}  {'verdict':<7}  {'fit':>4}  addresses"]
        for group in self.groups:
            more = len(group.patterns) - _MOST_PATTERNS
            patterns = "  ".join(group.patterns[:_MOST_PATTERNS]) + (f"  and {more} more" if more > 0 else "")
            lines.append(f"{group.pages:>5}  {group.verdict:<7}  {group.fit:>4.2f}  {patterns}")
            if remark := group.note or (f"seems to hold {', '.join(group.fields)}" if group.fields else ""):
                lines.append(f"{'':22}{remark}")
        if self.precision is not None and self.recall is not None:
            lines.append(
                f"Targets told by their address, on held-out sample pages: "
                f"precision {self.precision:.2f}, recall {self.recall:.2f}."
            )
        if self.list_only:
            lines.append("Only the start page's list is harvested.")
        return lines


def describe_site(memory: dict[str, Any] | None, patterns: PagePatterns) -> SiteDescription:
    remembered = read_memory(memory)
    return SiteDescription(remembered.groups, patterns.precision, patterns.recall, remembered.list_only)
