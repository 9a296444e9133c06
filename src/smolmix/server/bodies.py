"""The requests' fields, which come as JSON or as a form."""

from hmac import compare_digest
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from fastapi import HTTPException, Request
from pydantic import BaseModel, Field, Json, ValidationError
from starlette.datastructures import UploadFile

from smolmix.server.settings import Settings
from smolmix.tagging.labels import THRESHOLD


class Keyed(BaseModel):
    api_key: str | None = None


class Texts(Keyed):
    q: str | list[str]

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q

    def shaped(self, results: list[Any]) -> Any:
        """One result for a string, and a list for an array."""
        return results[0] if isinstance(self.q, str) else results


class Translate(Texts):
    source: str = "auto"
    target: str = "en"
    format: Literal["text", "html"] = "text"
    glossary: dict[str, str | None] | Json[dict[str, str | None]] | None = None
    alternatives: Annotated[int, Field(ge=0, le=10)] = 0


class Tag(Texts):
    threshold: float = THRESHOLD


class Transliterate(Texts):
    target: str
    keep_english: bool = True
    alternatives: Annotated[int, Field(ge=0, le=10)] = 0


class Search(Keyed):
    q: str
    k: Annotated[int, Field(ge=1, le=100)] = 10
    offset: Annotated[int, Field(ge=0, le=1000)] = 0
    where: dict[str, Any] | Json[dict[str, Any]] | None = None
    language: str | None = None


class Upload(Keyed):
    file: Annotated[Any, Field(json_schema_extra={"type": "string", "format": "binary"})]
    column: str | None = None
    target: str = "en"


Body = TypeVar("Body", bound=Keyed)


async def parse(request: Request, kind: type[Body], settings: Settings) -> Body:
    """A request's fields, once its key is found good."""
    if "form" in request.headers.get("content-type", ""):
        form = await request.form(max_files=1, max_part_size=settings.byte_limit)
        fields: Any = {name: values[0] if len(values := form.getlist(name)) == 1 else values for name in form}
    else:
        try:
            fields = msgspec.json.decode(await request.body() or b"{}", type=dict)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise HTTPException(400, f"Invalid request: the body is not a JSON object: {error}") from error
    fields = dict(request.query_params) | {name: value for name, value in fields.items() if value is not None}
    key = str(fields.get("api_key") or request.headers.get("authorization", "").removeprefix("Bearer ")).encode()
    if settings.api_keys and not any(compare_digest(key, known.encode()) for known in settings.api_keys):
        raise HTTPException(403, "Invalid API key")
    try:
        body = kind.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPException(400, f"Invalid request: {first['loc'][0]}: {first['msg']}") from None
    if isinstance(body, Upload) and not isinstance(body.file, UploadFile):
        raise HTTPException(400, "Invalid request: file must be an uploaded file")
    return body


def documented(kind: type[Keyed]) -> dict[str, Any]:
    """The OpenAPI description of a body that `parse` reads."""
    media = ["multipart/form-data"] if kind is Upload else ["application/json", "application/x-www-form-urlencoded"]
    return {
        "requestBody": {"required": True, "content": {each: {"schema": kind.model_json_schema()} for each in media}}
    }
