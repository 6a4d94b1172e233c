TAGGED = (
    "1|t|TP53 protein binds Zorp1 and EGFR.\n1|a|It does.\n"
    "1\t19\t24\tZorp1\tProtein\t-\n1\t0\t12\tTP53 protein\tGene\t1\n1\t0\t4\tTP53\tGene\t-\n\n"
)


def test_given_spans_and_own_names_reach_the_workers(real, tmp_path):
    (tmp_path / "tagged.pubtator").write_text(TAGGED * 1030)
    (tmp_path / "names.txt").write_text("Zorp1 = 672\n")
    options = ["--keep-spans", "--names", "names.txt", "--workers", "2"]
    records = real.records("annotate", "tagged.pubtator", *options)
    found = {tuple((m["text"], m["genes"][0]["id"]) for m in r["mentions"]) for r in records}
    assert found == {(("TP53", 7157), ("TP53 protein", 7157), ("Zorp1", 672))}


def test_a_table_shows_overlapping_spans_once(real):
    shown = real("annotate", "--keep-spans", "--to", "table", input=TAGGED).stdout
    assert "TP53 protein binds Zorp1 and EGFR." in shown.splitlines()[1]
    assert shown.splitlines()[1].count("TP53") == 1


def test_a_shifted_label_of_another_tool_s_type_is_reported(real):
    shifted = "1|t|TP53 binds.\n1|a|\n1\t1\t5\tTP53\tProtein\n"
    said = real("annotate", "--keep-spans", input=shifted, status=3).stderr
    assert "the label 'TP53' is not the text at 1-5" in said
    assert "no gene labels for --keep-spans" in said
