def test_a_pipe_gets_a_record_for_each_name(fake):
    known, unknown = fake.records("link", "p53", "nothing", "--context", "mice", "--top", "1")
    [candidate] = known["candidates"]
    assert (known["name"], candidate["id"]) == ("p53", 7157)
    assert candidate["evidence"]["species_cue"] == "mice"
    assert (unknown["name"], unknown["candidates"]) == ("nothing", [])


def test_a_terminal_gets_a_table_with_the_evidence(fake):
    shown = fake.on_terminal("link", "p53", "[/b]\x07", "--context", "mice")
    rows = [" ".join(line.split()) for line in shown.splitlines()]
    assert "Trp53 22059 mouse 0.90 p53 exact: p53; species: mice" in rows
    assert r"[/b]\x07" in shown
    assert "No gene matches this name." in shown
