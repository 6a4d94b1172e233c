import json
import signal
import time

import pytest

GOOD = '{"id": "a", "text": "TP53"}\n'
MANY = "".join(json.dumps({"text": f"{'x' * (n % 7)} TP53", "n": n}) + "\n" for n in range(6000))


def names(record):
    return [record["text"][m["start"] : m["end"]] for m in record["mentions"]]


def test_a_pipe_gets_json_lines_with_the_options_used(fake):
    [record] = fake.records("annotate", "--text", "TP53 is mutated.", "--threshold", "0.7")
    assert record.pop("provenance")["options"]["threshold"] == 0.7
    gene = {"id": 7157, "symbol": "TP53", "taxon": 9606, "confidence": 0.99}
    mention = {"start": 0, "end": 4, "text": "TP53", "type": "Gene", "genes": [gene]}
    assert record == {"id": "1", "text": "TP53 is mutated.", "mentions": [mention]}


def test_inputs_of_every_format_come_out_in_order(fake, tmp_path):
    (tmp_path / "paper.txt").write_bytes("\ufeffα\r\nTP53\r\n".encode())
    (tmp_path / "b").write_text("9|t|Wnt\n9|a|XYZ1\n\n9|t|None\n")
    records = fake.records("annotate", "paper.txt", "-", "b", input=GOOD + '{"text": ""}')
    assert [(r["id"], names(r)) for r in records] == [
        ("paper", ["TP53"]),
        ("a", ["TP53"]),
        ("3", []),
        ("9", ["Wnt", "XYZ1"]),
        ("9", []),
    ]
    assert records[0]["text"] == "α\r\nTP53\r\n"


@pytest.mark.parametrize("args", [["--text", ""], []])
def test_empty_text_is_fine(fake, args):
    assert [(r["text"], r["mentions"]) for r in fake.records("annotate", *args)] == [("", [])]


def test_pubtator_in_place_replaces_genes_and_keeps_the_rest(fake, tmp_path):
    path = tmp_path / "in.PubTator"
    path.write_text("1|t|TP53, Wnt\n1|a|in mice\n1\t0\t2\tTP\tGene\t5\n1\t13\t17\tmice\tSpecies\t1")
    fake("annotate", path.name, "-o", path.name)
    assert path.read_text().splitlines()[2:] == [
        "1\t0\t4\tTP53\tGene\t7157",
        "1\t6\t9\tWnt\tFamilyName\t-",
        "1\t13\t17\tmice\tSpecies\t1",
        "",
    ]


def test_awkward_ids_and_text_fit_pubtator(fake):
    record = json.dumps({"id": "a|b\tc", "text": "\ud800\n\x1bTP53"})
    assert fake("annotate", "--to", "pubtator", input=record).stdout == (
        "a_b c|t|\ufffd  TP53\na_b c|a|\na_b c\t3\t7\tTP53\tGene\t7157\n\n"
    )


def test_a_terminal_gets_highlights_and_a_table_and_obeys_no_text(fake):
    shown = fake.on_terminal("annotate", "--text", "[red]TP53 TP53 Wnt XYZ1 \x1b[2J :smile: [/x]")
    assert "[red]\x1b[1;32mTP53\x1b[0m" in shown
    assert r"\x1b[2J :smile: [/x]" in shown
    rows = [line.split() for line in shown.splitlines()]
    assert ["TP53", "2", "TP53", "7157", "human", "0.99"] in rows
    assert ["Wnt", "1", "(family)", "-"] in rows
    assert ["XYZ1", "1", "(not", "linked)", "-"] in rows


def test_a_malformed_record_is_reported_and_the_others_keep_their_numbers(fake, tmp_path):
    (tmp_path / "in").write_text(GOOD + '{"text": \n{"text": "Wnt"}\n')
    result = fake("annotate", "in", status=3)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["a", "3"]
    assert "in, line 2: not valid JSON" in result.stderr
    assert "skipped 1 record." in result.stderr


def test_an_input_is_not_replaced_if_a_record_would_be_lost(fake, tmp_path):
    (tmp_path / "in.jsonl").write_text(GOOD + "broken\n")
    fake("annotate", "in.jsonl", "-o", "in.jsonl", status=1)
    assert (tmp_path / "in.jsonl").read_text() == GOOD + "broken\n"


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["good", "gone\x1b[2J"], 1, r"gone\x1b[2J: cannot be read: No such file"),
        (["good", "paper"], 1, "paper: this is an RTF"),
        (["-", "good"], 1, "standard input: this is XML"),
        (["-", "--from", "jsonl"], 1, "No record could be read"),
        (["good", "--to", "bioc"], 2, "Choose one of: jsonl, pubtator"),
        (["good", "-o", "out.doc"], 2, "which format"),
        (["good", "--workers", "0"], 2, "--workers"),
    ],
)
def test_a_failed_run_says_why_and_keeps_the_older_output(fake, tmp_path, args, status, message):
    files = {"good": GOOD, "paper": "{\\rtf1", "out.jsonl": "old"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    result = fake("annotate", "-o", "out.jsonl", *args, input="<a>TP53</a>", status=status)
    assert message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_from_text_overrides_recognition(fake):
    [record] = fake.records("annotate", "--from", "text", input="<p>TP53</p>")
    assert names(record) == ["TP53"]


def test_dev_stdout_appends_to_the_file_that_the_shell_opened(fake, tmp_path):
    (tmp_path / "log").write_text("old\n")
    with (tmp_path / "log").open("a") as log:
        fake("annotate", "-o", "/dev/stdout", input=GOOD, stdout=log)
    old, new = (tmp_path / "log").read_text().splitlines()
    assert (old, json.loads(new)["id"]) == ("old", "a")


def test_appending_to_an_input_is_refused(fake, tmp_path):
    (tmp_path / "in").write_text(GOOD)
    with (tmp_path / "in").open("a") as file:
        fake("annotate", "in", stdout=file, status=2)
    assert (tmp_path / "in").read_text() == GOOD


def test_workers_give_the_same_records(fake):
    alone = fake("annotate", input=MANY).stdout
    assert len(alone.splitlines()) == 6000
    assert fake("annotate", "--workers", "2", input=MANY).stdout == alone


def test_a_dead_worker_fails_the_run(fake):
    result = fake("annotate", "--workers", "2", input=MANY + '{"text": "die"}', status=1)
    assert "worker process died" in result.stderr


def test_a_closed_pipe_ends_the_run_quietly(fake, tmp_path):
    (tmp_path / "in").write_text(MANY)
    with fake.start("annotate", "in") as process:
        assert json.loads(process.stdout.readline())["n"] == 0
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_stream_leaves_the_older_output(fake, tmp_path, number, workers):
    (tmp_path / "out.jsonl").write_text("old")
    # A shell starts background jobs with Ctrl-C ignored, and the tests may be one.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = fake.start("annotate", "-o", "out.jsonl", "--workers", workers)
    signal.signal(signal.SIGINT, handler)
    with process:
        process.stdin.write(MANY)
        process.stdin.flush()
        while not any(path.stat().st_size for path in tmp_path.glob(".*.partial")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (128 + number, "")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.jsonl": "old"}


@pytest.mark.parametrize("args", [["--text", "TP53", "--names", "own.csv"], ["--pmid", "@own.csv"]])
def test_the_output_never_replaces_a_file_that_an_option_reads(fake, tmp_path, args):
    (tmp_path / "own.csv").write_text("mine")
    assert "would replace the input" in fake("annotate", *args, "-o", "own.csv", status=2).stderr
    assert (tmp_path / "own.csv").read_text() == "mine"
