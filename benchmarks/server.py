"""Time `genelink serve` beside the library: the same core, the same abstracts, the same run."""

import http.client
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from multiprocessing import get_context

import harness

WARM_UP = 50
"""Abstracts that each side answers before its clock starts."""


def library_rate(texts, options):
    """Runs in a fresh process, so that its caches are as cold as a fresh server's."""
    import genelink

    nlp = genelink.load(**options)
    list(nlp.pipe(texts[:WARM_UP]))
    start = time.perf_counter()
    count = sum(1 for _ in nlp.pipe(texts[WARM_UP:]))
    return count / (time.perf_counter() - start)


@contextmanager
def serving():
    command = [*harness.GENELINK, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline()
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", greeting)):
                sys.exit(greeting + server.stderr.read())
            yield int(port[1])
        finally:
            server.terminate()


def send(port, bodies):
    """One client, which waits for each answer. Gives each request's status and seconds."""
    results = []
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        for body in bodies:
            start = time.perf_counter()
            connection.request("POST", "/annotate", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            results.append((response.status, time.perf_counter() - start))
    return results


def load_server(port, bodies, clients):
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        shares = pool.map(lambda n: send(port, bodies[n::clients]), range(clients))
        results = [result for share in shares for result in share]
    return len(bodies) / (time.perf_counter() - start), results


def one_round(texts, options, clients, other_cores):
    with get_context("spawn").Pool(1) as pool:
        library = pool.apply(library_rate, (texts, options))
    bodies = [json.dumps({"text": text, **options}).encode() for text in texts]
    own_core = os.sched_getaffinity(0)
    with serving() as port:
        os.sched_setaffinity(0, other_cores or own_core)  # only the clients move
        send(port, bodies[:WARM_UP])
        rate, results = load_server(port, bodies[WARM_UP:], clients)
        os.sched_setaffinity(0, own_core)
    return rate / library, library, rate, results


def main():
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--abstracts", type=int, default=5000)
    parser.add_argument("--clients", type=int, default=16)
    args = parser.parse_args()
    cores = os.sched_getaffinity(0)
    print(harness.pin_to_one_core())
    other_cores = cores - os.sched_getaffinity(0)
    texts = harness.sample_abstracts(args.data, args.abstracts + WARM_UP, args.seed)
    options = {"recognizer": args.recognizer, "linker": args.linker}
    rounds = [one_round(texts, options, args.clients, other_cores) for _ in range(args.repeats)]
    ratio, library, rate, results = harness.median_run(rounds)
    seconds = sorted(seconds for _, seconds in results)
    statuses = Counter(status for *_, each in rounds for status, _ in each)
    print(f"{args.abstracts:,} abstracts (seed {args.seed}); {args.clients} clients.\n")
    harness.print_header(
        "Library, abstracts/s", "Server, abstracts/s", "Ratio", "Median (ms)", "99% (ms)", "Errors"
    )
    harness.print_row(
        f"{library:.0f}",
        f"{rate:.0f}",
        f"{ratio:.2f}",
        *(f"{seconds[int(len(seconds) * share)] * 1000:.0f}" for share in (0.5, 0.99)),
        statuses.total() - statuses[200],
    )


if __name__ == "__main__":
    main()
