"""Receiving a form with files. They go straight to the data folder's disk, never to memory."""

import errno
import os
import re
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from anyio import to_thread
from python_multipart import create_form_parser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File

from aulari.runtime.errors import InputError
from aulari.server.errors import Refusal, TooLarge
from aulari.server.web.calls import GIGABYTE, Call
from aulari.server.web.rates import UPLOADS

MAX_PARTS = 100
MAX_FIELD = 100_000
ROOM_TO_LEAVE = GIGABYTE // 2
"""An upload never takes the last of the disk, which saves need."""

_ODD = re.compile(r"[^\w .()+,'-]")


@dataclass
class Form:
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    files: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """Each lies alone in a folder, under a harmless form of the name that it came with."""
    names: dict[Path, str] = field(default_factory=dict)

    def text(self, name: str) -> str | None:
        return next(filter(None, self.fields[name]), None)

    def file(self, name: str) -> Path:
        if len(self.files[name]) != 1:
            raise Refusal("invalid", f"Send one file as `{name}`, in multipart/form-data.")
        return self.files[name][0]

    def move(self, file: Path, place: Path) -> None:
        self.names[place] = self.names[file]
        file.rename(place)


def form_schema(required: list[str], **properties: dict[str, Any]) -> dict[str, Any]:
    """For a route's `openapi_extra`, since it reads the form only once the caller is known."""
    schema = {"type": "object", "required": required, "properties": properties}
    return {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}
    }


def file_schema(description: str) -> dict[str, Any]:
    return {"type": "string", "format": "binary", "description": description}


@asynccontextmanager
async def received(call: Call) -> AsyncIterator[Form]:
    """Check the caller's right first. Errors in the block name files as the caller did."""
    call.service.rates.take(UPLOADS, call.caller.require_account())
    form = Form()
    with call.site.folder.scratch() as scratch:
        size = int(call.request.headers.get("content-length", 0))
        if size + ROOM_TO_LEAVE > shutil.disk_usage(scratch).free:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        try:
            await _receive(call, form, scratch)
            yield form
        except InputError as error:
            message = str(error)
            for path, name in form.names.items():
                message = message.replace(str(path), name)
            error.args = (message,)
            raise


async def _receive(call: Call, form: Form, scratch: Path) -> None:
    def on_field(part: Field) -> None:
        form.fields[_text(part.field_name)].append(_text(part.value).strip())

    def on_file(part: File) -> None:
        if len(form.names) >= MAX_PARTS:
            raise TooLarge("too_large", f"A form holds up to {MAX_PARTS} files.")
        name = re.split(r"[/\\]", _text(part.file_name))[-1]
        if name or part.size:  # A browser sends a field in which no file was chosen too.
            path = (
                scratch / str(len(form.names)) / (_ODD.sub("_", name)[-60:].strip(". ") or "file")
            )
            path.parent.mkdir()
            if part.in_memory:
                part.flush_to_disk()
            part.close()
            Path(os.fsdecode(part.actual_file_name or b"")).rename(path)
            form.files[_text(part.field_name)].append(path)
            form.names[path] = name or "the file"

    config = {"UPLOAD_DIR": str(scratch), "UPLOAD_DELETE_TMP": False, "MAX_MEMORY_FILE_SIZE": 0}
    config |= {"MAX_FIELDS": MAX_PARTS, "MAX_FIELD_SIZE": MAX_FIELD}
    kind, has_ended = call.request.headers.get("content-type", ""), Event()
    if not kind.lower().startswith("multipart/form-data"):
        raise Refusal("invalid", "Send the files as multipart/form-data.")
    try:
        parser = create_form_parser(
            {"Content-Type": kind.encode("latin-1")}, on_field, on_file, config=config
        )
        parser.on_end = has_ended.set
        async for chunk in call.request.stream():
            await to_thread.run_sync(parser.write, chunk)
    except FormParserError as error:
        raise Refusal("invalid", f"Cannot read the form: {error}") from None
    if not has_ended.is_set():
        raise Refusal("invalid", "The form is cut short. Send it again.")


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="replace").replace("\0", "")
