"""The models that travel over HTTP. Their field descriptions become the OpenAPI document."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from hushfind.errors import InputError

Checked = TypeVar("Checked", bound=BaseModel)


class Model(BaseModel):
    """Something the hub sends. Unknown fields are ignored, so a newer hub may add some."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Request(Model):
    """Something the hub receives. Unknown fields are refused, so a typo is never ignored."""

    model_config = ConfigDict(extra="forbid")


class Problem(Model):
    """The body of every answer that is not a success."""

    error: str
    """The cause and the remedy, in one line."""


def checked(model: type[Checked], data: object) -> Checked:
    """Read JSON bytes or Python values. An error names the field but never repeats its value."""
    try:
        if isinstance(data, bytes):
            return model.model_validate_json(data, strict=True)
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{place}: {first['msg']}.".removeprefix(": ")) from None
