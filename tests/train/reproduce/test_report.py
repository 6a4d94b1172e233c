from genelink.train.reproduce.report import Table


def test_a_table_renders_as_markdown():
    table = Table("Scores", ["System", "Found", "F"], [["a|b", 12, 82.58]], note="On test data.")
    assert table.markdown() == (
        "### Scores\n\n"
        "| System | Found | F |\n| --- | --- | --- |\n| a\\|b | 12 | 82.6 |\n\n"
        "On test data.\n"
    )
