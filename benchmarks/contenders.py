"""The systems that genelink is compared with, each as a process that does genelink's whole job.

    python contenders.py gilda|lean_gilda|oger|bert TERMS INPUT OUTPUT

Each reads JSON Lines texts, from a file or a folder, and writes records shaped as genelink's.
"""

import json
import os
import sys
from pathlib import Path

from harness import read_texts

HUMAN = 9606
_GILDA_TERMS, _LEAN_TERMS, _OGER_TERMS = "gilda.tsv.gz", "lean.tsv.gz", "oger.tsv"
_BERT_MAX_TOKENS = 512


def gilda(terms, file=_GILDA_TERMS):
    """Gilda's tagger splits sentences with NLTK's untrained Punkt, so it needs no NLTK data."""
    _keep_gilda_in(terms)
    from gilda import Grounder
    from gilda.ner import annotate
    from nltk.tokenize import PunktSentenceTokenizer

    grounder = Grounder(str(terms / file))
    grounder.gilda_disambiguators = {}  # or it downloads its models
    split = PunktSentenceTokenizer().span_tokenize  # or it makes one for every text
    return lambda text: [
        (found.start, found.end, [found.matches[0].term.id])
        for found in annotate(text, grounder=grounder, sent_split_fun=split)
    ]


def lean_gilda(terms):
    """Gilda is faster with the symbols, synonyms and official names alone."""
    return gilda(terms, _LEAN_TERMS)


def oger(terms):
    """OGER doesn't rank, so a mention has every gene that bears its name."""
    from oger.doc.document import Article

    server = _oger_server(terms)

    def annotate(text):
        article = Article("", tokenizer=server.conf.text_processor)
        article.add_section("abstract", text)
        server.process(article)
        genes = {}
        for entity in article.iter_entities():
            genes.setdefault((entity.start, entity.end), []).append(entity.cid)
        return [(*span, ids) for span, ids in genes.items()]

    return annotate


def bert(terms):
    """The forward pass alone, with random weights: a floor for the time of a transformer tagger.

    A word or a punctuation mark counts as one token, which is fewer than WordPiece gives.
    """
    import re

    import torch
    from transformers import BertConfig, BertModel

    torch.set_num_threads(1)
    model = BertModel(BertConfig()).eval()

    @torch.inference_mode()
    def annotate(text):
        tokens = torch.randint(model.config.vocab_size, (1, len(re.findall(r"\w+|\S", text))))
        for window in tokens.split(_BERT_MAX_TOKENS, dim=1):
            model(window)
        return []

    return annotate


def write_terms(terms):
    """The human names of genelink's gene table, in each system's own files. This isn't timed."""
    _keep_gilda_in(terms)
    from gilda import Term, dump_terms
    from gilda.process import normalize

    from genelink.kb.store import GeneTable, NameKind

    table, entries, lean = GeneTable(), [], []
    lean_kinds = NameKind.SYMBOL | NameKind.SYNONYM | NameKind.FULL_NAME
    for row in (table.taxa == HUMAN).nonzero()[0].tolist():
        symbol = table.symbol(row)
        for _, name, kind in table.names(row):
            if any(map(str.isalnum, key := normalize(name))):
                status = "name" if name == symbol else "synonym"
                gene = ("EGID", str(table.ids[row]), symbol)
                entries.append(Term(key, name, *gene, status, "ncbi", str(HUMAN)))
                if kind & lean_kinds:
                    lean.append(entries[-1])
    dump_terms(lean, terms / _LEAN_TERMS)
    dump_terms(entries, terms / _GILDA_TERMS)
    rows = (f"{term.id}\t{term.text}\tgene\t{term.entry_name}\n" for term in entries)
    (terms / _OGER_TERMS).write_text("".join(rows).replace("\\", "\\\\"), encoding="utf-8")
    _oger_server(terms).conf.ensure_cached_termlist()  # the index that its later starts load
    print(len(entries), len(lean))


def _oger_server(terms):
    from oger.ctrl.router import PipelineServer, Router

    return PipelineServer(Router(termlist_path=str(terms / _OGER_TERMS), termlist_field_format="4"))


def _keep_gilda_in(terms):
    """Importing Gilda makes folders in the home folder, and uses any models that it finds there."""
    os.environ["PYSTOW_HOME"] = os.environ["ADEFT_HOME"] = str(terms)


def write_records(annotate, source, output):
    paths = sorted(source.iterdir()) if source.is_dir() else [source]
    texts = (text for path in paths for text in read_texts(path))
    with output.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts, 1):
            mentions = [
                {"start": a, "end": b, "text": text[a:b], "genes": [{"id": int(i)} for i in ids]}
                for a, b, ids in annotate(text)
            ]
            file.write(json.dumps({"id": str(number), "text": text, "mentions": mentions}) + "\n")


if __name__ == "__main__":
    job, terms, *files = sys.argv[1], *map(Path, sys.argv[2:])
    if job == "terms":
        write_terms(terms)
    else:
        systems = {system.__name__: system for system in (gilda, lean_gilda, oger, bert)}
        write_records(systems[job](terms), *files)
