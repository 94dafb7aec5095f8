"""Which pages are targets, and which URLs lead to them."""

from gleanery.explore.content import main_text_of
from gleanery.explore.describing import SiteDescription, describe_site
from gleanery.explore.emptiness import may_be_empty
from gleanery.explore.guide import Appraisal, Guide, Placement
from gleanery.explore.inspecting import Inspection, Inspector
from gleanery.explore.memory import PageGroup
from gleanery.explore.routine import Routine
from gleanery.explore.sameness import record_fingerprint, same_record
from gleanery.explore.steering import Steering
from gleanery.explore.survey import Survey, Verdict

__all__ = [
    "Appraisal",
    "Guide",
    "Inspection",
    "Inspector",
    "PageGroup",
    "Placement",
    "Routine",
    "SiteDescription",
    "Steering",
    "Survey",
    "Verdict",
    "describe_site",
    "main_text_of",
    "may_be_empty",
    "record_fingerprint",
    "same_record",
]
