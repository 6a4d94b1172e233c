import random

import pytest

# Slashes give the POS tags; NAME stands for a gene name.
FRAMES = [
    "The/DT NAME binds/VBZ DNA/NN ./.",
    "Strong/JJ activation/NN of/IN NAME was/VBD seen/VBN ./.",
    "We/PRP cloned/VBD NAME from/IN liver/NN ./.",
    "The/DT disease/NN was/VBD seen/VBN in/IN 12/CD patients/NNS ./.",
    "A/DT short/JJ walk/NN helps/VBZ ./.",
]


def write_genetag(folder, size, seed):
    choose = random.Random(seed)
    corpus, gold = [], []
    for number in range(size):
        symbol = "".join(choose.choices("BDFHKLMPRS", k=3)) + str(choose.randrange(9))
        name = [symbol, *choose.choice([[], ["kinase"], ["receptor"]])]
        tokens = choose.choice(FRAMES).split()
        if "NAME" in tokens:
            at = tokens.index("NAME")
            tokens[at : at + 1] = [f"{word}/NEWGENE" for word in name]
            gold.append(f"@@{number}|{at} {at + len(name) - 1}|{' '.join(name)}\n")
        corpus.append(f"@@{number} {' '.join(tokens)}\n")
    folder.mkdir(parents=True)
    (folder / "TAGGED_GENE_CORPUS").write_text("".join(corpus))
    (folder / "Gold.format").write_text("".join(gold))
    (folder / "Correct.Data").write_text("")


@pytest.fixture(scope="session")
def made_up_data(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for seed, split in enumerate(["train/genetag/train", "train/genetag/devtest", "test/genetag"]):
        write_genetag(data / split, 100, seed)
    for split in "train", "test":
        (data / split / "genia-pos").mkdir()
        lines = "\n".join(FRAMES * 10).replace("NAME", "IL-2/NN")
        (data / split / "genia-pos" / f"GENIA{split}.pos").write_text(lines)
    return data
