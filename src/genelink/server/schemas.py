"""The API's requests and answers. The OpenAPI description is made from these."""

from __future__ import annotations

from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from typing_extensions import TypedDict  # which pydantic needs before Python 3.12

from genelink.document import Candidate, Gene, MentionType
from genelink.formats import INPUT_FORMATS, OUTPUT_FORMATS
from genelink.loading import LINKERS, RECOGNIZERS
from genelink.recognize import Guideline

ANSWER_FORMATS = ("json", *OUTPUT_FORMATS, "review")

_Label = Annotated[str, Field(max_length=200)]
_Choice = Annotated[str, StringConstraints(to_lower=True)]
Name = Annotated[str, Field(max_length=1000)]
Species = _Label | int | Annotated[list[_Label | int], Field(max_length=100)]
_SPECIES = "Limits the answers to these species: names or NCBI Taxonomy IDs, as in human,10090."


def _one_of(choices: tuple[str, ...], default: str | None, about: str, **more: Any) -> Any:
    """The code that uses a choice checks it, in the command line's words."""
    listed: dict[str, Any] = {"enum": [*choices, None] if default is None else list(choices)}
    return Field(default, description=about, max_length=40, json_schema_extra=listed, **more)


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Options(_Request):
    """The options of `genelink annotate`."""

    species: Species | None = Field(None, description=_SPECIES)
    threshold: float | None = Field(None, ge=0, le=1)
    """The least confidence at which a mention is linked."""
    guideline: Guideline = "ncbi"
    """Whose convention the spans follow."""
    recognizer: str = _one_of(RECOGNIZERS, "neural", "What finds the names.")
    linker: str = _one_of(LINKERS, "learned", "What links names to genes.")
    keep_spans: bool = False
    """Link the input's own mentions instead of finding any."""
    to: _Choice = _one_of(ANSWER_FORMATS, "json", "The answer's format.")
    xrefs: bool = False
    """Add each gene's HGNC, UniProt and Ensembl IDs."""
    orthologs: bool = False
    """Add each gene's human ortholog."""
    from_format: _Choice | None = _one_of(
        INPUT_FORMATS, None, "A file's format. By default it is recognized.", alias="from"
    )
    encoding: _Label | None = None
    """A file's encoding, if not UTF-8, UTF-16 or Windows-1252."""
    text_column: _Label | Annotated[list[_Label], Field(max_length=100)] | None = None
    """The columns or fields to annotate."""
    id_column: _Label | None = None
    """The column or field that holds each row's ID."""
    strict: bool = True
    """Refuse a file that has a bad record. If false, the record is skipped and reported."""


class Record(BaseModel):
    """A document, as in JSON Lines input. Any other fields come back with the answer."""

    model_config = ConfigDict(extra="allow")
    text: str | None = None
    title: str | None = None
    abstract: str | None = None
    id: str | int | None = None


class GivenMention(TypedDict):
    start: int
    end: int
    text: str
    type: NotRequired[MentionType]


class AnnotateRequest(Options):
    """One document, or a batch as `texts` or `documents`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "TP53 is mutated."}]})
    text: str | None = None
    """The text of one document."""
    title: str | None = None
    """With `abstract`, in place of `text`."""
    abstract: str | None = None
    """It is joined to the title by one space."""
    id: str | int | None = None
    """The document's ID."""
    pmid: str | int | None = None
    """In place of `id`. Nothing is fetched."""
    mentions: Annotated[list[GivenMention], Field(fail_fast=True)] | None = None
    """For `keep_spans`: each with `start`, `end` and `text`."""
    texts: list[str] | None = None
    """A batch of texts."""
    documents: list[Record] | None = None
    """A batch of JSON Lines records."""


class LinkOptions(_Request):
    context: str = Field("", max_length=100_000)
    """Text about the name, which helps to choose gene and species."""
    species: Species | None = Field(None, description=_SPECIES)
    linker: str = _one_of(LINKERS, "learned", "What links names to genes.")
    top: int = Field(10, ge=1, le=100)
    """The most candidates to give for a name."""


class LinkQuery(LinkOptions):
    context: str = Field("", max_length=2000)
    """Text about the name. POST takes more than a URL can."""
    # FastAPI gathers a repeated parameter only for a plain list.
    species: list[_Label] | None = Field(None, description=_SPECIES)  # type: ignore[assignment]
    name: Name
    """A gene or protein name."""


class LinkRequest(LinkOptions):
    """One `name`, or several `names`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "p53", "context": "mice"}]})
    name: Name | None = None
    """A gene or protein name."""
    names: list[Name] | None = None
    """Several, which share the context."""


class Mention(BaseModel):
    """Offsets count Unicode code points from 0, end exclusive."""

    start: int
    end: int
    text: str
    type: MentionType
    genes: list[Gene]


class AnnotatedDocument(BaseModel):
    """The JSON Lines record."""

    id: str
    text: str
    mentions: list[Mention]
    provenance: dict[str, Any]


class Batch(BaseModel):
    documents: list[AnnotatedDocument]
    skipped: list[str]


class OtherJson(BaseModel):
    """A BioC collection for `bioc-json`, or for `review` the page's own data, which may change."""

    documents: list[dict[str, Any]]


class LinkedName(BaseModel):
    name: str
    candidates: list[Candidate]
    provenance: dict[str, Any]


class LinkedNames(BaseModel):
    names: list[LinkedName]


class GeneSummary(BaseModel):
    id: int
    symbol: str
    taxon: int
    species: str


class GeneRecord(GeneSummary):
    name: str
    type: str
    location: str
    synonyms: list[str]
    xrefs: dict[str, list[str]]
    go_terms: list[str]
    orthologs: list[GeneSummary]


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    bundle: str
    limits: dict[str, float]


class Problem(BaseModel):
    detail: str
