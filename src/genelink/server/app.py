"""The routes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.types import ASGIApp

from genelink.kb.store import GeneTable, GeneType
from genelink.loading import Loader
from genelink.server import bodies, openapi, pages
from genelink.server.guard import Guard, json_response
from genelink.server.jobs import Job, LinkJob
from genelink.server.limits import Limits, Refusal
from genelink.server.scheduler import Scheduler
from genelink.server.schemas import (
    GeneRecord,
    GeneSummary,
    Health,
    LinkedName,
    LinkedNames,
    LinkQuery,
)


def create_app(
    *, limits: Limits | None = None, hosts: Iterable[str] = (), **loader_options: Path | None
) -> ASGIApp:
    """The service, with its models opened.

    Args:
        hosts: The names that it answers to, besides `localhost` and IP addresses.
        loader_options: `bundle`, `kb`, `model` and `names`, as for `genelink.load`.
    """
    limits = limits or Limits()
    loader = Loader(**loader_options)
    default = loader.pipeline()
    default.annotate("TP53 is mutated.")  # The first call is the slow one.
    version, bundle = default.provenance["version"], default.provenance["bundle"]
    scheduler = Scheduler(loader, tuple(loader_options.items()), limits)
    app = FastAPI(
        title="genelink",
        version=version,
        summary="Finds gene and protein names in biomedical text and links them to NCBI Gene IDs.",
        description=str(limits),
        docs_url=None,  # FastAPI's own pages load scripts from elsewhere.
        redoc_url=None,
        responses=openapi.problems(403),
        generate_unique_id_function=lambda route: route.name,
    )

    async def answer(job: Job, request: Request, body_bytes: int) -> Response:
        content, media_type, skipped = await scheduler.run(job, body_bytes, request.receive)
        headers = {"Genelink-Skipped": str(skipped)} if skipped else None
        return Response(content, headers=headers, media_type=media_type)

    @app.post("/annotate", responses=openapi.ANNOTATE_RESPONSES, openapi_extra=openapi.ANNOTATE)
    async def annotate(request: Request) -> Response:
        """Find the genes in a text, a batch or a file.

        One document gets its JSON Lines record. A batch or a file gets `documents` and `skipped`,
        or the format that `to` names. Options go in the body or in the query string.
        """
        size = len(await request.body())
        return await answer(await bodies.read_annotate_job(request, limits), request, size)

    @app.get("/link", response_model=LinkedName, responses=openapi.WORK_PROBLEMS)
    async def link_name(query: Annotated[LinkQuery, Query()], request: Request) -> Response:
        """Rank the genes that a bare name may mean, with the evidence."""
        return await answer(LinkJob(query, [query.name], True), request, len(await request.body()))

    @app.post(
        "/link",
        response_model=LinkedName | LinkedNames,
        responses=openapi.WORK_PROBLEMS,
        openapi_extra=openapi.LINK,
    )
    async def link_names(request: Request) -> Response:
        """The same, for one `name` or a list of `names`."""
        job = await bodies.read_link_job(request, limits)
        return await answer(job, request, len(await request.body()))

    @app.get("/genes/{id}", responses=openapi.problems(404, 422))
    async def gene(id: int) -> GeneRecord:
        """A gene's names, location, cross-references, GO terms and orthologs, by NCBI Gene ID."""
        return _gene_record(loader.table, id)

    @app.get("/health")
    async def health() -> Health:
        """The versions and the limits. It answers however busy the server is."""
        return Health(status="ok", version=version, bundle=bundle, limits=asdict(limits))

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(pages.annotation_page(loader.table, limits))

    @app.get("/docs", include_in_schema=False)
    async def reference() -> HTMLResponse:
        return HTMLResponse(pages.reference_page(app.openapi()))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return json_response({"detail": bodies.describe_problems(error.errors())}, 422)

    app.add_middleware(Guard, limits=limits, hosts=hosts)
    openapi.add_request_schemas(app.openapi())  # FastAPI keeps the description that it has made.
    return app


def _gene_record(table: GeneTable, gene_id: int) -> GeneRecord:
    if (row := table.row(gene_id)) is None:
        raise Refusal(404, f"The gene table has no gene with the ID {gene_id}.")
    symbol, name = table.symbol(row), table.full_name(row)
    return GeneRecord(
        **dict(_gene_summary(table, row)),
        name=name,
        type=GeneType(table.gene_types.item(row)).name.lower(),
        location=table.location(row),
        synonyms=[entry.name for entry in table.names(row) if entry.name not in (symbol, name)],
        xrefs=table.xrefs(row),
        go_terms=table.go_terms(row),
        orthologs=[_gene_summary(table, n) for n in table.orthologs(row).tolist() if n != row],
    )


def _gene_summary(table: GeneTable, row: int) -> GeneSummary:
    taxon = table.taxa.item(row)
    return GeneSummary(
        id=table.ids.item(row),
        symbol=table.symbol(row),
        taxon=taxon,
        species=table.taxon_name(taxon),
    )
