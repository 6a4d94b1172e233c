"""The served page, in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from genelink.formats import read_documents, to_record
from genelink.loading import Loader

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "😀𝛼 Patients carry mutations in human TP53 and EGFR.\nLoss of TP53 raised the kinases."


@pytest.fixture
def page(tab, server):
    tab.goto(server.url)
    return tab


def annotate(page, text=TEXT):
    page.get_by_label("Text to annotate").fill(text)
    page.get_by_role("button", name="Find genes").click()
    page.wait_for_selector(".text")


def download(page, format, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {format}").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def mention(page, text):
    return page.locator(".mention").get_by_text(text, exact=True)


def test_a_mention_shows_its_gene_and_the_evidence(page):
    annotate(page)
    assert page.locator(".text").text_content() == TEXT
    expect(page.locator(".genes tbody tr").first.locator("td").nth(3)).to_have_text("2")
    mention(page, "EGFR").click()
    inspector = page.get_by_label("Selected mention")
    for words in ("epidermal growth factor receptor", "Homo sapiens", "Matched", "Species cue"):
        expect(inspector).to_contain_text(words)
    links = [link.get_attribute("href") for link in inspector.get_by_role("link").all()]
    assert [link.rpartition("/")[2] for link in links] == ["1956", "P00533", "ENSG00000146648"]
    assert inspector.locator(".candidate").count() > 0


def test_the_slider_shows_what_the_threshold_gives(page, tmp_path):
    examples = page.locator("[data-example]").all()
    text = "\n\n".join(example.get_attribute("data-example") for example in examples)
    annotate(page, text)
    loader, counts = Loader(), set()
    for threshold in (None, 0, 0.2, 0.75, 1):
        if threshold is not None:
            page.get_by_role("slider").fill(str(threshold))
        expected = to_record(loader.pipeline(threshold=threshold).annotate(text), {})["mentions"]
        assert page.locator(".mention").all_text_contents() == [m["text"] for m in expected]
        assert (
            json.loads(download(page, "JSON Lines", tmp_path).read_bytes())["mentions"] == expected
        )
        counts.add(page.locator(".mention.linked").count())
    assert len(counts) > 2


def test_corrections_are_downloaded_as_a_corpus(page, tmp_path):
    annotate(page, text := TEXT.replace("human TP53", "p53").replace("TP53", "p53"))
    mention(page, "p53").first.click()
    page.locator(".candidate[aria-pressed=false]").first.click()
    chosen = int(page.locator(".genes .current td").nth(2).text_content())
    mention(page, "EGFR").click()
    page.get_by_role("button", name="Family").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Reject", exact=True).click()
    page.get_by_role("slider").fill("1")
    (document,) = read_documents(download(page, "PubTator", tmp_path))
    assert document.text == text.replace("\n", " ")
    assert "misplaced" not in document.extras
    named = [(m.text, [g.id for g in m.genes]) for m in document.mentions if m.type == "Gene"]
    assert named == [("p53", [chosen])] * 2
    assert chosen != 7157


def test_a_gene_that_is_no_candidate_can_be_found_and_chosen(page):
    annotate(page)
    search = page.get_by_label("Find another gene")
    search.fill("0")
    search.press("Enter")
    expect(page.locator(".fault")).to_contain_text("no gene with the ID 0")
    search.fill("BRCA1")
    search.press("Enter")
    expect(page.locator(".candidate:focus")).to_contain_text("BRCA1")
    page.keyboard.press("Enter")
    expect(page.locator(".genes")).to_contain_text("672")


def test_corrections_are_not_discarded_unasked(page):
    annotate(page)
    page.get_by_role("button", name="Reject", exact=True).click()
    page.get_by_role("button", name="Fruit fly").click()  # Playwright declines the question.
    expect(page.get_by_label("Text to annotate")).to_have_value(TEXT)
    expect(page.locator(".mention.rejected")).to_have_count(2)


def test_it_works_by_keyboard(page):
    page.get_by_label("Text to annotate").fill(TEXT)
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".text")
    for _ in range(20):
        if not page.locator(".mention:focus").count():
            page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Selected mention")).to_be_focused()
    page.keyboard.press("Escape")
    expect(mention(page, "EGFR")).to_be_focused()
    page.keyboard.press("Delete")
    expect(page.locator(".genes")).not_to_contain_text("EGFR")
    page.keyboard.press("Delete")
    expect(page.locator(".genes")).to_contain_text("EGFR")


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)></script><b>TP53</b> &amp; $species"
    record = json.dumps({"id": markup, "text": markup}).encode()
    file = {"name": "<i>.jsonl", "mimeType": "text/plain", "buffer": record + b"\n<b>"}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator(".text")).to_have_text(markup)
    expect(page.locator("#problem")).to_contain_text("<i>.jsonl, line 2")
    assert page.locator("main :is(img, b)").count() == 0


def test_a_dropped_file_is_listed_and_charted(page):
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "abstracts.jsonl"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, (EXAMPLES / "abstracts.jsonl").read_text())
    expect(page.locator(".entry")).to_have_count(3)
    page.locator(".entry").last.click()
    expect(page.locator(".text")).to_contain_text("melanophores")
    page.locator(".bar", has_text="BRCA1").click()
    expect(page.locator(".entry")).to_have_count(1)


def test_a_wrong_file_gets_a_message(page):
    file = {"name": "figure.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\0"}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("#problem")).to_contain_text("figure.png", timeout=60_000)


def test_it_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size({"width": 340, "height": 700})
    annotate(page)
    mention(page, "EGFR").click()
    name, sheet = mention(page, "EGFR").bounding_box(), page.locator(".inspector").bounding_box()
    assert 0 < name["y"] < sheet["y"] - name["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.get_by_label("Switch between light and dark").click()
    assert page.evaluate(background) == light
