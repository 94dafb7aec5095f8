"""The guide to comparing prices, with its schema and its query as they are written there."""

import re

from tests.docs.manual import ROOT
from tests.support.shop import Shop, harvested, layout, rows_of

TEXT = (ROOT / "docs/guides/marketplaces.md").read_text("utf-8").partition("\n## Products")[0]
GUIDE = dict(re.findall(r"```(yaml|sql)\n(.*?)```", TEXT, re.S))
NORTH = (
    "<h1>Moss Owls #{0}</h1><dl><dt>Collection<dd>Moss Owls<dt>Token ID<dd>{0}</dl>"
    "<div><span>Current price</span> <b>{0}.25 ETH</b></div><div><span>Last sale</span> <b>0.{0} ETH</b></div>"
)
SOUTH = (
    "<a class=collection href=/>Moss Owls</a><h1>Moss Owls #{0}</h1><p class=price>{0}.5 ETH</p>"
    "<table><tr><th>Token ID<td>{0}</table>"
)


def test_each_marketplaces_one_price_is_an_offer(tmp_path, project):
    (schema := tmp_path / "token.yaml").write_text(GUIDE["yaml"])
    with Shop(9) as north, Shop(9) as south:
        for shop, body in ((north, NORTH), (south, SOUTH)):
            shop.pages |= {f"/lamp/{n}": layout(f"Moss Owls #{n + 1}", body.format(n + 1)) for n in range(9)}
        harvested(project, [north.url("/"), south.url("/")], schema)
    offers = [row[:4] for row in rows_of(project, GUIDE["sql"])]
    assert offers == [("Moss Owls", str(n), n + part, "ETH") for n in range(1, 10) for part in (0.25, 0.5)]
