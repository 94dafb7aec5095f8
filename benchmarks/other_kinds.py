"""Kinds of record that no labelled site holds. Asked of those sites, they teach the ranker to leave a field blank."""

from dataclasses import replace
from random import Random

from gleanery.learn.training.dataset import TrainingSite
from gleanery.schema import Field, Schema

_KINDS = {
    "wine": "name winery grape region vintage:year alcohol bottle_price:money pairings:text[]",
    "boat": "title shipyard length hull_material engine berths:integer launched:year mooring",
    "course": "title instructor university level credits:integer tuition:money exam_date:date prerequisites:text[]",
    "plant": "name scientific_name family habitat height bloom_time soil pests:text[]",
    "artwork": "title painter medium dimensions museum acquired:date estimate:money",
    "patent": "title inventors:text[] assignee patent_number filing_date:date claims:integer examiner",
    "doctor": "name specialty hospital languages:text[] consultation_fee:money experience fax:phone",
    "flight": "airline departure destination departure_time aircraft fare:money stops:integer layover:duration",
    "pet": "name breed sex age colour shelter adoption_fee:money vaccinated_on:date",
    "grant": "title funder recipient award_amount:money deadline:date duration:duration eligibility",
    "ruling": "title court judge plaintiff case_number decided:date verdict fine:money",
    "hike": "name distance elevation difficulty trailhead walking_time:duration park",
    "package": "name version license maintainer downloads:integer repository:url dependencies:text[]",
    "drug": "name active_ingredient dosage manufacturer approval_date:date side_effects:text[]",
    "politician": "name party constituency birth_date:date birthplace committees:text[] majority:integer",
    "hotel": "name stars:integer check_in nightly_rate:money room_count:integer beach_distance chain",
    "coin": "name mint denomination metal diameter mintage:integer ruler minted:year",
    "town": "name population:integer mayor province land_area:area founded:year twin_towns:text[]",
    "vacancy": "title employer salary:money employment_type closing_date:date benefits:text[]",
    "show": "title performer venue doors_open ticket_price:money organizer genre",
}
_ABSENT = 2


def _schema(kind: str) -> Schema:
    parts = (entry.partition(":") for entry in _KINDS[kind].split())
    fields = (Field(name=name, type=type.removesuffix("[]") or "text", many="[" in type) for name, _, type in parts)
    return Schema(name=kind, fields={field.name: field for field in fields})


def with_other_kinds(site: TrainingSite) -> TrainingSite:
    """The site with some fields that it lacks, and perhaps a whole schema that does not suit it."""
    random = Random(site.name)
    one, other = map(_schema, random.sample(sorted(_KINDS), 2))
    absent = [field for field in list(one.fields.values())[1:] if field.name not in site.schema.fields]
    return replace(site, absent=random.sample(absent, _ABSENT), unsuited=other if random.random() < 0.5 else None)
