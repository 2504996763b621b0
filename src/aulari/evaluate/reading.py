"""Reading a campaign from files of sentences, from subtitles, or from folders of either."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from pathlib import Path

from aulari.evaluate.campaign import Campaign, nothing_to_score
from aulari.evaluate.documents import (
    in_step,
    read_document,
    source_in_step,
    warn_of_mixed_accents,
    without_blank_ends,
)
from aulari.evaluate.measures import Settings
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.packed import PackedLines

Paths = Sequence[str | Path]


def read_campaign(
    hypotheses: Paths,
    references: Paths,
    source: str | Path | None = None,
    *,
    settings: Settings = Settings(),  # noqa: B008
    resegment: bool = False,
) -> Campaign:
    """Every text is brought in step with the first reference.

    Subtitles and texts in one piece are cut anew where they need it; with `resegment`, all are.
    """
    if not hypotheses or not references:
        raise InputError("Give one or more systems to score, and a reference with -r.")
    paths = [*references, *hypotheses, *filter(None, [source])]
    if list(map(str, paths)).count("-") > 1:
        raise InputError("Standard input (-) can stand for only one file. Name the others.")

    recut: set[int] = set()

    def read(files: Paths) -> list[Sequence[str]]:
        by_file = {file: read_document(file) for file in dict.fromkeys(files)}
        first, *others = without_blank_ends([by_file[file] for file in files])
        if not first.filled and (not first.segments or first.times is not None):
            raise nothing_to_score(first.name)
        last = [source_in_step(others.pop(), first)] if source else []
        if not settings.transcript:
            warn_of_mixed_accents([first, *others])
        texts = [first.segments]
        for number, document in enumerate(others, 1):
            if (segments := in_step(document, first, settings, resegment)) is not None:
                recut.add(number)
            texts.append(document.segments if segments is None else segments)
        return texts + last

    articles = {}
    if _are_folders(paths):
        files = _files_by_article(list(map(Path, paths)))
        parts = list(map(read, files.values()))
        texts: list[Sequence[str]] = list(map(PackedLines.joined, zip(*parts, strict=True)))
        starts = accumulate((len(part[0]) for part in parts), initial=0)
        articles = dict(zip(files, starmap(range, pairwise(starts)), strict=True))
    else:
        texts = read(paths)
    for number in sorted(recut):
        progress.remark(
            f"{paths[number]} is cut anew, where {paths[0]} is, by least edit distance."
        )
    return Campaign(
        names=[_text(path) for path in hypotheses],
        systems=texts[len(references) :][: len(hypotheses)],
        references=texts[: len(references)],
        source=texts[-1] if source else None,
        articles=articles,
        resegmented=bool(recut),
    )


def _are_folders(paths: Paths) -> bool:
    folders = [path for path in paths if str(path) != "-" and Path(path).is_dir()]
    for path in paths:
        if folders and path not in folders:
            what = "is a file" if str(path) == "-" or Path(path).exists() else "does not exist"
            raise InputError(
                f"{folders[0]} is a folder, but {path} {what}. Give only files, or only folders "
                f"with a file for each article. For every file in a folder, write {folders[0]}/*."
            )
    return bool(folders)


def _files_by_article(folders: list[Path]) -> dict[str, Paths]:
    from aulari.evaluate.articles import article_files, counterparts

    articles = article_files(folders[0])
    files = [counterparts(articles, folders[0], folder) for folder in folders]
    return dict(zip(map(_text, articles), zip(*files, strict=True), strict=True))


def _text(path: str | Path) -> str:
    """A file's name may hold bytes that are no text."""
    return str(path).encode(errors="replace").decode()
