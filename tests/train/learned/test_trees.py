import numpy as np
import pytest

from genelink.inference import open_session

trees = pytest.importorskip("genelink.train.learned.trees")

FEATURES = ("merit", "noise", "flag")


def random_choices(count, may_reject):
    """The right alternatives are those of most merit or, if none may be, of enough merit."""
    random = np.random.default_rng(0)
    choices = []
    for _ in range(count):
        rows = random.normal(size=(random.integers(1, 5), len(FEATURES)))
        rows[:, 2] = rows[:, 2] > 0
        merit = rows[:, 0]
        right = merit > 0.5 if may_reject else merit >= merit.max() - 0.1
        packed = [row.tobytes() for row in rows.astype(np.float32)]
        choices.append(trees.Choice(packed, right.tolist(), random.uniform(0.5, 2), 0))
    return choices


def fit(may_reject=True, hidden=frozenset()):
    rising = frozenset({"merit"})
    settings = trees.TreeSettings(FEATURES, rising, frozenset(), may_reject, 30, 6, 5)
    return trees.fit_trees(random_choices(300, may_reject), settings, 0, hidden)


@pytest.mark.parametrize("may_reject", [False, True])
def test_the_objective_is_the_gradient_of_a_right_answers_negative_log_chance(may_reject):
    choices = random_choices(12, may_reject)
    ends = np.cumsum([len(choice.rows) for choice in choices])

    def loss(scores):
        total = 0
        for choice, odds in zip(choices, np.split(np.exp(scores), ends[:-1]), strict=True):
            right = odds[choice.right].sum() if any(choice.right) else 1
            total -= choice.weight * np.log(right / (odds.sum() + may_reject))
        return total

    scores = np.random.default_rng(1).normal(size=ends[-1])
    gradient, curvature = trees.softmax_objective(choices, may_reject)(scores)
    slopes = [(loss(scores + h) - loss(scores - h)) / 2e-5 for h in np.eye(len(scores)) * 1e-5]
    assert gradient == pytest.approx(slopes, abs=1e-6)
    assert (curvature > 0).all()


def test_scores_rise_with_a_rising_feature_and_cross_zero_where_rejection_ends():
    rows = np.zeros((41, 3), np.float32)
    rows[:, 0] = np.linspace(-2, 2, 41)
    scores = trees.scorer(fit())(rows)
    assert (np.diff(scores) >= 0).all()
    assert scores[20] < 0 < scores[30]


def test_a_hidden_feature_is_never_used():
    uses = fit(hidden=frozenset({"merit"})).feature_importance()
    assert uses[0] == 0 < uses[1]


@pytest.mark.parametrize("may_reject", [False, True])
def test_the_saved_trees_score_as_lightgbm_does(tmp_path, may_reject):
    booster = fit(may_reject)
    trees.save_trees(booster, tmp_path / "trees.onnx")
    rows = np.random.default_rng(2).normal(size=(500, 3)).astype(np.float32)
    rows[::3] = rows[::3].round()
    (scores,) = open_session(tmp_path / "trees.onnx").run(None, {"rows": rows})
    assert scores.ravel() == pytest.approx(trees.scorer(booster)(rows), abs=1e-5)
