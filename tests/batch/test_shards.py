"""What a run writes, and what a second run does."""

import gzip
import json
import shutil

import fsspec
import pytest

from genelink.formats import OUTPUT_FORMATS, read_documents


def made_again(bench, *args, **options):
    """Runs, and returns the shards that were written, with what the run said."""
    aside = bench.folder / "aside"  # links that keep the old inodes from being used again
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir()
    for number, name in enumerate(before := bench.shards()):
        (aside / str(number)).hardlink_to(bench.folder / "out" / name)
    said = bench.run(*args, **options)
    return [name for name, inode in bench.shards().items() if before.get(name) != inode], said


def test_files_of_one_stem_get_a_shard_each(bench):
    names = ["a/x.jsonl", "b/x.jsonl", "x [1].jsonl", "x.jsonl", "x.ndjson"]
    for name in names:
        bench.write(name, "TP53 binds MDM2.")
    bench.write_raw("x.jsonl.md5", "MD5(x.jsonl)= 0")
    said = bench.run("--to", "parquet")
    assert list(bench.shards()) == [f"{name}.parquet" for name in names]
    assert [record["id"] for record in bench.records()] == [f"{name}#0" for name in names]
    assert [m["genes"][0]["id"] for m in bench.records()[0]["mentions"]] == [7157, 4193]
    assert "5 documents in 5 shards." in said


@pytest.mark.parametrize("format", ["jsonl", "pubtator", "bioc-xml", "bioc-json", "parquet"])
def test_a_shard_reads_back(bench, format):
    bench.write("a.jsonl", "TP53 is mutated.")
    bench.run("--to", format)
    [shard] = (bench.folder / "out").rglob(f"*{OUTPUT_FORMATS[format].extensions[0]}")
    [document] = read_documents(shard)
    assert [(m.text, m.genes[0].id) for m in document.mentions] == [("TP53", 7157)]
    assert "1 file done earlier, 0 to do" in bench.run("--to", format)


def test_records_without_ids_differ_between_files(bench):
    for name in ("a.jsonl", "b.jsonl"):
        bench.write_raw(name, '{"text": "TP53"}\nbroken\n{"text": "MDM2"}\n')
    bench.run(status=3)
    ids = [record["id"] for record in bench.records()]
    assert ids == ["a.jsonl:1", "a.jsonl:3", "b.jsonl:1", "b.jsonl:3"]


def test_a_rerun_does_only_new_files(bench):
    bench.write("a.jsonl", "TP53")
    bench.run()
    bench.write("new/b.jsonl", "MDM2")
    made, said = made_again(bench)
    assert made == ["new/b.jsonl.jsonl"]
    assert "Annotated 1 document," in said and "2 documents in 2 shards" in said


def test_copied_inputs_and_a_moved_output_are_still_done(bench):
    bench.write("a.jsonl", "TP53")
    bench.run(output="first/")
    shutil.copytree("in", "copy", copy_function=shutil.copyfile)
    shutil.move("first", "out")
    assert made_again(bench, source="copy")[0] == []


def test_a_change_that_keeps_size_and_date_is_noticed(bench):
    path = bench.write("a.jsonl", "TP53")
    bench.write("b.jsonl", "EGFR")
    bench.run()
    shutil.copy2(path, "old")
    shutil.copystat("old", bench.write("a.jsonl", "MDM2"))
    made, said = made_again(bench)
    assert made == ["a.jsonl.jsonl"] and "changed, and are annotated again: a.jsonl" in said
    assert bench.texts() == ["MDM2", "EGFR"]


def test_the_labels_of_a_brat_pair_belong_to_its_input(bench):
    bench.write_raw("a.txt", "TP53 in liver")
    bench.write_raw("a.ann", "")
    bench.run()
    bench.write_raw("a.ann", "T1\tOrgan 8 13\tliver\n")
    assert made_again(bench)[0] == ["a.txt.jsonl"]
    assert bench.records()[0]["entities"][0]["text"] == "liver"


def test_no_shard_outlives_an_input_that_became_unreadable(bench):
    bench.write("a.jsonl", "TP53")
    bench.write("b.jsonl", "EGFR")
    bench.run()
    bench.write_raw("a.jsonl", b"\x89PNG")
    assert "no shard for 1 file (a.jsonl)" in bench.run(status=3)
    assert bench.texts() == ["EGFR"]


@pytest.mark.parametrize("leaves_a_dead_link", [False, True])
def test_a_removed_input_stops_the_run_until_the_user_chooses(bench, leaves_a_dead_link):
    path = bench.write("a.jsonl", "TP53")
    bench.run()
    path.unlink()
    if leaves_a_dead_link:
        path.symlink_to("nowhere")
    bench.write("b.jsonl", "EGFR")
    assert "no longer among the inputs: a.jsonl" in bench.run(status=1)
    assert bench.texts() == ["TP53"]
    assert "2 documents in 2 shards" in bench.run("--missing", "keep")
    assert bench.texts() == ["TP53", "EGFR"]
    bench.run("--missing", "delete", status=3 if leaves_a_dead_link else 0)
    assert bench.texts() == ["EGFR"]


@pytest.mark.parametrize(
    ("args", "change"),
    [
        (["--threshold", "0.9"], "threshold is null there and 0.9 here"),
        (["--to", "parquet"], 'to is "jsonl" there and "parquet" here'),
        (["--xrefs"], "xrefs is false there and true here"),
        (["--id-column", "doi"], 'id_column is null there and "doi" here'),
    ],
)
def test_other_options_are_refused(bench, args, change):
    bench.write("a.jsonl", "TP53")
    bench.run()
    bench.write("b.jsonl", "EGFR")
    made, said = made_again(bench, *args, status=2)
    assert change in said and not made


def test_another_bundle_is_refused(bench, monkeypatch):
    bench.write("a.jsonl", "TP53")
    bench.run()
    monkeypatch.setenv("BUNDLE", "two")
    assert 'bundle is "one" there and "two" here' in bench.run(status=2)


def test_a_run_that_made_nothing_binds_no_later_one(bench):
    bench.write_raw("a.jsonl", '{"body": "TP53"}\n')
    assert "a.jsonl, line 1" in bench.run(status=1)
    bench.run("--text-column", "body")
    assert bench.texts() == ["TP53"]


def test_state_of_another_version_or_damaged_is_refused(bench):
    bench.write("a.jsonl", "TP53")
    bench.run()
    run = bench.folder / "out" / ".genelink" / "run"
    run.write_text(json.dumps(json.loads(run.read_text()) | {"format_version": 99}))
    assert "has format version 99" in bench.run(status=1)
    run.write_text("{")
    assert "is damaged" in bench.run(status=1)
    run.unlink()
    assert "no batch run is known to have written" in bench.run(status=2)
    assert bench.texts() == ["TP53"]


def test_a_lost_shard_or_receipt_is_made_again(bench):
    for name in "abcd":
        bench.write(f"{name}.jsonl", name)
    bench.run()
    out = bench.folder / "out"
    (out / "a.jsonl.jsonl").unlink()
    (out / "b.jsonl.jsonl").write_text("")
    (out / ".genelink" / "receipts" / "c.jsonl.receipt").write_text("")
    assert made_again(bench)[0] == ["a.jsonl.jsonl", "b.jsonl.jsonl", "c.jsonl.jsonl"]
    assert bench.texts() == list("abcd")


def test_outputs_inside_the_input_folder_are_no_input(bench):
    bench.write("a.jsonl", "TP53")
    for output in ("in/out/", "in/out/", "in/deep/other/", "in/out/"):
        assert "1 document in 1 shard." in bench.run(output=output)


@pytest.mark.parametrize("output", ["in/", "./"])
def test_inputs_inside_the_output_folder_are_refused(bench, output):
    bench.write("a.jsonl", "TP53")
    assert "lies in the output folder" in bench.run(output=output, status=2)


def test_several_folders_share_an_output_unless_their_names_clash(bench):
    bench.write("baseline/1.jsonl", "TP53")
    bench.write("updates/2.jsonl", "MDM2")
    bench.run(source="in/baseline")
    assert made_again(bench, source="in/baseline in/updates")[0] == ["2.jsonl.jsonl"]
    bench.write("updates/1.jsonl", "EGFR")
    assert "would share a shard" in bench.run(source="in/baseline in/updates", status=2)


def test_skipped_records_are_remembered(bench):
    bench.write_raw("a.jsonl", '{"text": "TP53"}\n{"text": 5}\n')
    bench.run(status=3)
    bench.write("b.jsonl", "EGFR")
    made, said = made_again(bench, status=3)
    assert made == ["b.jsonl.jsonl"]
    assert 'a.jsonl, line 2: "text" must be a string' in said
    assert "2 documents in 2 shards, with 1 record skipped." in said
    assert "a.jsonl, line 2" in bench.run("--strict", status=1)


def test_a_kept_span_that_misses_its_text_is_reported(bench):
    bench.write_raw("a.pubtator", "1|t|TP53 rises.\n1|a|So.\n1\t2\t6\tEGFR\tGene\t-\n")
    assert "the label 'EGFR' is not the text" in bench.run("--keep-spans", status=3)


def test_a_download_that_is_completed_later_is_done_again(bench):
    whole = gzip.compress(b"".join(b'{"text": "TP53 %d"}\n' % n for n in range(500)))
    bench.write_raw("a.jsonl.gz", whole[: len(whole) // 2])
    bench.write("b.jsonl", "EGFR")
    assert "cut short" in bench.run(status=3)
    bench.write_raw("a.jsonl.gz", whole)
    assert "501 documents in 2 shards." in bench.run()


def test_a_fault_in_one_file_spares_the_others(bench):
    bench.write("a.jsonl", "TP53 " * 9, "bug")
    bench.write("b.jsonl", "EGFR")
    assert "a.jsonl: annotating it failed with IndexError" in bench.run(status=1)
    assert bench.texts() == ["EGFR"] and not bench.unfinished()


def test_a_name_too_long_for_a_shard_spares_the_others(bench):
    bench.write_raw("é" * 124 + ".txt", "TP53")
    bench.write("b.jsonl", "EGFR")
    assert "too long to name a shard" in bench.run(status=3)
    assert bench.texts() == ["EGFR"]


def test_urls_go_through_fsspec(bench):
    store, root = fsspec.filesystem("memory"), f"/{bench.folder.name}"
    places = {"source": f"memory://{root}/in", "output": f"memory://{root}/out/"}
    store.pipe_file(f"{root}/in/sub/a.jsonl.gz", gzip.compress(b'{"text": "TP53"}\n'))
    store.pipe_file(f"{root}/in/sub/a.jsonl.gz.md5", b"0")
    bench.run(**places)
    store.pipe_file(f"{root}/in/b.txt", b"EGFR")
    assert "1 file done earlier, 1 to do" in bench.run(**places)
    shards = store.glob(f"{root}/out/**/*.jsonl")
    assert [json.loads(store.cat_file(shard))["text"] for shard in shards] == ["EGFR", "TP53"]
    store.rm(root, recursive=True)


@pytest.mark.parametrize(
    ("args", "options", "status", "message"),
    [
        (["--text", "TP53"], {}, 2, "Give only files or folders"),
        (["--to", "table"], {}, 2, "Unknown --to format"),
        (["--to", "pubtator", "--xrefs"], {}, 2, "has no place for --xrefs"),
        (["--missing", "maybe"], {}, 2, "Unknown --missing choice"),
        (["--missing", "keep"], {"output": "out.jsonl"}, 2, "Add -o FOLDER/"),
        ([], {"source": "nosuch://in"}, 2, "Cannot open nosuch://in"),
        ([], {"source": "typo"}, 1, "Cannot read typo"),
        ([], {"source": "signals"}, 1, "no file to annotate"),
    ],
)
def test_wrong_usage_writes_nothing(bench, args, options, status, message):
    bench.write("a.jsonl", "TP53")
    assert message in bench.run(*args, status=status, **options)
    assert not (bench.folder / "out").exists()


def test_a_file_that_the_user_put_among_the_shards_is_never_deleted(bench):
    bench.write("a.jsonl", "TP53")
    bench.run()
    (own := bench.folder / "out" / "current.jsonl").write_text("mine")
    assert "current.jsonl" in bench.run("--missing", "delete", status=1)
    assert own.read_text() == "mine"
