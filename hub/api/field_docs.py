"""Makes the docstring under a model's field its description in the OpenAPI document.

Pydantic's `use_attribute_docstrings` would parse every model's source in every process that
imports it, which is a large part of a command's start.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from hushfind.wire import Model


class WithFieldDocs(GenerateJsonSchema):
    """Writes schemas in which fields are described."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        written, model = super().model_schema(schema), schema["cls"]
        docs: dict[str, str] = {}
        for base in reversed(model.__mro__):
            if issubclass(base, Model):
                docs |= _docstrings(base.__module__)[base.__name__]
        for name, field in model.model_fields.items():
            if docs.get(name) and (key := field.alias or name) in written["properties"]:
                written["properties"][key]["description"] = docs[name]
        return written


@cache
def _docstrings(module: str) -> dict[str, dict[str, str]]:
    """Return a module's docstrings by class and field. A field without one has ""."""
    found: dict[str, dict[str, str]] = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            found[node.name] = fields = {}
            for pair in pairwise([*node.body, None]):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        fields[name] = inspect.cleandoc(text)
                    case ast.AnnAssign(ast.Name(name)), _:
                        fields[name] = ""
    return found
