"""What a converted model knows about itself, and how it is told the languages to translate."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from aulari.pretrained.codes import closest, english_name
from aulari.pretrained.pieces import Cutter
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag

CARD = "pretrained.json"
FORMAT_VERSION = 1
_MOST_LISTED = 30

Family = Literal["marian", "m2m100", "nllb", "t5"]


class LanguageError(InputError):
    """A model does not translate the languages asked for, or has to be told them."""


class Direction(NamedTuple):
    source: str
    target: str
    prompt: str = ""
    """Text that comes before each sentence."""
    tags: tuple[str, ...] = ()
    """Pieces that come before each sentence."""
    ending: tuple[str, ...] = ()
    """Pieces that come after it."""
    prefix: tuple[str, ...] = ()
    """Pieces that each translation is made to start with."""

    def opening(self, cutter: Cutter) -> list[str]:
        """All the pieces that come before each sentence."""
        return [*self.tags, *cutter.text(self.prompt)]


@dataclass(frozen=True)
class Languages:
    """Those on one side of a model."""

    tags: dict[str, str] = field(default_factory=dict)
    """Each language's piece, or "" if it needs none. With none listed, any language is taken."""
    default: str | None = None

    def choose(self, wanted: str | None, name: str, side: str) -> tuple[str, str]:
        """A language and its piece. `side` is `from` or `to`."""
        wanted = language_tag(wanted) if wanted else self.default
        if not wanted:
            known = f" It knows {self._listing()}." if self.tags else ""
            raise LanguageError(
                f"{name} has to be told the language to translate {side}. Give --{side}.{known}"
            )
        if not self.tags:
            return wanted, ""
        if found := closest(wanted, self.tags):
            return wanted, self.tags[found]
        raise LanguageError(
            f"{name} does not translate {side} {wanted}, only {side} {self._listing()}. "
            "Choose another model, or leave out -m to use a public one."
        )

    def _listing(self) -> str:
        more = len(self.tags) - _MOST_LISTED
        return ", ".join(sorted(self.tags)[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


@dataclass(frozen=True)
class Card:
    family: Family
    sources: Languages
    targets: Languages
    end: str
    banned: list[str]
    """Pieces that are no text."""
    positions: int
    """The most pieces that it can read or write."""
    prompts: dict[str, str] = field(default_factory=dict)
    """T5's own, by pair, as in `en de`."""
    tag_last: bool = False
    """Whether the source's tag follows the sentence, as for some NLLB models that were tuned."""
    aligns: bool = False
    """Whether its attention follows the words."""
    characters: Sequence[str] = ("", "")
    """Those that adapting taught it to read, and to write."""
    training: dict[str, Any] = field(default_factory=dict)
    """How it was adapted, if it was."""

    @classmethod
    def read(cls, folder: Path) -> "Card":
        fields = json.loads((folder / CARD).read_bytes())
        if fields.pop("format", FORMAT_VERSION) > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer Aulari. Upgrade Aulari to open it.")
        return cls(**fields | {side: Languages(**fields[side]) for side in ("sources", "targets")})

    def write(self, folder: Path) -> None:
        fields = {"format": FORMAT_VERSION} | asdict(self)
        (folder / CARD).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    def for_pair(self, name: str, source: str, target: str) -> "Card":
        """With no other languages. T5 is told its pair in words, so it can be taught any."""
        try:
            prompt = self.direction(name, source, target).prompt
        except LanguageError:
            if self.family != "t5":
                raise
            anything = replace(self, sources=Languages(), targets=Languages(), prompts={})
            return anything.for_pair(name, source, target)
        source, source_tag = self.sources.choose(source, name, "from")
        target, target_tag = self.targets.choose(target, name, "to")
        return replace(
            self,
            sources=Languages({source: source_tag}, source),
            targets=Languages({target: target_tag}, target),
            prompts={f"{source} {target}": prompt} if self.family == "t5" else {},
        )

    def direction(self, name: str, source: str | None, target: str | None) -> Direction:
        source, source_tag = self.sources.choose(source, name, "from")
        target, target_tag = self.targets.choose(target, name, "to")
        plain = Direction(source, target, ending=(self.end,))
        if self.family == "marian":
            return plain._replace(tags=(target_tag,) if target_tag else ())
        if self.family == "t5":
            usual = f"translate {english_name(source)} to {english_name(target)}: "
            pair = f"{closest(source, self.sources.tags)} {closest(target, self.targets.tags)}"
            return plain._replace(prompt=self.prompts.get(pair, usual))
        if self.tag_last:
            return plain._replace(ending=(self.end, source_tag), prefix=(target_tag,))
        return plain._replace(tags=(source_tag,), prefix=(target_tag,))
