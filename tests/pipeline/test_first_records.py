"""A first harvest stores records while its survey goes on."""

from gleanery import changes, read_records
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
