"""Time single calls on one core: a sentence, a name, long texts and the worst kinds of text."""

import json
import random
import re
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import harness

_WORDS_IN_A_SHORT_ABSTRACT = 100
_SYMBOL = re.compile(r"\b[A-Z][A-Za-z]{1,5}\d{1,2}\b")


def cases(args):
    """Each case's name, method and inputs. No input recurs, so no call gets a cached answer."""
    count = max(args.calls * 4, args.words * 11 // _WORDS_IN_A_SHORT_ABSTRACT)
    abstracts = harness.sample_abstracts(args.data, count, args.seed)
    symbols = list(dict.fromkeys(name for text in abstracts for name in _SYMBOL.findall(text)))
    words = (word for text in abstracts for word in text.split())
    paper = " ".join(islice(words, args.words))
    chance = random.Random(args.seed)
    rows = ("\t".join(chance.choices(symbols, k=10)) for _ in range(args.words // 10))

    yield "One sentence", "annotate", [text.split(". ")[0] for text in abstracts[: args.calls]]
    yield "`link` on one name", "link", symbols[: args.calls]
    yield f"{args.words:,} words", "annotate", [paper]
    yield f"{args.words * 10:,} words", "annotate", [" ".join(islice(words, args.words * 10))]
    yield "One endless sentence", "annotate", [re.sub(r"[.!?]", "", paper)]
    yield "A table of symbols", "annotate", ["\n".join(rows)]
    yield "DNA, with no spaces", "annotate", ["".join(chance.choices("ACGT", k=len(paper)))]


def time_calls(recognizer, linker, method, path):
    """Runs in a process of its own, so that the peak memory is this case's."""
    import genelink

    nlp = genelink.load(recognizer=recognizer, linker=linker)
    nlp.annotate("The first call on TP53 loads what is loaded lazily.")
    seconds, characters = [], []
    for text in harness.read_texts(path):
        start = time.process_time()
        getattr(nlp, method)(text)
        seconds.append(time.process_time() - start)
        characters.append(len(text))
    print(json.dumps([len(seconds), statistics.median(characters), statistics.median(seconds)]))


def main():
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--words", type=int, default=50_000, help="the length of the long texts")
    parser.add_argument("--calls", type=int, default=500, help="how many sentences and names")
    args = parser.parse_args()
    print(harness.pin_to_one_core(), end="\n\n")
    harness.print_header("Input", "Calls", "Characters", "CPU ms a call", "Peak memory (MB)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.jsonl")
        for name, method, texts in cases(args):
            harness.write_texts(path, texts)
            command = [
                sys.executable,
                __file__,
                "child",
                args.recognizer,
                args.linker,
                method,
                path,
            ]
            run = harness.median_run([harness.measure(command) for _ in range(args.repeats)])
            calls, characters, seconds = json.loads(run.output)
            harness.print_row(
                name,
                calls,
                f"{characters:,.0f}",
                f"{1000 * seconds:,.2f}",
                f"{run.peak_megabytes:.0f}",
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["child"]:
        time_calls(*sys.argv[2:])
    else:
        main()
