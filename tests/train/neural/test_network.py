import random
from itertools import pairwise, product

import marisa_trie
import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from genelink.document import Document, Mention  # noqa: E402
from genelink.inference import open_session  # noqa: E402
from genelink.kb.store import GeneTable  # noqa: E402
from genelink.recognize.neural.batch import Batch  # noqa: E402
from genelink.recognize.neural.decode import TAGS  # noqa: E402
from genelink.recognize.neural.features import Featurizer  # noqa: E402
from genelink.train.neural import examples  # noqa: E402
from genelink.train.neural.export import export  # noqa: E402
from genelink.train.neural.learner import Learner  # noqa: E402

TEXTS = [
    "Amphiregulin (AR) binds EGFR. Blocking AR slowed the growth of the cells.",
    "TP53",
    "Mice lacking Trp53 made more IL-6 and TNF-α in the liver than their littermates did.",
    "Nothing was found.",
    "Smad1/3/5 and claudin-1 rose, " * 6,
]
WORDS = sorted(set(" ".join(TEXTS).split()))


@pytest.fixture(scope="module")
def featurizer():
    return Featurizer(marisa_trie.Trie(WORDS), GeneTable())


@pytest.fixture(scope="module")
def passages(featurizer):
    return [e.passage for e in examples.unlabelled_examples(featurizer, map(Document, TEXTS))]


@pytest.fixture(scope="module")
def learner():
    torch.manual_seed(0)
    vectors = np.random.default_rng(0).integers(-64, 64, (len(WORDS) + 1, 16), np.int8)
    learner = Learner(vectors, np.zeros(len(vectors), np.int64)).eval()
    torch.nn.init.normal_(learner.network.transitions)
    return learner


@pytest.fixture(scope="module")
def run(learner, passages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    export(learner, Batch(passages[:3]), folder)
    sessions = {path.name: open_session(path) for path in folder.glob("*.onnx")}
    return lambda name, some: sessions[name].run(None, Batch(some).inputs(learner.vectors))[0]


def test_the_exported_network_scores_as_torch_does_in_batches_of_other_shapes(
    learner, passages, run
):
    for some in (passages, passages[1:2], passages[::-2]):
        expected = learner.network(learner.inputs(Batch(some))).detach().numpy()
        np.testing.assert_allclose(run("network.onnx", some), expected, atol=1e-4)


def test_the_8_bit_network_is_close_to_the_exact_one(passages, run):
    exact, small = run("network.onnx", passages), run("network.int8.onnx", passages)
    assert np.abs(small - exact).mean() < 0.05 * exact.std()


def test_the_8_bit_scores_do_not_depend_on_the_batch(passages, run):
    alone = [run("network.int8.onnx", [passage]) for passage in passages]
    for order in ([0, 1, 2, 3, 4], [4, 1], [3, 3, 2, 0]):
        together = run("network.int8.onnx", [passages[index] for index in order])
        np.testing.assert_array_equal(together, np.concatenate([alone[index] for index in order]))


def test_the_crf_loss_has_the_gradient_of_the_likelihood(learner, featurizer):
    """The name may be `IL-6` or, by its alternative, `IL`."""
    document = Document("IL-6 rose", None, [Mention(0, 4, "IL-6")])
    document.extras["alternatives"] = [(0, 2)]
    [example] = examples.bc2gm_examples(featurizer, [document])
    del example.allowed["bc2gm"][0]
    tags, transitions = TAGS["bc2gm"], learner.network.transitions
    scores = torch.randn(4, tags.stop, requires_grad=True)

    def log_total(paths):
        numbered = [[tags.start + "OSBIE".index(place) for place in path] for path in paths]
        weights = [scores[range(4), p].sum() + transitions[p[:-1], p[1:]].sum() for p in numbered]
        return torch.stack(weights).logsumexp(0)

    valid = [
        path
        for path in product("OSBIE", repeat=4)
        if all((a in "BI") == (b in "IE") for a, b in pairwise(("O", *path, "O")))
    ]
    exact = log_total(valid) - log_total(["BIEO", "SOOO"])
    loss = learner._crf_loss([example], Batch([example.passage]), scores, random.Random(0))
    found, expected = (torch.autograd.grad(value, [scores, transitions]) for value in (loss, exact))
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)
