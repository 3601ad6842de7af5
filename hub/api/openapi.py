"""Describes the endpoints as an OpenAPI 3.1 document."""

import inspect
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from hushfind import __version__
from hushfind.hub.api.endpoints import PATH_NUMBERS, Endpoint
from hushfind.wire import Problem
from hushfind.wire.work import Report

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
    models: set[tuple[Any, JsonSchemaMode]] = {
        (kind, "validation")
        for kind in (Problem, Report, *(k for each in endpoints for k in each.types.values()))
        if _is_model(kind)
    }
    ordered = sorted(models, key=lambda model: model[0].__name__)
    schemas = models_json_schema(ordered, ref_template="#/components/schemas/{model}")[1]["$defs"]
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
    responses = {
        status: {"description": text} | _json(Problem) for status, text in _PROBLEMS.items()
    }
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
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in query.get("required", ()),
            "schema": schema,
        }
        for name, schema in query.get("properties", {}).items()
    ]
    for key in types.keys() & PATH_NUMBERS:
        number = {"type": "integer", "minimum": 1}
        parameters.append({"name": key, "in": "path", "required": True, "schema": number})
    if "name" in types:
        name = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
        parameters.append({"name": "name", "in": "path", "required": True, "schema": name})
    return parameters


def _json(model: type[BaseModel]) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{model.__name__}"}
    return {"content": {"application/json": {"schema": schema}}}


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
