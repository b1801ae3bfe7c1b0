import numpy as np
import pytest

from lexicon.errors import ResourceError
from lexicon.models.weights import Weights
from lexicon.resources.languages import language


@pytest.fixture
def model():
    random = np.random.default_rng(0)
    rows = random.standard_normal((5, 40), np.float32) * np.float32([[1000], [1], [0.001], [0], [1]])
    arrays = {
        "rows": rows,
        "narrow": rows[:, :3],
        "empty": rows[:0],
        "counts": np.arange(256, dtype=np.uint8),
    }
    return Weights(arrays, {"words": ["caffè", "tè"]}, {"news": "0123"})


def test_a_model_comes_back_with_each_row_to_eight_bits(model, tmp_path):
    model.save(tmp_path / "model")
    found = Weights.load(tmp_path / "model")
    assert (found.settings, found.inputs) == (model.settings, model.inputs)
    assert [array.shape for array in found.arrays.values()] == [
        array.shape for array in model.arrays.values()
    ]
    errors, sizes = np.abs(found.arrays["rows"] - model.arrays["rows"]), np.abs(model.arrays["rows"])
    assert (errors.max(axis=1) <= sizes.max(axis=1) / 253).all()
    assert found.arrays["counts"].dtype == np.uint8
    assert np.array_equal(found.arrays["counts"], model.arrays["counts"])


def test_saving_again_loses_nothing_more(model, tmp_path):
    model.save(tmp_path / "once")
    Weights.load(tmp_path / "once").save(tmp_path / "twice")
    once, twice = (Weights.load(tmp_path / name).arrays["rows"] for name in ("once", "twice"))
    assert twice == pytest.approx(once, rel=1e-6)


def test_a_language_says_which_models_it_lacks():
    assert language("it").has_model("senses")
    assert not language("en").has_model("senses")
    with pytest.raises(ResourceError, match=r"English has no senses model: this needs .*senses\.npz"):
        language("en").weights("senses")
