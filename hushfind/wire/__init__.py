"""The models that travel over HTTP. Their docstrings become the OpenAPI document."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hushfind.errors import InputError

Checked = TypeVar("Checked", bound=BaseModel)

# In place of pydantic's sentences, by the type of the error.
_FAULTS = {
    "extra_forbidden": "There is no such field. Check its spelling",
    "greater_than_equal": "It must be at least {ge:,.10g}",
    "less_than_equal": "It must be at most {le:,.10g}",
    "string_too_long": "It may have {max_length:,} characters at most",
    "too_long": "It may have {max_length:,} entries at most",
    "string_pattern_mismatch": "It is not written in the form that this field needs",
}
_ADVICE_BY_PATTERN: dict[str, str] = {}


class Model(BaseModel):
    """Something the hub sends. Unknown fields are ignored, so a newer hub may add some."""

    # A process uses few of the models, so each is built at its first use.
    model_config = ConfigDict(defer_build=True)


class Request(Model):
    """Something the hub receives. Unknown fields are refused, so a typo is never ignored."""

    model_config = ConfigDict(extra="forbid")


class Problem(Model):
    """The body of every answer that is not a success."""

    error: str
    """The cause and the remedy, in one line."""


def shaped(pattern: str, advice: str, **field: Any) -> Any:
    """Return a field that must match a pattern, and is refused with this advice if it does not."""
    _ADVICE_BY_PATTERN[pattern] = advice.removesuffix(".")
    return Field(pattern=pattern, **field)


def checked(model: type[Checked], data: object) -> Checked:
    """Read JSON bytes or Python values. An error names the field but never repeats its value."""
    try:
        if isinstance(data, bytes):
            return model.model_validate_json(data, strict=True)
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        context = first.get("ctx", {})
        fault = _FAULTS.get(first["type"], "").format(**context) or first["msg"]
        fault = _ADVICE_BY_PATTERN.get(context.get("pattern", ""), fault)
        raise InputError(f"{place}: {fault}.".removeprefix(": ")) from None
