"""Which pages are targets, and which URLs lead to them."""

from gleanery.explore.guide.guide import Appraisal, Guide, Placement
from gleanery.explore.guide.page_check import SpotCheck
from gleanery.explore.inspect import Inspection, Inspector
from gleanery.explore.options import CrawlOptions
from gleanery.explore.pages.main_text import main_text_of
from gleanery.explore.pages.same_record import record_fingerprint, same_record
from gleanery.explore.pages.soft_errors import may_be_empty
from gleanery.explore.state import PageGroup
from gleanery.explore.survey.report import SiteDescription, describe_site
from gleanery.explore.survey.survey import Survey, Verdict

__all__ = [
    "Appraisal",
    "CrawlOptions",
    "Guide",
    "Inspection",
    "Inspector",
    "PageGroup",
    "Placement",
    "SiteDescription",
    "SpotCheck",
    "Survey",
    "Verdict",
    "describe_site",
    "main_text_of",
    "may_be_empty",
    "record_fingerprint",
    "same_record",
]
