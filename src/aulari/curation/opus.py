"""`aulari corpus download`: the corpora that OPUS has for a pair of languages."""

import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from aulari.curation.archives import NOTES, DamagedArchive, unpack
from aulari.curation.transfer import Download, fetch_json
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, language_tag
from aulari.store.atomic import refuse_to_replace
from aulari.text.files import MAX_BYTES

API = "https://opus.nlpl.eu/opusapi"

_NAME = re.compile(r"\w[\w.+-]{0,99}")


class Offer(NamedTuple):
    corpus: str
    version: str
    url: str
    pairs: int | None
    kilobytes: int | None
    codes: tuple[str, str]
    """OPUS' own, for the source and the target."""


def list_corpora(languages: tuple[str, str], api: str = API) -> list[Offer]:
    """The largest first."""
    if offers := _offers(languages, api, {}):
        return sorted(offers, key=lambda offer: -(offer.pairs or 0))
    raise InputError(f"OPUS has no corpus of {' and '.join(languages)}. Check --from and --to.")


def find_corpus(name: str, languages: tuple[str, str], api: str = API) -> Offer:
    """`name` may be in any letter case."""
    for offer in _offers(languages, api, {"corpus": name}):
        if offer.corpus == name:
            return offer
    offers = {offer.corpus.lower(): offer for offer in list_corpora(languages, api)}
    if name.lower() in offers:
        return offers[name.lower()]
    close = [offers[one].corpus for one in get_close_matches(name.lower(), offers)]
    hint = f"Did you mean {' or '.join(close)}?" if close else "Give no name to list them."
    raise InputError(f"OPUS has no corpus {name} of {' and '.join(languages)}. {hint}")


def download_corpus(
    offer: Offer, languages: tuple[str, str], folder: Path, *, force: bool = False
) -> dict[str, Any]:
    """Writes `folder/NAME.L-L.L`, unless both sides are there. Returns what it did."""
    tags = list(map(language_tag, languages))
    prefix = folder / f"{offer.corpus}.{'-'.join(sorted(tags))}"
    sides = {code: Path(f"{prefix}.{tag}") for code, tag in zip(offer.codes, tags, strict=True)}
    notes = {kind: Path(f"{prefix}.{kind}.txt") for kind in NOTES}
    done = {"corpus": offer.corpus, "prefix": str(prefix)}
    if not force and all(map(Path.is_file, sides.values())):
        return done | {"downloaded": False}
    for file in [*sides.values(), *notes.values()]:
        refuse_to_replace(file, force)
    archive = folder / f".{prefix.name}.zip.part"
    lock = FileLock(f"{archive}.lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with lock:
            try:
                pairs = _fetch(offer, archive, sides, notes)
            finally:
                with suppress(OSError):
                    Path(lock.lock_file).unlink()
    except Timeout:
        raise InputError(f"Another process is downloading {prefix}. Wait for it.") from None
    except OSError as error:
        raise InputError(f"Cannot write {prefix}: {error.strerror or error}.") from error
    if any(file.stat().st_size > MAX_BYTES for file in sides.values()):
        progress.warn(f"{prefix} has over {MAX_BYTES >> 30} GiB a side. Split it before use.")
    kept = [str(file) for file in notes.values() if file.exists()]
    return done | {"downloaded": True, "version": offer.version, "pairs": pairs, "notes": kept}


def _fetch(offer: Offer, archive: Path, sides: dict[str, Path], notes: dict[str, Path]) -> int:
    download, again = Download(offer.url, archive, f"Downloading {offer.corpus}"), True
    while True:
        download.finish()
        is_patched = download.was_resumed
        try:
            with progress.task(f"Unpacking {offer.corpus}"):
                pairs = unpack(archive, offer.url, sides, notes)
        except DamagedArchive:
            download.discard()
            if not (is_patched and again):
                raise
            # Its parts may be of two versions that the server gave no way to tell apart.
            again = False
        else:
            download.discard()
            return pairs


def _offers(languages: tuple[str, str], api: str, wanted: dict[str, str]) -> list[Offer]:
    """Where OPUS has nothing for a variety, those of the language."""
    tags = [language_tag(language).replace("-", "_") for language in languages]
    if tags[0] == tags[1]:
        raise InputError("--from and --to are the same. Give two languages.")
    for source, target in dict.fromkeys([tuple(tags), tuple(map(base_language, languages))]):
        if source != target and (offers := _ask(api, (source, target), wanted)):
            return offers
    return []


def _ask(api: str, codes: tuple[str, str], wanted: dict[str, str]) -> list[Offer]:
    first, second = sorted(codes)
    question = {"source": first, "target": second, "version": "latest", "preprocessing": "moses"}
    match fetch_json(api, question | wanted):
        case {"corpora": list(entries)}:
            return [offer for entry in entries if (offer := _offer(entry, codes))]
    raise InputError(f"{api} does not answer with a list of corpora. Check the address.")


def _offer(entry: Any, codes: tuple[str, str]) -> Offer | None:
    match entry:
        case {"corpus": str(name), "url": str(url)}:
            version = str(entry.get("version", ""))
            pairs, size = (_number(entry.get(key)) for key in ("alignment_pairs", "size"))
            # The name becomes that of a file, and the others are printed.
            if _NAME.fullmatch(name) and (url + version).isprintable():
                return Offer(name, version, url, pairs, size, codes)
    progress.warn(f"An entry of OPUS' list is left out, as it makes no sense: {entry!r:.100}")
    return None


def _number(value: Any) -> int | None:
    found = re.fullmatch(r"(\d{1,18})(\.\d+)?", str(value))
    return int(found[1]) if found else None
