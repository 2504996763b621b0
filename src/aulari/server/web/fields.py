"""The fields of a request that may come as JSON or as a form, as other projects' APIs allow."""

from collections.abc import Mapping
from typing import Any, TypeVar

import orjson
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from aulari.server.errors import Refusal, TooLarge

MAX_BYTES = 10**6
KINDS = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"

Given = TypeVar("Given", bound=BaseModel)


async def fields_in(request: Request) -> dict[str, Any]:
    """Those of the body, over those of the address."""
    if len(body := await request.body()) > MAX_BYTES:
        raise TooLarge("too_large", f"The request is over {MAX_BYTES / 10**6:g} MB, the limit.")
    if "json" not in request.headers.get("content-type", "").partition(";")[0].lower():
        return {**request.query_params, **await request.form(max_files=0)}
    try:
        return {**request.query_params, **orjson.loads(body)}
    except (orjson.JSONDecodeError, TypeError):
        raise Refusal("invalid", "The body is not a JSON object.") from None


def validated(shape: type[Given], fields: Mapping[str, Any]) -> Given:
    """A field that is null counts as left out, as does an empty one that has a default."""
    required = {name for name, field in shape.model_fields.items() if field.is_required()}
    given = {
        name: value
        for name, value in fields.items()
        if value is not None and (value != "" or name in required)
    }
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        faults = [{**fault, "loc": ("body", fault["loc"][0])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


def body_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """For the `openapi_extra` of a route that calls `fields_in`."""
    content = {kind: {"schema": shape.model_json_schema()} for kind in KINDS}
    return {"requestBody": {"required": True, "content": content}}
