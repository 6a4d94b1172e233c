"""The parts of the OpenAPI description that FastAPI can't infer, as `bodies` reads the bodies."""

from __future__ import annotations

from typing import Any

from pydantic.json_schema import models_json_schema

from genelink.formats import OUTPUT_FORMATS
from genelink.server import schemas

_REFERENCE = "#/components/schemas/{model}"
_PROBLEMS = {
    400: "The body is not JSON, or not a form.",
    403: "The request comes from another site's page, or uses a host name that isn't allowed.",
    404: "There is no such gene in the table.",
    408: "The body arrived too slowly.",
    413: "The request is past a limit of size.",
    422: "A field, an option or a record is wrong. `detail` says which, and why.",
    503: "The server is busy. `Retry-After` says when to try again.",
}
_FILE = {"type": "string", "format": "binary"}
_OPTIONS = schemas.Options.model_json_schema()["properties"]


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {each: {"model": schemas.Problem, "description": _PROBLEMS[each]} for each in statuses}


def add_request_schemas(description: dict[str, Any]) -> None:
    models = (schemas.AnnotateRequest, schemas.LinkRequest)
    _, found = models_json_schema([(m, "validation") for m in models], ref_template=_REFERENCE)
    description["components"]["schemas"] |= found["$defs"]


def _body(model: str, others: dict[str, Any]) -> dict[str, Any]:
    forms = {"application/json": {"$ref": _REFERENCE.format(model=model)}, **others}
    return {"required": True, "content": {kind: {"schema": form} for kind, form in forms.items()}}


def _parameter(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    """A query string has no null, and writes a number or a list as text."""
    plain = schema.get("anyOf", [schema])[0]
    choices = {"enum": list(filter(None, schema["enum"]))} if "enum" in schema else {}
    return {
        "name": name,
        "in": "query",
        "description": schema["description"],
        "schema": plain | choices,
    }


WORK_PROBLEMS = problems(400, 408, 413, 422, 503)
LINK = {"requestBody": _body("LinkRequest", {})}
ANNOTATE = {
    "parameters": [_parameter(name, schema) for name, schema in _OPTIONS.items()],
    "requestBody": _body(
        "AnnotateRequest",
        {
            "multipart/form-data": {
                "type": "object",
                "properties": {"file": _FILE},
                "required": ["file"],
            },
            "application/octet-stream": _FILE,
            "text/plain": {"type": "string"},
        },
    ),
}
ANNOTATE_RESPONSES: dict[int | str, dict[str, Any]] = WORK_PROBLEMS | {
    200: {
        "model": schemas.AnnotatedDocument | schemas.Batch | schemas.OtherJson,
        "description": "The annotated documents.",
        "content": {kind.media_type: {} for kind in OUTPUT_FORMATS.values()},
        "headers": {
            "Genelink-Skipped": {
                "description": "How many bad records were skipped, if any were.",
                "schema": {"type": "integer"},
            }
        },
    }
}
