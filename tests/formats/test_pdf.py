import sys

import pytest

from genelink import InputError


def pdf(*pages):
    """A PDF with these lines on each page. Readers rebuild the index that it lacks."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n"


def test_pages_are_passages_and_split_words_are_joined(read):
    pytest.importorskip("pypdfium2")
    [paper], _ = read(pdf(["The inter-", "leukin IL-", "Ra binds"], [], ["Kras"]), "paper.pdf")
    assert (paper.id, paper.text) == ("paper", "The interleukin IL-Ra binds\n\nKras")
    assert [passage.section for passage in paper.passages] == ["Page 1", "Page 3"]


@pytest.mark.parametrize(
    ("content", "cause"), [(pdf([]), "OCR"), ("%PDF-1.7\n", "damaged")], ids=range(2)
)
def test_a_pdf_without_text_says_why(read, content, cause):
    pytest.importorskip("pypdfium2")
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_missing_extra_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    monkeypatch.delitem(sys.modules, "genelink.formats.pdf", raising=False)
    with pytest.raises(InputError, match=r'pip install "genelink\[pdf\]"'):
        read(pdf(["Kras"]))
