"""Keeps the adverts and dividers between a list's records from being read as records."""

from collections.abc import Mapping
from statistics import median

from gleanery.learn.rank.candidate import Candidate
from gleanery.learn.records.related_fields import lead_of
from gleanery.learn.records.trial import Trial
from gleanery.page.tree import Element
from gleanery.recipe import Rule
from gleanery.recipe.selecting import record_starts

_WAYS_TRIED = 4


def without_odd_blocks(trial: Trial, chosen: Mapping[str, list[Candidate]]) -> Rule:
    """The kind's rule, with a test for a value that all records have and the most of the other blocks lack."""
    rule, lead = trial.kind.rule, lead_of(trial.sample.fields)
    if rule.each:  # its XPath selects what holds them all
        return rule
    own = {name: layouts for name, layouts in chosen.items() if layouts and layouts[0].column.first.box}
    has = {name: {at for candidate in layouts for at in candidate.found} for name, layouts in own.items()}
    counts = [sum(at in blocks for blocks in has.values()) for at in range(len(trial.blocks))]
    usual, named = median(counts), has.get(lead.name if lead else "", range(len(counts)))
    odd = {at for at, count in enumerate(counts) if 2 * count < usual or (count < usual - 1 and at not in named)}
    # An advert has no more than a text and a link, and not where the records have theirs.
    shown = [field.name for field in trial.sample.fields if field.name in own and field.type not in ("url", "image")]
    telling = [own[name][0].found.keys() if lead and name == lead.name else has[name] for name in shown]
    odd |= {at for at in range(len(counts)) if len(telling) > 1 and not any(at in blocks for blocks in telling)}
    nodes = [block[0].node for _, block in trial.blocks]
    best, most = rule, 0
    if not any(counts[at] for at in odd):  # a block with no value gives no record anyway
        odd = odd if len(own) < sum(map(bool, chosen.values())) else set()
    for name in sorted(own, key=lambda name: not lead or name != lead.name) if odd else ():
        # "." and ".." take no predicate, and every block would pass such a test.
        locators = (way for way in own[name][0].column.locators if not way.label)
        ways = (way.xpath for way in locators if way.xpath and not way.xpath.endswith("."))
        for xpath in list(ways)[:_WAYS_TRIED]:
            test = f"{xpath}[normalize-space()]"
            failing = {
                at
                for at, node in enumerate(nodes)
                if isinstance(node, Element) and not record_starts(Rule(xpath=f"self::*[{test}]"), node)
            }
            if failing <= odd and len(failing) > most:
                best, most = rule.model_copy(update={"xpath": f"{rule.xpath}[{test}]"}), len(failing)
    return best
