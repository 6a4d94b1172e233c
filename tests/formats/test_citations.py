import pytest

MEDLINE = (
    "PMID- 1\nOWN - NLM\nDP  - 2020 Feb\nTI  - Kras in\n      mice.\nAB  - It binds\n"
    "      RAF- 1.\nAID - 10.1/x [doi]\nSO  - J. 2020\n\n"
    "PMID- 2\nBTI - Genes\n\nPMID- 3\nTI  - Myc.\n"
)
RIS = (
    "Provider: a library\n\nTY  - JOUR\nT1  - Kras.\nN2  - It binds\nRaf1.\nDB  - Scopus\n"
    "C2  - 11\nER  - \n\nTY  - JOUR\nTI  - Myc.\nDO  - 10.1/x\nER  -\n"
)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_medline(read, ending):
    documents, bad = read(MEDLINE.replace("\n", ending))
    assert [(d.id, d.text) for d in documents] == [
        ("1", "Kras in mice. It binds RAF- 1."),
        ("2", "Genes"),
        ("3", "Myc."),
    ]
    assert (documents[0].extras["fields"], bad) == ({"doi": "10.1/x", "year": "2020"}, [])


@pytest.mark.parametrize("tag", ["N2  - ", "N2 - ", "N2\xa0 – "])
def test_ris(read, tag):
    documents, bad = read(RIS.replace("N2  - ", tag))
    assert [(d.id, d.text) for d in documents] == [
        ("11", "Kras. It binds Raf1."),
        ("10.1/x", "Myc."),
    ]
    assert bad == []


@pytest.mark.parametrize(
    ("content", "ids", "line"),
    [
        (MEDLINE.replace("mice", "mi\0ce"), ["2", "3"], 5),
        (MEDLINE.replace("PMID- 2", "PM\0D- 2"), ["1", "3"], 11),
        (MEDLINE[: MEDLINE.index("binds")], [], 1),
        (RIS.replace("Raf1", "\0"), ["10.1/x"], 6),
        (RIS[: RIS.index("yc.")], ["11"], 11),
    ],
    ids=range(5),
)
def test_a_bad_record_is_reported(read, content, ids, line):
    documents, [bad] = read(content)
    assert ([d.id for d in documents], bad.line) == (ids, line)
