"""Score the systems of throughput.py on the test set of BioCreative II Gene Normalization."""

import tempfile
from pathlib import Path

import harness
from systems import GENELINK, GILDA, OGER, PAPERS, Systems

from genelink.evaluate.biocreative import read_lexicon_ids
from genelink.evaluate.gold import read_gold
from genelink.formats import read_documents


def main():
    args = harness.argument_parser(__doc__, "accuracy.json").parse_args()
    gold = read_gold(args.data / "test" / "bc2gn")
    lexicon = read_lexicon_ids(args.data / "train" / "entrezGeneLexicon.list")
    results = {}
    print(f"{len(gold.documents)} abstracts; human genes of the task's lexicon.\n")
    harness.print_header("System", "Precision", "Recall", "F1", "95% interval")
    with tempfile.TemporaryDirectory() as folder:
        texts, output = Path(folder, "texts.jsonl"), Path(folder, "output.jsonl")
        harness.write_texts(texts, (document.text for document in gold.documents))
        systems = Systems(args, Path(folder), ["--species", "human"])
        for system in (GENELINK, *PAPERS, GILDA, OGER):
            harness.measure(systems.command(system, texts, output))
            score = gold.scores(list(read_documents(output)), lexicon)["ids"]
            measures = {name: 100 * getattr(score, name) for name in ("precision", "recall", "f1")}
            low, high = (100 * bound for bound in score.intervals().f1)
            results[system] = {**measures, "interval": [low, high]}
            cells = (f"{value:.1f}" for value in measures.values())
            harness.print_row(system, *cells, f"{low:.1f}–{high:.1f}")
    harness.save(args.json, systems=results)


if __name__ == "__main__":
    main()
