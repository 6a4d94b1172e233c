"""Gradient-boosted trees that choose among alternatives, and their ONNX form."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper

from genelink.link.learned.ranking import Scorer
from genelink.link.learned.rows import Row, as_matrix

Floats = NDArray[np.float64]


class Choice(NamedTuple):
    """Alternatives, of which any number are right."""

    rows: Sequence[Row]
    right: Sequence[bool]
    weight: float
    fold: int


class TreeSettings(NamedTuple):
    features: Sequence[str]
    rising: frozenset[str]
    """Features that can only raise a score, which keeps trees sane where data is thin."""
    falling: frozenset[str]
    may_reject: bool
    """Whether `none of these` is an alternative, with a fixed score of 0."""
    rounds: int
    leaves: int
    least_leaf: int


def softmax_objective(
    choices: Sequence[Choice], may_reject: bool
) -> Callable[[Floats], tuple[Floats, Floats]]:
    """Gradient and curvature of the negative log chance of a right alternative."""
    sizes = np.array([len(choice.rows) for choice in choices])
    owner = np.repeat(np.arange(len(choices)), sizes)
    right = np.concatenate([choice.right for choice in choices])
    weights = np.array([choice.weight for choice in choices])[owner]

    def objective(scores: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(scores)
        chances = odds / (np.bincount(owner, odds) + may_reject)[owner]
        targets = odds * right / np.bincount(owner, odds * right).clip(1e-300)[owner]
        return weights * (chances - targets), weights * (chances * (1 - chances)).clip(1e-4)

    return objective


def fit_trees(
    choices: Sequence[Choice], settings: TreeSettings, seed: int, hidden: Set[str] = frozenset()
) -> lightgbm.Booster:
    objective = softmax_objective(choices, settings.may_reject)
    parameters = {
        "objective": lambda scores, _: objective(scores),
        "learning_rate": 12 / settings.rounds,
        "num_leaves": settings.leaves,
        "min_data_in_leaf": settings.least_leaf,
        "feature_fraction": 0.4,
        "lambda_l2": 10,
        "max_bin": 63,
        "use_missing": False,
        "monotone_constraints": [
            (name in settings.rising) - (name in settings.falling) for name in settings.features
        ],
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    rows = as_matrix([row for choice in choices for row in choice.rows])
    rows[:, [name in hidden for name in settings.features]] = 0
    dataset = lightgbm.Dataset(rows, np.zeros(len(rows)), feature_name=list(settings.features))
    return lightgbm.train(parameters, dataset, settings.rounds)


def scorer(trees: lightgbm.Booster) -> Scorer:
    return lambda rows: np.asarray(trees.predict(rows, num_threads=1), np.float32)


def save_trees(trees: lightgbm.Booster, path: Path) -> None:
    """The converter libraries refuse trees that were trained with a custom objective."""
    nodes: list[tuple[Any, ...]] = []
    leaves: list[tuple[Any, ...]] = []
    for tree, dump in enumerate(trees.dump_model()["tree_info"]):
        queue = [dump["tree_structure"]]
        for number, node in enumerate(queue):
            if "leaf_value" in node:
                nodes.append((tree, number, "LEAF", 0, 0.0, 0, 0))
                leaves.append((tree, number, 0, float(node["leaf_value"])))
            else:
                test = "BRANCH_LEQ", node["split_feature"], float(node["threshold"])
                nodes.append((tree, number, *test, len(queue), len(queue) + 1))
                queue += [node["left_child"], node["right_child"]]
    node_fields = "treeids nodeids modes featureids values truenodeids falsenodeids".split()
    names = [f"nodes_{field}" for field in node_fields]
    names += [f"target_{field}" for field in ("treeids", "nodeids", "ids", "weights")]
    columns = [*zip(*nodes, strict=True), *zip(*leaves, strict=True)]
    attributes: dict[str, Any] = dict(zip(names, columns, strict=True))
    ensemble = helper.make_node(
        "TreeEnsembleRegressor",
        ["rows"],
        ["scores"],
        domain="ai.onnx.ml",
        n_targets=1,
        **attributes,
    )
    graph = helper.make_graph(
        [ensemble],
        path.stem,
        [
            helper.make_tensor_value_info(
                "rows", onnx.TensorProto.FLOAT, [None, trees.num_feature()]
            )
        ],
        [helper.make_tensor_value_info("scores", onnx.TensorProto.FLOAT, [None, 1])],
    )
    opsets = [helper.make_opsetid("ai.onnx.ml", 3), helper.make_opsetid("", 18)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)
