"""The report and the notebook's view."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import genelink
from genelink import Document, Gene, Mention
from genelink.formats import open_writer
from genelink.view import html

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = "</script><!--<script>\"'><img src=x onerror=alert(1)> Human TP53 is mutated."


def saved_data(report, folder):
    report.save(folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search('"application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_the_command_writes_a_report_that_stands_alone(tab, tmp_path):
    command = [sys.executable, "-m", "genelink", "annotate", EXAMPLES / "abstracts.jsonl"]
    command += ["--text", MARKUP, "--threshold", "0.3", "-o", tmp_path / "report.html"]
    subprocess.run(command, check=True)
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator(".text")).to_have_text(MARKUP)
    expect(tab.get_by_role("slider")).to_have_value("0.3")
    expect(tab.locator(".entry")).to_have_count(4)
    expect(tab.locator(".chart")).to_contain_text("BRCA1")
    expect(tab.locator(".inspector")).to_contain_text("Why this gene")


def test_a_document_displays_itself_in_a_frame_that_fits(tab):
    tab.set_content(genelink.load().annotate(MARKUP)._repr_html_())
    frame = tab.frame_locator("iframe")
    expect(frame.locator(".text")).to_have_text(MARKUP)
    expect(frame.locator(".inspector")).to_contain_text("Why this gene")
    height = frame.locator("body").evaluate("body => body.offsetHeight")
    expect(tab.locator("iframe")).to_have_css("height", f"{height}px")


def test_mentions_from_elsewhere_are_shown_as_they_are(tab, tmp_path):
    unknown = Gene(999_999_999, "", 0, 0.1)
    mentions = [Mention(0, 10, "p53 kinase", "FamilyName"), Mention(0, 3, "p53", "Gene", [unknown])]
    genelink.Report(Document("p53 kinase.", mentions=mentions)).save(tmp_path / "report.html")
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator(".text")).to_have_text("p53 kinase.")
    expect(tab.locator(".mention")).to_have_count(2)
    expect(tab.locator(".genes")).to_contain_text("999999999")
    expect(tab.locator(".inspector")).not_to_contain_text("Why this gene")


@pytest.mark.parametrize("options", [{"species": "mouse"}, {"linker": "cosine"}])
def test_the_evidence_comes_from_the_options_given(options, tmp_path):
    document = genelink.load(**options).annotate("The p53 gene is mutated in tumours.")
    data = saved_data(genelink.Report(document, **options), tmp_path)
    (gene,) = document.mentions[0].genes
    assert data["documents"][0]["candidates"][0][0]["id"] == gene.id
    assert 0 < data["threshold"] <= gene.confidence


def test_a_deletion_is_no_document(tmp_path):
    data = saved_data(genelink.Report([Document("", "1", deleted=True), Document("")]), tmp_path)
    assert [document["text"] for document in data["documents"]] == [""]


def test_a_report_too_large_for_a_browser_is_refused(monkeypatch):
    monkeypatch.setattr(html, "MAX_DOCUMENTS", 1)
    with open_writer(io.BytesIO(), "html") as write:
        write(Document("One."))
        with pytest.raises(genelink.InputError, match="at most 1 documents"):
            write(Document("Two."))
