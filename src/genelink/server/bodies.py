"""Turns a request into a job."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from python_multipart.multipart import parse_options_header
from starlette.datastructures import QueryParams, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from genelink.formats.json_stream import DECODER, check_depth, json_fault
from genelink.formats.source import BODY, MalformedError
from genelink.server.jobs import AnnotateJob, LinkJob
from genelink.server.limits import Limits, Refusal, too_large
from genelink.server.schemas import AnnotateRequest, LinkRequest, Options

Model = TypeVar("Model", bound=BaseModel)

_FORM = "application/x-www-form-urlencoded"
_JSON_TYPES = ("application/json", _FORM, "")  # `curl -d` calls whatever it sends a form
_DOCUMENT_FIELDS = {"text", "title", "abstract", "id", "pmid", "mentions"}
_REPEATABLE = ("species", "text_column")
_PROBLEMS_SHOWN = 3


async def read_annotate_job(request: Request, limits: Limits) -> AnnotateJob:
    """Options come from the query string and the body. The body's win."""
    query = _gather(request.query_params.multi_items())
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "multipart/form-data":
        return await _from_form(request, query, limits)
    body = await request.body()
    if media_type == _FORM and re.match(rb"[\w-]+=", body):
        fields = _gather(QueryParams(body.decode(errors="replace")).multi_items())
        return _from_json(_validate(AnnotateRequest, query | fields))
    if media_type in _JSON_TYPES and "from" not in query:
        return _from_json(_validate(AnnotateRequest, query | _json_object(body, limits)))
    charset = parse_options_header(request.headers.get("content-type"))[1].get(b"charset")
    declared = {"encoding": charset.decode("latin-1")} if charset else {}
    return AnnotateJob(_validate(Options, declared | query), files=[(BODY, body)])


async def read_link_job(request: Request, limits: Limits) -> LinkJob:
    query = _gather(request.query_params.multi_items())
    asked = _validate(LinkRequest, query | _json_object(await request.body(), limits))
    if (asked.name is None) == (asked.names is None):
        raise Refusal(422, 'Send either "name" or "names", as in {"name": "p53"}.')
    return LinkJob(
        asked, asked.names or [] if asked.name is None else [asked.name], asked.names is None
    )


def describe_problems(errors: Iterable[Mapping[str, Any]]) -> str:
    """Each field at fault, with why. The values are not repeated."""
    problems = [
        f"{'.'.join(str(step)[:50] for step in error['loc'])}: "
        + ("no such field or option" if error["type"] == "extra_forbidden" else error["msg"])
        for error in list(errors)[:_PROBLEMS_SHOWN]
    ]
    return "; ".join(problems) + "."


def _from_json(asked: AnnotateRequest) -> AnnotateJob:
    single = {
        name: value for name, value in asked if name in _DOCUMENT_FIELDS and value is not None
    }
    if bool(single) + (asked.texts is not None) + (asked.documents is not None) != 1 or (
        single and not single.keys() & {"text", "title", "abstract"}
    ):
        raise Refusal(
            422, 'Send one of "text", "texts" or "documents", as in {"text": "TP53 is mutated."}.'
        )
    if single:
        return AnnotateJob(asked, records=[single], single=True)
    records = [{"text": text} for text in asked.texts or ()]
    records += [
        {name: value for name, value in record if name in record.model_fields_set}
        for record in asked.documents or ()
    ]
    return AnnotateJob(asked.model_copy(update={"texts": None, "documents": None}), records=records)


async def _from_form(request: Request, query: dict[str, Any], limits: Limits) -> AnnotateJob:
    parser = MultiPartParser(request.headers, request.stream(), max_part_size=limits.body_bytes)
    parser.spool_max_size = limits.body_bytes  # so that no upload is spilled to disk
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise Refusal(400, f"The form can't be read: {error.message}") from None
    files, fields = [], []
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            files.append((value.filename or "upload", await value.read()))
        else:
            fields.append((name, value))
    await form.close()
    options = query | _gather(fields)
    if files:
        return AnnotateJob(_validate(Options, options), files=files)
    if "text" not in options:
        raise Refusal(422, "The form holds no file. With curl, send one as -F file=@paper.xml.")
    return _from_json(_validate(AnnotateRequest, options))


def _gather(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Names may be spelled as on the command line, with hyphens."""
    gathered: dict[str, Any] = {}
    for spelled, value in pairs:
        if (name := spelled.replace("-", "_")) in _REPEATABLE:
            gathered.setdefault(name, []).append(value)
        else:
            gathered[name] = value
    return gathered


def _json_object(body: bytes, limits: Limits) -> dict[str, Any]:
    try:
        text = body.decode(json.detect_encoding(body))
        check_depth(fields := DECODER.decode(text), text)
    except json.JSONDecodeError as error:
        raise Refusal(
            400,
            f"The body is not JSON: {error}. To send a file, upload it as a form, or give its "
            "own Content-Type.",
        ) from None
    except MalformedError as error:
        raise Refusal(400, f"The body can't be read: {error}") from None
    except UnicodeDecodeError:
        raise Refusal(400, "The body is not JSON in UTF-8.") from None
    except (RecursionError, ValueError) as error:
        raise Refusal(400, f"The body can't be read: {json_fault(error)}.") from None
    if not isinstance(fields, dict):
        raise Refusal(422, 'The body must be a JSON object, such as {"text": "..."}.')
    for name in ("texts", "documents", "names"):
        if isinstance(batch := fields.get(name), list) and len(batch) > limits.documents:
            raise too_large(f"The request holds over {limits.documents:,} {name}")
    return fields


def _validate(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Refusal(422, describe_problems(error.errors(include_input=False))) from None
