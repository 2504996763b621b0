"""OpenAI's transcription API, answered by the server's own recogniser."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from fastapi import APIRouter, FastAPI, Response
from fastapi.concurrency import run_in_threadpool
from limits import parse
from pydantic import BaseModel, Field

from aulari.server.errors import Refusal
from aulari.server.live import transcripts
from aulari.server.media import probe
from aulari.server.web.calls import Called, Json
from aulari.server.web.fields import validated
from aulari.server.web.rates import Rate
from aulari.server.web.shapes import Language
from aulari.server.web.uploads import Form, file_schema, form_schema, received
from aulari.server.web.waiting import while_connected
from aulari.speech import Terms
from aulari.subtitles import Subtitles

TRANSCRIPTIONS = Rate("transcriptions", parse("600 per hour"))


class Asked(BaseModel):
    model: str = Field("", description="Ignored: the server's recogniser is used.")
    language: Language | None = Field(None, description="Detected, if it is left out.")
    prompt: str = Field("", description="Text with the terms and names that will be said.")
    keywords: list[str] = Field([], alias="keywords[]", description="More of those, one by one.")
    response_format: Literal["json", "text", "srt", "vtt", "verbose_json"] = "json"
    granularities: list[Literal["segment", "word"]] = Field(
        [], alias="timestamp_granularities[]", description="For `verbose_json`."
    )
    stream: bool = Field(False, description="Must be false.")


class Fault(BaseModel):
    message: str
    type: str
    param: None
    code: str


class OpenAIFailure(BaseModel):
    error: Fault


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    tending = asyncio.create_task(app.state.service.recognition.tend())
    try:
        yield
    finally:
        tending.cancel()
        await asyncio.wait([tending])


router = APIRouter(tags=["OpenAI"], lifespan=_lifespan, responses={"4XX": {"model": OpenAIFailure}})


@router.post(
    "/v1/audio/transcriptions",
    response_model=transcripts.Transcription | transcripts.VerboseTranscription,
    responses={200: {"content": {"text/plain": {"schema": {"type": "string"}}}}},
    openapi_extra=form_schema(
        ["file"], file=file_schema("Audio or video."), **Asked.model_json_schema()["properties"]
    ),
)
async def transcribe(call: Called) -> Response:
    """For any account. Neither the recording nor its text is kept."""
    account = await run_in_threadpool(lambda: call.caller.require_account())
    call.service.rates.take(TRANSCRIPTIONS, account)
    recognition = call.service.recognition
    with recognition.places.taken_by(account):
        async with received(call) as form:
            file, asked = form.file("file"), _asked(form)
            seconds = (await call.slowly(lambda: probe(file))).seconds
            terms = Terms(asked.prompt, asked.keywords)
            hearing = recognition.transcribe(file, asked.language, terms)
            subtitles = await while_connected(call.request, hearing)
    return await call.slowly(lambda: _answer(subtitles, seconds, asked))


def _asked(form: Form) -> Asked:
    given = {
        name: values if name.endswith("[]") else form.text(name)
        for name, values in list(form.fields.items())
    }
    asked = validated(Asked, given)
    if asked.stream:
        raise Refusal("invalid", "This server does not stream transcriptions. Leave `stream` out.")
    return asked


def _answer(subtitles: Subtitles, seconds: float | None, asked: Asked) -> Response:
    match asked.response_format:
        case "json":
            return Json({"text": transcripts.text_of(subtitles)})
        case "verbose_json":
            described = transcripts.verbose(subtitles, seconds, asked.granularities)
            return Json(described.model_dump(exclude_none=True))
        case "text":
            return Response(transcripts.text_of(subtitles) + "\n", media_type="text/plain")
        case _:
            return Response(subtitles.render(asked.response_format), media_type="text/plain")
