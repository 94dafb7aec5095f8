from gleanery.learn.training.dataset import TrainingSite, cases_of
from gleanery.learn.training.label_model import label
from gleanery.schema import schema_from_data
from tests.learn.sites import pages


def test_a_function_sees_a_feature_as_it_was_written():
    strengths = set()

    def by_label(offer):
        if offer.label == "Price":
            strengths.add(offer.features["label_strength"])
        return offer.label == "Price"

    schema = schema_from_data({"name": "thing", "fields": {"price": "money"}}, "test")
    site = TrainingSite("shop", schema, pages(f"<table><tr><td>Price<td>${n}.50</table>" for n in range(10, 15)))
    label(cases_of(site), {"by_label": by_label})
    assert strengths == {0.7}
