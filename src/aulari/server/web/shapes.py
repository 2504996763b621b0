"""The values that requests hold, with their limits, and what several routes answer with."""

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.intake import MAX_TITLE
from aulari.server.web.calls import LARGEST_ID
from aulari.subtitles.markup import UNPRINTABLE, one_line


def _printable(text: str) -> str:
    return UNPRINTABLE.sub("", text)


def _filled(text: str) -> str:
    if not (text := one_line(text)):
        raise ValueError("it is empty")
    return text


def _language(code: str) -> str:
    try:
        return base_language(code)
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from None


Printable = Annotated[str, AfterValidator(_printable)]
Title = Annotated[str, StringConstraints(max_length=MAX_TITLE), AfterValidator(_filled)]
Language = Annotated[
    str, StringConstraints(max_length=35), AfterValidator(_language), Field(examples=["es"])
]
Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
RoleName = Literal["viewer", "reviewer", "administrator"]
State = Literal["automatic", "in_review", "reviewed", "published"]
JobState = Literal["waiting", "running", "done", "failed", "cancelled"]


class Shape(BaseModel):
    """A field with a name that is not known is an error, so that a typo changes nothing."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, given: object) -> object:
        """Each unknown one would make an error, which takes far more memory than its text."""
        if isinstance(given, dict) and len(given) > 100:
            raise ValueError("it has too many fields")
        return given


class Failure(BaseModel):
    error: str
    code: str


class Named(Shape):
    id: int
    title: str


class Job(Shape):
    id: int
    lecture_id: int
    title: str
    kind: Literal["prepare", "transcribe", "translate", "learn", "measure"]
    language: str | None
    state: JobState
    progress: float
    """From 0 to 1."""
    message: str
    """Why it failed, or what it warns of."""
    updated_at: float
    """In seconds since 1970, as all dates are."""


class Track(Shape):
    """A lecture's subtitles in one language. Only reviewers get the fields that have a default."""

    language: str
    is_transcript: bool
    is_published: bool
    """Whether learners see it. While a published track is edited, they see it as it was."""
    state: State | None = None
    revision: int | None = None
    outdated: int | None = None
    """How many cues were kept though the transcript has changed under them."""
    updated_by: str | None = None
    updated_at: float | None = None
    review_seconds: float | None = None
    expected_error: float | None = None
    """WER or TER in percent, as the model predicts it."""
    measured_error: float | None = None
    """WER or TER in percent, of the automatic text against the reviewed one."""
