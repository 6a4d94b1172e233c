"""Time the Python calls on one core: sentences, names, long texts and the worst kinds of text."""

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


def gene_names(count, seed):
    """Distinct names of any kind and species from the gene table, a tenth of them misspelt."""
    from genelink.kb.store import GeneTable

    table, chance, names = GeneTable(), random.Random(int(seed)), {}
    while len(names) < int(count):
        name = chance.choice(table.names(chance.randrange(len(table)))).name
        if len(name) > 3 and chance.random() < 0.1:
            dropped = chance.randrange(len(name))
            name = name[:dropped] + name[dropped + 1 :]
        names[name] = None
    print(json.dumps(list(names)))


def cases(args):
    """Each case's name, method and inputs. No input recurs, so no call gets a cached answer."""
    count = max(args.calls, args.abstracts, args.words * 11 // _WORDS_IN_A_SHORT_ABSTRACT)
    abstracts = harness.sample_abstracts(args.data, count, args.seed)
    symbols = list(dict.fromkeys(name for text in abstracts for name in _SYMBOL.findall(text)))
    words = (word for text in abstracts for word in text.split())
    paper = " ".join(islice(words, args.words))
    chance = random.Random(args.seed)
    rows = ("\t".join(chance.choices(symbols, k=10)) for _ in range(args.words // 10))
    names = harness.measure(child(gene_names, args.names, args.seed)).output
    bases = "".join(chance.choices("ACGT", k=len(paper)))

    sentences = [text.split(". ")[0] for text in abstracts[: args.calls]]
    yield "`annotate` on one sentence", "annotate", sentences
    yield "`annotate` on one abstract", "annotate", abstracts[: args.calls]
    yield "`pipe` on abstracts", "pipe", abstracts[: args.abstracts]
    yield "`link` on one name", "link", json.loads(names)
    yield f"{args.words:,} words", "annotate", [paper]
    yield f"{args.words * 10:,} words", "annotate", [" ".join(islice(words, args.words * 10))]
    yield "One endless sentence", "annotate", [re.sub(r"[.!?]", "", paper)]
    yield "A table of symbols", "annotate", ["\n".join(rows)]
    yield "One list of symbols", "annotate", [", ".join(chance.choices(symbols, k=args.words))]
    yield "DNA, with no spaces", "annotate", [bases]
    yield "DNA, in blocks of ten", "annotate", [" ".join(re.findall(".{10}", bases))]
    yield "Brackets that never close", "annotate", [paper.replace(")", "(")]


def time_calls(recognizer, linker, method, path):
    """Runs in a process of its own, so that the peak memory is this case's."""
    import genelink

    nlp = genelink.load(recognizer=recognizer, linker=linker)
    nlp.annotate("The first call on TP53 loads what is loaded lazily.")
    texts = list(harness.read_texts(path))
    answers = nlp.pipe(texts) if method == "pipe" else map(getattr(nlp, method), texts)
    seconds, last = [], time.process_time()
    for _ in answers:
        seconds.append((now := time.process_time()) - last)
        last = now
    typical = statistics.mean if method == "pipe" else statistics.median  # pipe works in batches
    result = {"texts": len(texts), "characters": statistics.median(map(len, texts))}
    print(json.dumps({**result, "seconds_each": typical(seconds), "seconds": sum(seconds)}))


def child(job, *args):
    return [sys.executable, __file__, job.__name__, *map(str, args)]


def main():
    parser = harness.argument_parser(__doc__, "latency.json")
    parser.set_defaults(repeats=1)
    parser.add_argument("--words", type=int, default=50_000, help="the length of the long texts")
    parser.add_argument("--calls", type=int, default=500, help="how many calls of annotate")
    parser.add_argument("--abstracts", type=int, default=5000, help="how many go through pipe")
    parser.add_argument("--names", type=int, default=100_000, help="how many go through link")
    args = parser.parse_args()
    print(machine := harness.pin_to_one_core(), end="\n\n")
    harness.print_header(
        "Input", "Texts", "Characters each", "CPU ms each", "CPU s in all", "Peak memory (MB)"
    )
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.jsonl")
        for name, method, texts in cases(args):
            harness.write_texts(path, texts)
            command = child(time_calls, args.recognizer, args.linker, method, path)
            run = harness.median_run([harness.measure(command) for _ in range(args.repeats)])
            result = results[name] = json.loads(run.output)
            result["peak_megabytes"] = run.peak_megabytes
            harness.print_row(
                name,
                f"{result['texts']:,}",
                f"{result['characters']:,.0f}",
                f"{1000 * result['seconds_each']:,.2f}",
                f"{result['seconds']:.2f}",
                f"{run.peak_megabytes:.0f}",
            )
    short, long = (
        results[f"{words:,} words"]["seconds"] for words in (args.words, args.words * 10)
    )
    print(f"\nTen times the words take {long / short:.1f} times as long.")
    harness.save(args.json, machine=machine, seed=args.seed, cases=results)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (gene_names, time_calls)}
    if sys.argv[1:] and sys.argv[1] in jobs:
        jobs[sys.argv[1]](*sys.argv[2:])
    else:
        main()
