"""The processes that throughput.py times. Each prints how many mentions it found."""

import os
import sys
from pathlib import Path

from harness import read_texts

HUMAN = 9606


def genelink_pipe(recognizer, linker, texts):
    import genelink

    nlp = genelink.load(recognizer=recognizer, linker=linker)
    print(sum(len(document.mentions) for document in nlp.pipe(read_texts(texts))))


def gilda_annotate(terms, texts):
    """Gilda's tagger splits sentences with NLTK's untrained Punkt, so it needs no NLTK data."""
    _keep_gilda_beside(terms)
    from gilda import Grounder
    from gilda.ner import annotate

    grounder = Grounder(terms)
    grounder.gilda_disambiguators = {}  # or it downloads its models
    print(sum(len(annotate(text, grounder=grounder)) for text in read_texts(texts)))


def write_gilda_terms(terms):
    """The human names of genelink's gene table, as Gilda's own terms file. This isn't timed."""
    _keep_gilda_beside(terms)
    from gilda import Term, dump_terms
    from gilda.process import normalize

    from genelink.kb.store import GeneTable

    table = GeneTable()
    entries = []
    for row in (table.taxa == HUMAN).nonzero()[0].tolist():
        symbol = table.symbol(row)
        for _, name, _ in table.names(row):
            if (key := normalize(name)).strip():
                status = "name" if name == symbol else "synonym"
                gene = ("EGID", table.ids[row], symbol)
                entries.append(Term(key, name, *gene, status, "ncbi", str(HUMAN)))
    dump_terms(entries, terms)
    print(len(entries))


def _keep_gilda_beside(terms):
    """Importing Gilda makes folders in the home folder, and uses any models that it finds there."""
    os.environ["PYSTOW_HOME"] = os.environ["ADEFT_HOME"] = str(Path(terms).parent)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (genelink_pipe, gilda_annotate, write_gilda_terms)}
    jobs[sys.argv[1]](*sys.argv[2:])
