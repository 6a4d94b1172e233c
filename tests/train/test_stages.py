import pytest

from genelink.errors import InputError, UsageError
from genelink.manifest import read_manifest, write_manifest
from genelink.train import credits

stages = pytest.importorskip("genelink.train.stages")


class Workshop:
    """Builds with quick stand-ins for the trainers of `vectors` and of two parts."""

    def __init__(self, folder, monkeypatch):
        self.data, self.work, self.out = folder / "data", folder / "work", folder / "out"
        self.corpus = self.data / "train/corpus.txt"
        self.corpus.parent.mkdir(parents=True)
        self.corpus.write_text("first")
        self.ran, self.failing = [], None
        self.real_require = credits.require
        monkeypatch.setattr(credits, "require", lambda *_: None)
        monkeypatch.setattr(stages, "train_vectors", lambda _, out, seed: self._vectors(out))
        monkeypatch.setattr(stages, "train_ensemble", lambda _, out, s: self._part("ensemble", out))
        monkeypatch.setattr(stages, "train_dictionary", lambda *a: self._part("dictionary", a[4]))

    def _vectors(self, out):
        self.ran.append("vectors")
        (out / "words.txt").write_text(self.corpus.read_text())

    def _part(self, name, out):
        self.ran.append(name)
        (out / "model").write_text(self.corpus.read_text())
        if name == self.failing:
            raise KeyboardInterrupt
        write_manifest(out, name, 1, [])

    def build(self, *parts, seed=0):
        self.ran = []
        stages.Build(self.data, self.work, self.out, seed=seed).run(parts)
        return self.ran


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    return Workshop(tmp_path, monkeypatch)


def test_only_the_wanted_part_reaches_the_bundle_and_a_second_run_does_nothing(workshop):
    assert workshop.build("dictionary") == ["vectors", "dictionary"]
    assert [part.name for part in workshop.out.iterdir()] == ["dictionary"]
    assert workshop.build("dictionary") == []


def test_changed_data_or_another_seed_builds_again(workshop):
    workshop.build("dictionary")
    workshop.corpus.write_text("second")
    assert workshop.build("dictionary") == ["vectors", "dictionary"]
    assert (workshop.out / "dictionary/model").read_text() == "second"
    assert workshop.build("dictionary", seed=1) == ["vectors", "dictionary"]


def test_a_damaged_result_is_built_again_and_an_equal_one_spares_the_later_stages(workshop):
    workshop.build("dictionary")
    (workshop.work / "vectors/words.txt").write_text("damaged")
    assert workshop.build("dictionary") == ["vectors"]
    (workshop.out / "dictionary/model").unlink()
    assert workshop.build("dictionary") == ["dictionary"]


def test_a_stopped_stage_leaves_the_older_part_and_the_next_run_resumes_there(workshop):
    workshop.build("ensemble", "dictionary")
    workshop.corpus.write_text("second")
    workshop.failing = "dictionary"
    with pytest.raises(KeyboardInterrupt):
        workshop.build("ensemble", "dictionary")
    assert {part.name for part in workshop.out.iterdir()} == {"ensemble", "dictionary"}
    assert list(read_manifest(workshop.out / "dictionary", "dictionary", 1).files) == ["model"]
    assert (workshop.out / "dictionary/model").read_text() == "first"
    workshop.failing = None
    assert workshop.build("ensemble", "dictionary") == ["dictionary"]


@pytest.mark.parametrize(
    ("part", "message"), [("vectors", "Unknown part"), ("learned", "--sources")]
)
def test_a_build_that_cannot_finish_is_refused_before_any_training(workshop, part, message):
    with pytest.raises(UsageError, match=message):
        workshop.build("ensemble", part)
    assert workshop.ran == []


def test_a_folder_of_other_files_is_not_replaced(workshop):
    notes = workshop.out / "ensemble/notes.txt"
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    with pytest.raises(UsageError, match="no part of a bundle"):
        workshop.build("ensemble")
    assert notes.read_text() == "mine"


def test_a_data_folder_without_corpora_is_refused(tmp_path):
    with pytest.raises(InputError, match="no train/ folder"):
        stages.Build(tmp_path, tmp_path / "work", tmp_path / "out").run(["ensemble"])


def test_a_missing_corpus_is_named_before_any_training(workshop, monkeypatch):
    monkeypatch.setattr(credits, "require", workshop.real_require)
    with pytest.raises(InputError, match="lacks train/bc2gm"):
        workshop.build("dictionary")
    assert workshop.ran == []
