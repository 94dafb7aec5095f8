"""Which pages are targets, and which URLs lead to them."""

from gleanery.explore.content import main_content_of
from gleanery.explore.describing import SiteDescription, describe_site
from gleanery.explore.guide import Guide, Placement, Visit
from gleanery.explore.inspecting import Inspection, inspect_pages
from gleanery.explore.memory import PageGroup
from gleanery.explore.sameness import record_fingerprint, same_record
from gleanery.explore.steering import Steering
from gleanery.explore.survey import Survey, Verdict

__all__ = [
    "Guide",
    "Inspection",
    "PageGroup",
    "Placement",
    "SiteDescription",
    "Steering",
    "Survey",
    "Verdict",
    "Visit",
    "describe_site",
    "inspect_pages",
    "main_content_of",
    "record_fingerprint",
    "same_record",
]
