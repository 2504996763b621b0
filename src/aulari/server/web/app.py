"""The application: all the routes, behind the guards."""

from functools import cache, partial
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from aulari.server.web.calls import COOKIE, Service
from aulari.server.web.failures import answer_failures
from aulari.server.web.guards import Guards
from aulari.server.web.routes import (
    accounts,
    courses,
    dashboard,
    editing,
    jobs,
    knowledge,
    lectures,
    libretranslate,
    pages,
    search,
    sessions,
    tracks,
    transcriptions,
    watching,
)
from aulari.server.web.shapes import Failure

_API = (
    editing,
    search,
    lectures,
    watching,
    tracks,
    courses,
    knowledge,
    jobs,
    dashboard,
    sessions,
    accounts,
)
_DESCRIPTION = (
    "Upload, correct, publish and search lectures, and translate text. "
    "Send an API key as `Authorization: Bearer KEY`. "
    "A failure has a message in `error`, and a `code` that stays the same."
)


def make_app(service: Service) -> FastAPI:
    """FastAPI's own pages of documentation are off, since they load scripts from another site."""
    app = FastAPI(
        docs_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for part in _API:
        app.include_router(part.router, responses={"4XX": {"model": Failure}})
    for part in libretranslate, transcriptions, pages:
        app.include_router(part.router)
    app.mount("/static", _Static(directory=pages.STATIC))
    app.add_middleware(Guards, max_upload=service.max_upload)
    app.openapi = cache(partial(_described, app))  # type: ignore[method-assign]
    answer_failures(app)
    return app


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        """Browsers check each file again, so an upgrade never mixes old modules with new."""
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"
        if path.endswith(".js"):  # On Windows the registry decides, and may say text/plain.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def _described(app: FastAPI) -> dict[str, Any]:
    described = get_openapi(
        title="Aulari", version=version("aulari"), description=_DESCRIPTION, routes=app.routes
    )
    described["components"]["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": COOKIE},
    }
    return described | {"security": [{"key": []}, {"session": []}, {}]}
