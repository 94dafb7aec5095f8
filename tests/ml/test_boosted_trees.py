import lightgbm
import numpy as np
import pytest

from gleanery.errors import InputError
from gleanery.ml.boosted_trees import Forest, train_forest


@pytest.fixture
def data():
    rows = np.random.default_rng(1).random((600, 3)).astype(np.float32)
    return rows, ((rows[:, 0] > 0.5) & (rows[:, 1] < 0.7)).astype(float)


def test_a_saved_forest_predicts_what_lightgbm_does(data, tmp_path, monkeypatch):
    rows, targets = data
    boosters, train = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *args: boosters.append(train(*args)) or boosters[0])
    train_forest(rows, targets, ["a", "b", "noise"], trees=30).save(tmp_path / "model.npz")
    assert np.allclose(Forest.load(tmp_path / "model.npz").probabilities(rows), boosters[0].predict(rows), atol=1e-5)


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "model.npz").write_text("hello")
    with pytest.raises(InputError, match=r"model\.npz: not a model"):
        Forest.load(tmp_path / "model.npz")
