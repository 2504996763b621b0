"""The pages. Each is the same file with no data in it; its scripts ask the API for that."""

from pathlib import Path

from fastapi import APIRouter, Response

from aulari.server.web.guards import EMBEDDABLE

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).parents[1] / "static"
PAGES = (
    "/",
    "/account",
    "/accounts",
    "/corrections",
    "/courses",
    "/courses/{rest:path}",
    "/dashboard",
    "/developers",
    "/jobs",
    "/lectures/{rest:path}",
    "/search",
    "/setup",
    "/sign-in",
    "/upload",
)

_SHELL = (STATIC / "index.html").read_bytes()


async def page() -> Response:
    return Response(_SHELL, media_type="text/html")


@router.get("/embed/{rest:path}")
async def embedded_page() -> Response:
    """The only one that another site may show in a frame."""
    return Response(_SHELL, headers=EMBEDDABLE, media_type="text/html")


for path in PAGES:
    router.add_api_route(path, page, methods=["GET", "HEAD"])
