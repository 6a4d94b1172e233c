"""The real command over a tiny pipeline that a test can hold up or crash.

It is a script, so that worker processes, which import it again, get the same pipeline. Dask
workers preload it. Each load and each hold leaves a file, named by its process, in $SIGNALS.
"""

import os
import re
import time
from pathlib import Path

import genelink
from genelink import Gene, Pipeline
from genelink.cli import main
from genelink.document import Span

GENES = {"TP53": 7157, "MDM2": 4193, "EGFR": 1956, "KRAS": 3845}


def signal_file(name):
    return Path(os.environ["SIGNALS"], name)


class Recognizer:
    def recognize(self, texts):
        for parsed in texts:
            if parsed.text == "hold" and not signal_file("go").exists():
                signal_file(f"held-{os.getpid()}").touch()
                while not signal_file("go").exists():
                    time.sleep(0.02)
            elif parsed.text == "die":
                os._exit(9)
            elif parsed.text == "bug":
                raise IndexError("a bug")
        return [[Span(*m.span()) for m in re.finditer("|".join(GENES), t.text)] for t in texts]


class Linker:
    def link(self, texts, spans):
        rows = zip(texts, spans, strict=True)
        names = ([text.text[span.start : span.end] for span in row] for text, row in rows)
        return [[[Gene(GENES[name], name, 9606, 0.9)] for name in row] for row in names]


def load(bundle=None, **options):
    with signal_file(f"loads-{os.getpid()}").open("a") as file:
        file.write("x")
    provenance = {"bundle": os.environ.get("BUNDLE", "one"), "options": options}
    pipeline = Pipeline(Recognizer(), Linker(), provenance)
    pipeline.itself = pipeline  # The real one has cycles too.
    return pipeline


genelink.load = load

if __name__ == "__main__":
    main()
