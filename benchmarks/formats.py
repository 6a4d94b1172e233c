"""Reading and writing as a share of an `annotate` run, and memory as a file grows tenfold.

Each bulk format is read and written back in its own format, or as Parquet if it is input only.
A run's cost is that of reading and writing, plus that of annotating the same abstracts, which is
measured once. Peak memory is that of reading and writing alone, since the models would hide it.
"""

import copy
import gzip
import json
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import harness

import genelink
from genelink import formats
from genelink.formats.labels import one_line, titled
from genelink.pipeline import MAX_TEXT_LENGTH

SIZES = (3_000, 30_000)
# An input's name, and the output's.
CASES = {
    "PubMed XML, gzipped, to Parquet": ("pubmed.xml.gz", "out.parquet"),
    "MEDLINE to gene list": ("in.nbib", "out.genes.csv"),
    "RIS to JSON Lines": ("in.ris", "out.jsonl"),
    "JSON Lines": ("in.jsonl", "out.jsonl"),
    "PubTator": ("in.pubtator", "out.pubtator"),
    "BioC XML": ("in.xml", "out.xml"),
    "BioC JSON": ("in.json", "out.json"),
    "CSV to CSV by mention": ("in.csv", "out.csv"),
    "Parquet": ("in.parquet", "out.parquet"),
}


def annotate(folder, arguments):
    """Annotates the sample as a whole command would, and keeps the answers for the writers."""
    texts = harness.sample_abstracts(arguments.data, SIZES[0], arguments.seed)
    documents = [titled(*one_line(text).partition(". ")[::2]) for text in texts]
    start = time.process_time()
    nlp = genelink.load(recognizer=arguments.recognizer, linker=arguments.linker)
    nlp.annotate("TP53 is mutated.")
    loaded = time.process_time()
    answers = list(nlp.pipe(documents))
    print(json.dumps([loaded - start, time.process_time() - loaded]))
    formats.write_documents(answers, folder / "answers.jsonl")


def numbered(answers, count):
    for number, answer in enumerate(islice(cycle(answers), count), 1):
        document = copy.copy(answer)
        document.id, document.extras = str(number), {}
        end = len(document.text) if document.title_end is None else document.title_end
        yield document, document.text[:end], document.text[end + 1 :]


def pubmed_frames(data):
    """Real records with their title and abstract cut out: most of a record is other markup."""
    for path in sorted((data / "formats" / "pubmed_xml").glob("pubmed21n1*.xml.gz")):
        for record in gzip.decompress(path.read_bytes()).decode().split("<PubmedArticle>")[1:]:
            if "<Abstract>" in record and "</ArticleTitle>" in record:
                before, _, rest = record.partition("<ArticleTitle")
                between = rest.partition("</ArticleTitle>")[2].partition("<Abstract>")[0]
                after = rest.partition("</Abstract>")[2].partition("</PubmedArticle>")[0]
                yield before, between, after


def write_input(folder, name, count, data):
    records = numbered(list(formats.read_documents(folder / "answers.jsonl")), count)
    path = folder / name
    if name == "pubmed.xml.gz":
        with gzip.open(path, "wt", 6, encoding="utf-8") as file:
            file.write("<PubmedArticleSet>\n")
            for (_, title, abstract), frame in zip(records, cycle(pubmed_frames(data))):
                file.write(
                    f"<PubmedArticle>{frame[0]}<ArticleTitle>{escape(title)}</ArticleTitle>"
                    f"{frame[1]}<Abstract><AbstractText>{escape(abstract)}</AbstractText>"
                    f"</Abstract>{frame[2]}</PubmedArticle>\n"
                )
            file.write("</PubmedArticleSet>\n")
    elif path.suffix in (".nbib", ".ris", ".csv"):
        with path.open("w", encoding="utf-8") as file:
            file.writelines(export(path.suffix, records, data))
    else:
        formats.write_documents((document for document, _, _ in records), path)


def export(extension, records, data):
    """MEDLINE and RIS get the authors, addresses and keywords of real exports."""
    if extension == ".csv":
        yield "PMID,Title,Abstract\n"
        for document, *texts in records:
            yield ",".join([document.id, *('"' + t.replace('"', '""') + '"' for t in texts)]) + "\n"
        return
    sample = (
        "ris/_baseline_embase.ris" if extension == ".ris" else "medline_nbib/_baseline_pubmed.ris"
    )
    real = (data / "formats" / sample).read_text(encoding="utf-8").strip().split("\n\n")
    for (_, title, abstract), record in zip(records, cycle(real)):
        first, *rest = record.strip().replace("\n      ", "\v").split("\n")
        kept = [line for line in rest if line[:4] not in ("TI  ", "T1  ", "AB  ", "N2  ")]
        lines = [first, f"TI  - {title}", f"AB  - {abstract}", *kept]
        yield "\n".join(lines).replace("\v", "\n      ") + "\n\n"


def convert(folder, name, output):
    """Reads and writes with the answers put in between. Prints the two costs."""
    answers = [document.mentions for document in formats.read_documents(folder / "answers.jsonl")]
    reading = count = 0
    start = time.process_time()
    documents = formats.read_documents(folder / name, max_length=MAX_TEXT_LENGTH)
    with formats.open_file_writer(folder / output) as write:
        while True:
            before = time.process_time()
            batch = list(islice(documents, 250))
            reading += time.process_time() - before
            if not batch:
                break
            for document in batch:
                document.mentions = answers[count % len(answers)]
                write(document)
                count += 1
    print(json.dumps([count, reading, time.process_time() - start - reading]))


def main():
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--only", default="", help="run the cases whose name holds this")
    parser.add_argument("--step", nargs="+", help="used by the benchmark itself")
    arguments = parser.parse_args()
    match arguments.step:
        case ["annotate", folder]:
            return annotate(Path(folder), arguments)
        case ["input", folder, name, count]:
            return write_input(Path(folder), name, int(count), arguments.data)
        case ["convert", folder, name, output]:
            return convert(Path(folder), name, output)

    def step(*words):
        return harness.measure([sys.executable, *sys.argv, "--step", *map(str, words)])

    print(harness.pin_to_one_core())
    with tempfile.TemporaryDirectory() as folder:
        loading, annotating = json.loads(step("annotate", folder).output)
        each = annotating / SIZES[0]
        print(f"Loading takes {loading:.2f} s, and annotating {each * 1e6:,.0f} µs a record.\n")
        memory = (f"MB at {size:,}" for size in SIZES)
        harness.print_header("Format", "Read, µs", "Write, µs", "Share of the run", *memory)
        for title, (name, output) in CASES.items():
            if arguments.only not in title:
                continue
            peaks = []
            for size in SIZES:
                step("input", folder, name, size)
                runs = [step("convert", folder, name, output) for _ in range(arguments.repeats)]
                run = harness.median_run(runs)
                peaks.append(f"{run.peak_megabytes:.0f}")
                count, reading, writing = json.loads(run.output)
                if count != size:
                    sys.exit(f"{name} gave {count} documents, not {size}.")
            share = (reading + writing) / (reading + writing + each * count)
            costs = (f"{seconds / count * 1e6:.0f}" for seconds in (reading, writing))
            harness.print_row(title, *costs, f"{share:.0%}", *peaks)
    return None


if __name__ == "__main__":
    main()
