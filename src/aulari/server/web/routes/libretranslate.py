"""LibreTranslate's API, answered by the server's own models."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal, TypeVar

import langcodes
from fastapi import APIRouter, FastAPI, Response
from fastapi.concurrency import run_in_threadpool
from limits import parse
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from sqlalchemy import exists, select

from aulari.server.errors import Forbidden
from aulari.server.live.batching import Manner
from aulari.server.records import corrections
from aulari.server.records.courses import get_course, offered
from aulari.server.records.credentials import KEY
from aulari.server.records.rights import Caller, Role
from aulari.server.storage.tables import credentials
from aulari.server.web.calls import LARGEST_ID, Call, Called, Json, Service
from aulari.server.web.fields import body_schema, fields_in, validated
from aulari.server.web.rates import Rate
from aulari.server.web.shapes import Language, Printable
from aulari.server.web.waiting import while_connected

MAX_CHARACTERS, MAX_TEXTS, MAX_ALTERNATIVES = 50_000, 1000, 10
MAX_SUGGESTED = 2000
REQUESTS = Rate("requests", parse("10000 per minute"))


def _within_limits(q: str | list[str]) -> str | list[str]:
    texts = [q] if isinstance(q, str) else q
    if len(texts) > MAX_TEXTS:
        raise ValueError(f"a request holds up to {MAX_TEXTS:,} texts. Send several")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValueError(f"a request holds up to {MAX_CHARACTERS:,} characters. Send several")
    return q


Course = Annotated[
    int | None, Field(ge=1, le=LARGEST_ID, description="Its id. By default, the key's course.")
]
Suggested = Annotated[Printable, StringConstraints(max_length=MAX_SUGGESTED)]


class Keyed(BaseModel):
    """Fields that are not known are ignored, as clients of LibreTranslate expect."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    api_key: str | None = None
    """Or send it as a bearer key."""


class Texts(Keyed):
    q: Annotated[str | list[str], AfterValidator(_within_limits)]
    """A text or, in JSON, a list of them."""

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q

    def like_q(self, answers: list[Any]) -> Any:
        return answers[0] if isinstance(self.q, str) else answers


class ToTranslate(Texts):
    source: Annotated[str, StringConstraints(max_length=35)]
    """A language, or `auto`."""
    target: Language
    format: Literal["text", "html"] = "text"
    alternatives: Annotated[int, Field(ge=0, le=MAX_ALTERNATIVES)] = 0
    course: Course = None


class Suggestion(Keyed):
    q: Suggested
    s: Suggested
    """The translation of `q`."""
    source: Language
    target: Language
    course: Course = None


class Detection(BaseModel):
    confidence: float = Field(ge=0, le=100)
    language: str


class Translated(BaseModel):
    """Each field is a list, with an entry for each text, if `q` is one."""

    translatedText: str | list[str]
    detectedLanguage: Detection | list[Detection] | None = None
    alternatives: list[str] | list[list[str]] | None = None


class OfferedLanguage(BaseModel):
    code: str
    name: str
    targets: list[str]


class Success(BaseModel):
    success: bool


class LibreTranslateFailure(BaseModel):
    error: str


Asked = TypeVar("Asked", bound=Keyed)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """A server that has no API key is not called by programs, and loads no model for them."""
    service: Service = app.state.service
    with service.site.database.read() as connection:
        has_keys = connection.scalar(select(exists().where(credentials.c.kind == KEY)))
    warming = asyncio.create_task(service.translating.warm_up()) if has_keys else None
    try:
        yield
    finally:
        if warming:
            warming.cancel()
        service.translating.close()


router = APIRouter(
    tags=["LibreTranslate"], lifespan=_lifespan, responses={"4XX": {"model": LibreTranslateFailure}}
)


@router.post("/translate", response_model=Translated, openapi_extra=body_schema(ToTranslate))
async def translate(call: Called) -> Response:
    """A reviewer of a course gets its glossary and its corrections."""
    account, asked = await _admitted(call, ToTranslate)
    translating, is_html = call.service.translating, asked.format == "html"
    manner = Manner(await _teaching_course(call, asked.course), asked.alternatives + 1)
    source, answer = asked.source, {}
    if source == "auto":
        detected = await translating.detect(asked.texts, is_html, asked.target)
        source = detected.language
        answer["detectedLanguage"] = asked.like_q([detected._asdict()] * len(asked.texts))
    if len(offered([source, asked.target], call.service.setup.languages)) == 1:
        choices = [[text] for text in asked.texts]
    else:
        pair = translating.translators.pair(source, asked.target)
        work = translating.pages if is_html else translating.texts
        choices = await while_connected(call.request, work(account, pair, asked.texts, manner))
    answer["translatedText"] = asked.like_q([best for best, *_ in choices])
    if asked.alternatives:
        answer["alternatives"] = asked.like_q([others for _, *others in choices])
    return Json(answer)


@router.get("/languages", response_model=list[OfferedLanguage])
async def list_languages(call: Called) -> Response:
    """Open to all."""
    targets = await call.service.translating.targets()
    names = await run_in_threadpool(lambda: [langcodes.get(a).display_name() for a in targets])
    return Json(
        [
            {"code": code, "name": name, "targets": targets[code]}
            for code, name in zip(targets, names, strict=True)
        ]
    )


@router.post("/detect", response_model=list[Detection], openapi_extra=body_schema(Texts))
async def detect_language(call: Called) -> Response:
    _, asked = await _admitted(call, Texts)
    return Json([(await call.service.translating.detect(asked.texts))._asdict()])


@router.post("/suggest", response_model=Success, openapi_extra=body_schema(Suggestion))
async def suggest_translation(call: Called) -> Response:
    """For anyone who may view the course. It teaches nothing until a reviewer approves it."""
    _, asked = await _admitted(call, Suggestion)
    pair = call.service.translating.translators.pair(asked.source, asked.target)

    def store() -> None:
        with call.write() as (connection, caller):
            if course_id := _course_meant(caller, asked.course):
                get_course(connection, caller, course_id, Role.VIEWER)
            corrections.suggest(connection, caller.name, course_id, pair, (asked.q, asked.s))

    await run_in_threadpool(store)
    return Json({"success": True})


async def _admitted(call: Call, shape: type[Asked]) -> tuple[int, Asked]:
    """The caller's account, and what it asks."""
    fields = await fields_in(call.request)
    call.api_key = validated(Keyed, fields).api_key
    account = await run_in_threadpool(lambda: call.caller.require_account())
    call.service.rates.take(REQUESTS, account)
    return account, validated(shape, fields)


def _course_meant(caller: Caller, named: int | None) -> int | None:
    if named and caller.key_course not in (None, named):
        raise Forbidden("role", "This API key is for another course.")
    return named or caller.key_course


async def _teaching_course(call: Call, named: int | None) -> int | None:
    """A course's memory holds text of unpublished lectures, so it is for its reviewers alone."""

    def check(course_id: int) -> None:
        with call.read() as (connection, caller):
            get_course(connection, caller, course_id, Role.REVIEWER)

    course_id = _course_meant(call.caller, named)
    if named:
        await run_in_threadpool(check, named)
    return course_id if course_id and call.caller.role_in(course_id) >= Role.REVIEWER else None
