"""Describes the endpoints as an OpenAPI 3.1 document. Pydantic writes the schemas."""

import inspect
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from hushfind import __version__
from hushfind.hub.api.endpoints import PATH_NUMBERS, Endpoint
from hushfind.hub.api.field_docs import WithFieldDocs
from hushfind.wire import Problem
from hushfind.wire.work import Report

_REF = "#/components/schemas/{model}"
_PATH_SCHEMAS: dict[str, dict[str, Any]] = {
    **{name: {"type": "integer", "minimum": 1} for name in PATH_NUMBERS},
    "name": {"type": "string", "pattern": "^[0-9a-f]{64}$"},
}
_PROBLEMS = {
    "400": "The request is wrong.",
    "401": "The token or reader key is missing or wrong.",
    "403": "The operator keeps this from visitors.",
    "404": "What the request names does not exist.",
    "409": "The worker's release does not fit the hub's.",
    "413": "The body is too large.",
    "429": "This address has asked too often. Try again after `Retry-After` seconds.",
    "503": "The hub or a server that it needs is down or busy. Try again.",
}
_READER: list[dict[str, list[str]]] = [{}, {"reader": []}]  # Only a private site asks for its key.
_SECURITY = {"anyone": [], "public": _READER, "history": _READER}


def describe(endpoints: list[Endpoint]) -> dict[str, Any]:
    """Return the whole document."""
    kinds = {Problem, Report, *(kind for each in endpoints for kind in each.types.values())}
    models: list[Any] = sorted(filter(_is_model, kinds), key=lambda model: model.__name__)
    schemas = models_json_schema(
        [(m, "validation") for m in models], ref_template=_REF, schema_generator=WithFieldDocs
    )[1]["$defs"]
    paths: dict[str, dict[str, Any]] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, schemas)
    bearer = {"type": "http", "scheme": "bearer"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Hushfind", "version": __version__},
        "servers": [{"url": "../.."}],  # From this document, so it is right under any path.
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": dict.fromkeys(("admin", "worker", "reader"), bearer),
        },
    }


def _operation(endpoint: Endpoint, schemas: dict[str, Any]) -> dict[str, Any]:
    types, returned = endpoint.types, endpoint.types["return"]
    responses = {code: {"description": text} | _json(Problem) for code, text in _PROBLEMS.items()}
    if _is_model(returned):
        responses["200"] = {"description": "Success."} | _json(returned)
    elif returned is None:
        responses["204"] = {"description": "Done."}
    else:
        responses["200"] = {"description": "Success.", "content": {"*/*": {}}}
    operation: dict[str, Any] = {
        "operationId": endpoint.handler.__name__,
        "summary": inspect.getdoc(endpoint.handler),
        "tags": [endpoint.access],
        "security": _SECURITY.get(endpoint.access, [{endpoint.access: []}]),
        "parameters": _parameters(types, schemas),
        "responses": responses,
    }
    if "body" in types:
        operation["requestBody"] = {"required": True} | _json(types["body"])
    return operation | endpoint.openapi


def _parameters(types: dict[str, Any], schemas: dict[str, Any]) -> list[dict[str, Any]]:
    query = schemas[types["query"].__name__] if "query" in types else {}
    required = query.get("required", ())
    return [
        {"name": name, "in": "query", "required": name in required, "schema": schema}
        for name, schema in query.get("properties", {}).items()
    ] + [
        {"name": name, "in": "path", "required": True, "schema": schema}
        for name, schema in _PATH_SCHEMAS.items()
        if name in types
    ]


def _json(model: type[BaseModel]) -> dict[str, Any]:
    schema = {"$ref": _REF.format(model=model.__name__)}
    return {"content": {"application/json": {"schema": schema}}}


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
