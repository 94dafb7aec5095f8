from pathlib import Path

from gleanery.crawl import CrawlSettings, Limits, Reason


def test_the_manual_has_every_setting_limit_and_reason():
    manual = (Path(__file__).parents[2] / "docs" / "crawling.md").read_text(encoding="utf-8")
    names = [*CrawlSettings.model_fields, *Limits.model_fields, *Reason]
    assert [name for name in names if f"`{name}`" not in manual] == []
