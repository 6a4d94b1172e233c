"""The command lines of the systems that are timed and scored."""

import sys
from pathlib import Path

import harness

GENELINK, GILDA, OGER, BERT = "genelink", "Gilda", "OGER", "BERT-base forward pass"
LEAN_GILDA = "Gilda with fewer names"
PAPERS = {
    "2005 ensemble + cosine": ["--recognizer", "ensemble", "--linker", "cosine"],
    "2012 dictionary + cosine": ["--recognizer", "dictionary", "--linker", "cosine"],
}
_CONTENDERS = [sys.executable, Path(__file__).with_name("contenders.py")]
_JOBS = {GILDA: "gilda", LEAN_GILDA: "lean_gilda", OGER: "oger", BERT: "bert"}


class Systems:
    """Writes the dictionary of Gilda and OGER into `folder` when it is made."""

    def __init__(self, args, folder, genelink_options=()):
        self._terms = folder
        self._shared_options = ["--to", "jsonl", *genelink_options]
        self._options = {GENELINK: ["--recognizer", args.recognizer, "--linker", args.linker]}
        self._options |= PAPERS
        counts = harness.measure([*_CONTENDERS, "terms", folder]).output
        self.names, self.fewer_names = map(int, counts.split())

    def command(self, system, source, output, workers=1):
        """From a file to a file or, for a folder, to what the system makes of one."""
        if system in _JOBS:
            return [*_CONTENDERS, _JOBS[system], self._terms, source, output]
        output = f"{output}/" if source.is_dir() else output
        options = [*self._options[system], *self._shared_options, "--workers", str(workers)]
        return [*harness.GENELINK, "annotate", source, "-o", output, *options]
