"""A first harvest stores records while its survey goes on."""

from gleanery import changes, load_schema, read_records
from gleanery.explore.survey.survey import Survey
from gleanery.page import Page
from tests.support.shop import Shop, harvested, prices_in, true_prices

SIZE = 150


class WatchedShop(Shop):
    """Looks into the project when its 60th request comes."""

    def __init__(self, project):
        super().__init__(SIZE)
        self._project, self.early = project, None

    def _answer(self, asked):
        if len(self.requests) >= 60 and self.early is None:
            self.early = {r.data["title"]: r.data["price"]["amount"] for r in read_records(self._project)}
        return super()._answer(asked)


def test_right_records_can_be_read_by_the_60th_request_and_leave_no_false_history(schema, project):
    with WatchedShop(project) as shop:
        site = harvested(project, shop.url(), schema)
        assert len(shop.early) >= 10
        assert shop.early.items() <= true_prices(SIZE).items()
        assert (site.verdict, prices_in(project)) == ("complete", true_prices(SIZE))
        assert [change.kind for change in changes(project)] == ["new"] * SIZE
        assert len(shop.sent) == len(set(shop.sent))


def test_nothing_is_left_of_a_draft_in_the_wrong_shape(schema, project, monkeypatch):
    with Shop(60) as shop:
        for path, html in shop.pages.items():
            shop.pages[path] = html.replace("</a></li>", "</a><p>$1.00</p></li>")
        of_lists = Survey(load_schema(schema).model_copy(update={"per_page": "many"}), [shop.url()])
        for path in ("/lamps/page/1", "/lamps/page/2"):
            of_lists.add(shop.url(path), Page(shop.pages[path].encode(), shop.url(path)))
        drafts, real_draft = [of_lists.verdict()], Survey.draft
        assert drafts[0].recipe.is_list
        monkeypatch.setattr(Survey, "draft", lambda self: drafts.pop() if real_draft(self) and drafts else None)
        site = harvested(project, shop.url(), schema)
        assert (drafts, site.verdict, site.records, prices_in(project)) == ([], "complete", 60, true_prices(60))
        assert [change.kind for change in changes(project)] == ["new"] * 60
