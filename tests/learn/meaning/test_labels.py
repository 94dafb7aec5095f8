import pytest

from gleanery.learn.meaning.glossary import concepts, terms_of
from gleanery.learn.meaning.sorts import sorts, sorts_expected, sorts_of
from gleanery.learn.meaning.vectors import INDEX, TABLE, vector_of
from gleanery.learn.vocabulary import Vocabulary, words_of
from gleanery.schema import Field
from tests.learn.sites import read_unseen

NAMES = ["grape", "region", "trainer", "rainfall", "elephants"]


def field_for(label, language=""):
    likeness = Vocabulary([Field(name=name) for name in NAMES], language=language).of_label(label)[0]
    return NAMES[likeness.argmax()] if likeness.any() else None


@pytest.mark.parametrize(("label", "name"), [("Varietal", "grape"), ("Région :", "region"), ("調教師", "trainer")])
def test_the_glossary_gives_a_field_its_labels_in_other_words_and_languages(label, name):
    assert field_for(label) == name


@pytest.mark.parametrize(("label", "name"), [("Rain", "rainfall"), ("雨", "rainfall"), ("Elefante", "elephants")])
def test_a_label_that_the_glossary_lacks_is_known_by_its_meaning(label, name):
    assert label.lower() not in {term.text for concept in concepts() for term in terms_of(concept)}
    assert field_for(label) == name


@pytest.mark.parametrize("label", ["Add to cart", "col-md-4", "Price", "12345", "", "\u0e01\u0e02"])
def test_an_unrelated_text_is_like_no_field(label):
    assert field_for(label) is None


def test_a_short_label_of_another_language_is_not_sought():
    country = [Field(name="country")]
    assert Vocabulary(country, language="de").labels_in("Land 12") == ["Land"]
    assert Vocabulary(country, language="en-GB").labels_in("Land 12") == []


def test_a_label_named_as_unlike_gains_nothing_from_its_meaning():
    likeness = Vocabulary([Field(name="rainfall", unlike=("rain",))]).of_label("Rain")
    assert likeness[:, 0].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("director", "Anna Kowalska", "Portugal"),
        ("birthplace", "Marseille", "Thriller"),
        ("publisher", "Harbour Light Books", "Marseille"),
        ("genre", "Thriller", "Anna Kowalska"),
        ("start_time", "7:30 pm", "12 kg"),
    ],
)
def test_a_field_expects_its_own_sort_of_value(name, right, wrong):
    expected = sorts_expected(words_of(name))
    assert expected @ sorts_of(right) > 0.5 > expected @ sorts_of(wrong)
    assert len(expected) == len(sorts())


def test_every_language_uses_concepts_that_english_has():
    assert [name for name in concepts() if not any(term.language == "en" for term in terms_of(name))] == []


def test_the_vectors_are_small_and_a_text_of_no_known_word_has_none():
    assert TABLE.stat().st_size + INDEX.stat().st_size < 20_000_000
    assert not vector_of("123 ###").any()


@pytest.mark.parametrize(
    ("plural", "singular"), [("Categories", "category"), ("branches", "branch"), ("movies", "movie"), ("ties", "tie")]
)
def test_a_plural_is_the_same_word_as_its_singular(plural, singular):
    assert words_of(plural) == words_of(singular)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Rent (without heating)", "rent"),
        ("Miete ohne Heizung", "rent"),
        ("Anzahl der Schlafzimmer", "bedrooms"),
        ("Not included here", None),
    ],
)
def test_a_label_is_judged_by_its_main_words(label, name):
    names = ["rent", "heating", "bedrooms", "included"]
    likeness = Vocabulary([Field(name=name) for name in names]).of_label(label)[0]
    assert {names[at] for at in (likeness >= 0.4).nonzero()[0]} == {name} - {None}
    assert not name or likeness.max() > 0.75


@pytest.mark.parametrize(("name", "label"), [("inauguration", "Inauguração"), ("permit_number", "Permit No.")])
def test_a_label_may_have_another_languages_ending_or_a_short_form_of_number(name, label):
    assert Vocabulary([Field(name=name)]).strongest(label) >= 0.8


def test_a_word_keeps_its_vowel_signs():
    assert words_of("जन्म तिथि:") == ("जन्म", "तिथि")


def test_units_and_abbreviations_name_their_numbers():
    def body(n):
        return f"<p>{n + 2} bd · {n % 3 + 1} ba</p><p>{n + 1}.25 acres</p><p>{2100 + 90 * n} square foot house</p>"

    got = read_unseen(body, {"bedrooms": "integer", "bathrooms": "integer", "lot_size": "area", "floor_area": "area"})
    assert (got["bedrooms"], got["bathrooms"]) == (7, 3)
    assert (round(got["lot_size"]["amount"]), round(got["floor_area"]["amount"])) == (25293, 237)


@pytest.mark.parametrize(
    ("name", "label"),
    [("key_money", "礼金"), ("zoning", "用途地域"), ("commission", "Käuferprovision"), ("frontage", "Mặt tiền")],
)
def test_a_property_schema_of_ones_own_needs_no_labels(name, label):
    assert Vocabulary([Field(name=name)]).strongest(label) >= 0.8
