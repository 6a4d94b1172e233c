"""Results laid out for a person. Users' text goes in as `Text`, which is never read as markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from genelink.cli.messages import printable
from genelink.document import Candidate, Document, Evidence, Gene, Mention

SpeciesName = Callable[[int], str]

_LINKED, _UNLINKED, _FAMILY = "bold green", "bold yellow", "bold cyan"
_WIDTH_OFF_TERMINAL = 160


def open_console(stream: TextIO) -> Console:
    width = None if stream.isatty() else _WIDTH_OFF_TERMINAL
    return Console(file=stream, width=width, highlight=False, markup=False, emoji=False)


def show_table(console: Console, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console.print(table)
    console.print()


def show_document(console: Console, document: Document, species: SpeciesName) -> None:
    """The text with its mentions highlighted, then a row for each distinct name and answer."""
    console.print(Text(printable(f"Document {document.id}"), "bold"))
    if document.deleted:
        console.print("Deleted from PubMed.\n")
        return
    console.print(_highlighted(document), soft_wrap=not console.is_terminal)
    console.print()
    if not document.mentions:
        console.print("No genes found.\n")
        return
    counts: Counter[tuple[str, str, int | None]] = Counter()
    best: dict[tuple[str, str, int | None], Gene] = {}
    for mention in document.mentions:
        if not mention.genes:
            counts[mention.text, mention.type, None] += 1
        for gene in mention.genes:
            key = (mention.text, mention.type, gene.id)
            counts[key] += 1
            best[key] = max(best.get(key, gene), gene, key=lambda found: found.confidence)
    rows = []
    for (text, kind, id), count in counts.items():
        if answer := best.get((text, kind, id)):
            cells = [answer.symbol, str(id), species(answer.taxon), f"{answer.confidence:.2f}"]
        else:
            cells = ["(not linked)" if kind == "Gene" else "(family)", "-", "", ""]
        rows.append([text, str(count), *cells])
    show_table(console, ["Mention", "Times", "Symbol", "Gene ID", "Species", "Confidence"], rows)


def show_candidates(
    console: Console, name: str, candidates: Sequence[Candidate], species: SpeciesName
) -> None:
    console.print(Text(printable(name), "bold"))
    if not candidates:
        console.print("No gene matches this name.\n")
        return
    rows = [
        [c.symbol, str(c.id), species(c.taxon), f"{c.confidence:.2f}", c.name, _why(c.evidence)]
        for c in candidates
    ]
    show_table(console, ["Symbol", "Gene ID", "Species", "Confidence", "Name", "Evidence"], rows)


def _why(evidence: Evidence) -> str:
    parts = {
        evidence.match: evidence.matched_name,
        "long form": evidence.long_form,
        "species": evidence.species_cue,
        "context": ", ".join(evidence.context_words),
    }
    return "; ".join(f"{label}: {value}" for label, value in parts.items() if value)


def _highlighted(document: Document) -> Text:
    text, done = Text(), 0
    for mention in document.mentions:
        start = max(done, mention.start)  # Given spans may overlap.
        text.append(printable(document.text[done:start]))
        text.append(printable(document.text[start : mention.end]), _style(mention))
        done = max(done, mention.end)
    return text.append(printable(document.text[done:].rstrip()))


def _style(mention: Mention) -> str:
    return _LINKED if mention.genes else _UNLINKED if mention.type == "Gene" else _FAMILY
