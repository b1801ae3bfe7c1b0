import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.models.arithmetic import product
from lexicon.models.learning import Differentiable, gradients
from lexicon.models.network import Network
from lexicon.models.vocabulary import bags
from lexicon.relations.network import Pairs, initial_weights, pair_scores

quick = settings(derandomize=True, max_examples=20, deadline=None)
ROWS = 2500


class WithoutDropout(Differentiable):
    dropout = Network.dropout


@pytest.fixture(scope="module")
def pairs():
    random = np.random.default_rng(0)
    nouns, context = (
        random.standard_normal((40, 30), np.float32),
        random.standard_normal((ROWS, 8), np.float32),
    )
    first, second, link = random.integers(40, size=(3, ROWS))
    return Pairs(nouns, first, second, random.integers(-1, 6, (40, 3)), link, context)


@pytest.fixture(scope="module")
def weights(pairs):
    random = np.random.default_rng(1)
    shapes = initial_weights(pairs, 6, 5, random, lower=32, upper=16)
    return {name: random.standard_normal(array.shape, np.float32) / 4 for name, array in shapes.items()}


def some(pairs, rows):
    return pairs._replace(
        **{name: getattr(pairs, name)[rows] for name in ("first", "second", "link", "context")}
    )


@quick
@given(st.lists(st.integers(0, ROWS - 1), max_size=50))
def test_a_row_gets_the_same_scores_in_any_batch(pairs, weights, rows):
    whole = pair_scores(Network(weights), pairs)
    assert np.array_equal(pair_scores(Network(weights), some(pairs, rows)), whole[rows])


def test_a_product_is_the_same_in_any_order_of_its_sums():
    random = np.random.default_rng(0)
    inputs, matrix = np.rint(100 * random.standard_normal((2, 300, 300), np.float32) / 16)
    order = random.permutation(300)
    assert np.array_equal(product(inputs[:, order], matrix[order]), product(inputs, matrix))
    assert np.abs(product(inputs, matrix) - inputs @ matrix).max() < 0.003 * np.abs(inputs @ matrix).max()


@quick
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4), st.integers(1, 9)), max_size=12))
def test_a_bag_adds_up_each_owners_weighted_rows(cells):
    table, expected = np.arange(10, dtype=np.float32).reshape(5, 2), np.zeros((4, 2))
    for owner, item, weight in cells:
        expected[owner] += weight * table[item] * (item >= 0)
    owners, items, factors = np.array(cells, int).reshape(-1, 3).T
    assert np.array_equal(Network({}).bag(table, *bags(owners, items, 4, factors)), expected)


def test_training_without_pytorch_computes_what_prediction_does(pairs, weights):
    found = pair_scores(WithoutDropout(weights, np.random.default_rng(0)), pairs)
    assert found == pytest.approx(pair_scores(Network(weights), pairs), abs=0.02)


def test_training_with_pytorch_computes_what_prediction_does(pairs, weights):
    torch = pytest.importorskip("torch")
    from training.network import Trainable

    net = Trainable({name: torch.from_numpy(array) for name, array in weights.items()}, noise=0)
    assert pair_scores(net, pairs).numpy() == pytest.approx(pair_scores(Network(weights), pairs), abs=0.02)


def test_each_gradient_is_the_slope_of_the_loss(pairs, weights):
    random, exact = np.random.default_rng(0), {name: array.astype(float) for name, array in weights.items()}

    def scores(variables):
        return pair_scores(WithoutDropout(variables, random), some(pairs, slice(20)))

    # The loss is half the sum of the squared scores, so its gradient at the scores is the scores.
    found = gradients(scores, exact, lambda values: values)
    assert found.keys() == weights.keys()
    for name, gradient in found.items():
        step = 1e-6 * random.standard_normal(gradient.shape)
        above, below = (
            (scores(exact | {name: exact[name] + sign * step}) ** 2).sum() / 2 for sign in (1, -1)
        )
        assert (gradient * step).sum() == pytest.approx((above - below) / 2, rel=1e-3), name
