"""The verdict on a site's pages when a person has picked one: the pages like it are the targets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from gleanery.explore.pages.templates import group_by_template, likenesses, skeleton_of, template_of, weigh_features
from gleanery.explore.state import PageGroup, SurveyState
from gleanery.explore.survey.survey import Verdict
from gleanery.explore.urls.classifier import Role, describe_addresses, learn_patterns
from gleanery.explore.urls.shapes import shapes_of
from gleanery.page import Page
from gleanery.page.links import links_of
from gleanery.page.urls import url_key

_AS_ALIKE = 0.9


def verdict_for(
    picked: Page, others: Sequence[Page], lists_alike: Callable[[Page], bool] = lambda page: False
) -> Verdict:
    """It needs no schema. The picked page is the first of its targets.

    `lists_alike` tells whether a page has the list that was marked on the picked one, which makes it a target too.
    """
    pages = [picked, *(page for page in others if page.url != picked.url)]
    urls = [page.url or "" for page in pages]
    skeletons, shapes = list(map(skeleton_of, pages)), shapes_of(urls)
    weights = weigh_features(skeletons, shapes)
    own, *rest = sorted(group_by_template(skeletons, shapes, weights))
    # One bare template may serve several kinds of page. Then their addresses differ, and their labels a little.
    template = template_of([skeletons[at] for at in own if shapes[at] == shapes[0]], weights)
    by_shape: dict[str, list[float]] = defaultdict(list)
    for at in own:
        by_shape[shapes[at]] += likenesses(skeletons[at], [template], weights)
    targets = [at for at in own if fmean(by_shape[shapes[at]]) >= _AS_ALIKE * fmean(by_shape[shapes[0]])]
    rest += [[at for at in own if at not in targets]] if len(targets) < len(own) else []
    # Where addresses say what a page is, other templates at such addresses are further layouts.
    is_telling = any(part[:1] not in "*" for part in shapes[0].split("/")[1:])
    layouts = [members for members in rest if is_telling and fmean(shapes[at] == shapes[0] for at in members) > 0.5]
    layouts += [group for group in rest if group not in layouts and fmean(lists_alike(pages[at]) for at in group) > 0.5]
    judged: list[tuple[Role, list[int]]] = [("target", members) for members in (targets, *layouts)]
    targets = [at for _, members in judged for at in members]
    wanted = {url_key(urls[at]) for at in targets}
    for members in (members for members in rest if members not in layouts):
        leads = any(url_key(link.url) in wanted for at in members for link in links_of(pages[at]))
        judged.append(("lead" if leads else "other", members))
    roles = {urls[at]: role for role, members in judged for at in members}
    patterns = learn_patterns(roles)
    groups = [
        PageGroup(
            verdict=role,
            pages=len(members),
            patterns=tuple(describe_addresses([urls[at] for at in members], patterns)),
            examples=tuple(urls[at] for at in members[:3]),
            fit=role == "target",
            note="is like the page that was annotated" if role == "target" else "",
        )
        for role, members in judged
    ]
    templates = [template_of([skeletons[at] for at in members], weights).features for _, members in judged]
    memory = SurveyState(
        groups=groups, templates=templates, weights=weights, admits_layouts=False, roles=roles, learned=patterns
    )
    return Verdict([urls[at] for at in targets], patterns, groups, False, memory.model_dump(mode="json"))
