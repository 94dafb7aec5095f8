"""Where pages put some fields with no label: a category in the breadcrumbs, a subtitle under the headline."""

from collections.abc import Mapping

import numpy as np

from gleanery.learn.meaning.glossary import meanings_of
from gleanery.learn.meaning.language_files import language_words
from gleanery.learn.vocabulary import own_words, words_of
from gleanery.recipe.reading import role_of
from gleanery.schema import Field

_OWN_LINK_WORDS = frozenset({"url", "uri", "link", "href", "permalink", "page", "detail", "own", "item"})
_OTHER_SITES = frozenset({"website", "twitter", "facebook", "instagram", "linkedin", "github", "orcid", "wikipedia"})
NETWORKS = frozenset({"twitter", "x", "facebook", "instagram", "linkedin", "pinterest", "tiktok", "whatsapp"})
"""The names in the hosts of social networks."""
_OTHER_PLACES = _OTHER_SITES | {
    "video", "audio", "slides", "download", "repository", "demo", "map", "apply", "purchase", "registration",
    "reservation", "attendance", "price", "documentation", "transcript", "doi", "licence",
}  # fmt: skip
_UNDER_HEADLINE = frozenset({"subtitle", "summary", "purpose", "occupation", "role", "position"})


def concepts_of(field: Field, record_name: str) -> set[str]:
    return set(meanings_of(" ".join(own_words(field, record_name))))


def is_own_link(field: Field, record_name: str) -> bool:
    """Whether the field is the address of the record itself, as `link` and `job_url` are for a job."""
    words = set(words_of(field.name)) - set(words_of(record_name))
    return field.type == "url" and not field.many and words <= _OWN_LINK_WORDS


def leads_elsewhere(field: Field, record_name: str) -> bool:
    """Whether the field is a link to something other than the record's page, as `video` and `slides_url` are."""
    words = [word for word in own_words(field, record_name) if word not in _OWN_LINK_WORDS]
    concepts = {concept for name in (" ".join(words), *words) for concept in meanings_of(name)}
    return field.type == "url" and not is_own_link(field, record_name) and not _OTHER_PLACES.isdisjoint(concepts)


def leads_off_site(field: Field, record_name: str) -> bool:
    """Whether the field is a link to another site, as `website` and `linkedin` are."""
    return leads_elsewhere(field, record_name) and not _OTHER_SITES.isdisjoint(concepts_of(field, record_name))


def numbers_the_record(field: Field, record_name: str) -> bool:
    """Whether the field is the record's place in a series, as `episode_number` is and `number_of_rooms` is not."""
    words = own_words(field, record_name)
    return words[-1] in language_words("words")["number"] and (len(words) == 1 or field.type == "integer")


def wants_former_price(field: Field) -> bool:
    return field.type == "money" and role_of(field) in ("former", "regular")


def in_usual_place(field: Field, record_name: str, has: Mapping[str, np.ndarray]) -> np.ndarray:
    """Return how far each column stands where readers look for this field. `has` holds the columns' traits."""
    concepts, is_list = concepts_of(field, record_name), has["items"] > 0
    places = [np.zeros(len(is_list), dtype=np.float32)]
    if wants_former_price(field):
        places.append(np.maximum(has["in_struck"], has["in_former"]))
    elif field.type == "text" and field.many:
        is_own = is_list * (has["in_furniture_tag"] + has["in_link"] + has["in_aside"] == 0) * has["in_list_item"]
        places += [is_own * has["in_ordered_list"]] * ("step" in concepts)
        places += [is_own * (1 - has["in_ordered_list"]) * has["numbered_items"]] * ("ingredient" in concepts)
    if field.type == "text":
        # What heads all of a site's records, such as "Products", is no category.
        places += [has["is_parent_crumb"] * (has["constant"] == 0) * ~is_list] * ("category" in concepts)
        places += [has["under_headline"] * (has["constant"] == 0) * ~is_list] * bool(concepts & _UNDER_HEADLINE)
    return np.asarray(np.maximum.reduce(places), dtype=np.float32)
