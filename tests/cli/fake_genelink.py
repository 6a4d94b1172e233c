"""The real command over a tiny recognizer, linker and gene table.

It is a script, so that worker processes, which import it again, get the same parts.
"""

import os
import re

import genelink
from genelink import Candidate, Evidence, Gene, Pipeline, loading
from genelink.cli import main
from genelink.document import Span

GENES = {"TP53": Gene(7157, "TP53", 9606, 0.99), "Trp53": Gene(22059, "Trp53", 10090, 0.9)}


class Recognizer:
    def recognize(self, texts):
        if any(parsed.text == "die" for parsed in texts):
            os._exit(9)
        return [
            [
                Span(*name.span(), "FamilyName" if name[0] == "Wnt" else "Gene")
                for name in re.finditer("TP53|Trp53|XYZ1|Wnt", parsed.text)
            ]
            for parsed in texts
        ]


class Linker:
    def link(self, texts, spans):
        names = [
            [t.text[s.start : s.end] for s in row] for t, row in zip(texts, spans, strict=True)
        ]
        return [[[GENES[name]] if name in GENES else [] for name in row] for row in names]

    def rank(self, name, context):
        evidence = Evidence("p53", "exact", species_cue=context or None)
        found = GENES.values() if name == "p53" else ()
        return [Candidate(g.id, g.symbol, "p53", g.taxon, g.confidence, evidence) for g in found]


class Table:
    groups = (0, 0)

    def row(self, gene_id):
        return {7157: 0, 22059: 1}.get(gene_id)

    def taxon_name(self, taxon):
        return {9606: "human", 10090: "mouse"}[taxon]


genelink.load = lambda bundle=None, **chosen: Pipeline(Recognizer(), Linker(), {"options": chosen})
loading.open_table = lambda kb, bundle: Table()

if __name__ == "__main__":
    main()
