"""The models that travel over HTTP. Their field descriptions become the OpenAPI document."""

from pydantic import BaseModel, ConfigDict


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
