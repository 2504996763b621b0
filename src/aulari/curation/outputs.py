"""Writing a corpus, and a list beside it, so that they appear together and cost nobody a file."""

import csv
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from aulari.corpus.files import ParallelText
from aulari.corpus.labels import label_of_code
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag, same_language
from aulari.store.atomic import refuse_to_replace
from aulari.text.files import open_output, plain_name, plain_suffix
from aulari.text.tables import Table

_OTHER_FORMATS = {".csv", ".tab", ".txt", ".xlsx", ".xls", ".ods", ".zip", ".vtt", ".srt"}
_OTHER_FORMATS |= {".tmx", ".xliff", ".xlf", ".po"}


class Outputs:
    """`name` is the prefix of two files, a TSV file, or `-` for TSV on standard output."""

    def __init__(self, name: str | Path, languages: tuple[str, str]) -> None:
        self.name = Path(name)
        self.languages = language_tag(languages[0]), language_tag(languages[1])
        self._is_printed = str(name) == "-"
        self._is_table = self._is_printed or plain_suffix(name) == ".tsv"
        if str(name).endswith(os.sep) or self.name.is_dir():
            raise InputError(
                f"{name} is a folder. Give a name in it, such as {self.name / 'kept'}."
            )
        if self._is_table:
            self.files = [] if self._is_printed else [self.name]
        elif plain_suffix(name) in _OTHER_FORMATS or plain_name(name) != self.name.name:
            raise InputError(
                f"A corpus cannot be written as {name}. Give a prefix, for two files, or a name "
                "that ends in .tsv or .tsv.gz."
            )
        else:
            self.name = self.name.with_name(self.name.name.removesuffix("."))
            self.files = [Path(f"{self.name}.{language}") for language in self.languages]
        if len(set(self.files)) < len(self.files):
            raise InputError("--from and --to are the same, so the output must be a .tsv file.")

    def beside(self, ending: str, option: str) -> Path:
        if self._is_printed:
            raise InputError(f"With -o -, name a file for the list with {option}.")
        stem = Path(plain_name(self.name)).stem if self._is_table else self.name.name
        return self.name.with_name(f"{stem}.{ending}")

    def check(
        self, listing: str | Path | None, *, inputs: Sequence[str | Path], force: bool
    ) -> None:
        """Stops, before any work is done, if writing would lose or hide anything."""
        if str(listing) == "-":
            raise InputError("The list cannot go to standard output. Give the name of a file.")
        written = [*self.files, *([Path(listing)] if listing else [])]
        if len({file.resolve() for file in written}) < len(written):
            raise InputError(f"{listing} would be both the corpus and the list. Rename one.")
        read = [file for name in inputs for file in [Path(name), *self._sides_of(Path(name))]]
        for file in filter(Path.exists, written):
            if any(one.exists() and file.samefile(one) for one in read):
                raise InputError(f"{file} is an input, so it is not replaced. Choose another name.")
            if not file.is_file():
                raise InputError(f"{file} is not an ordinary file. Choose another name.")
        for file in [] if self._is_table else self._sides_of(self.name):
            if file not in self.files:
                raise InputError(
                    f"{file} would be taken for a side of {self.name} too. Choose another name, "
                    "or move that file."
                )
        for file in written:
            refuse_to_replace(file, force)

    def write(
        self,
        text: ParallelText,
        listing: str | Path | None,
        headings: Sequence[str],
        rows: Iterable[Sequence[str]],
    ) -> None:
        """Writes the corpus and, as CSV, the list."""
        with together([*([Path(listing)] if listing else []), *self.files]) as drafts:
            if listing:
                with open_output(drafts.pop(0)) as file:
                    file.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
                    file.writelines(Table(headings, rows).lines("csv"))
            if self._is_table:
                text = ParallelText(*([line.strip() for line in lines] for lines in text))
                with open_output(drafts[0] if drafts else "-") as file:
                    _write_table(file, text, self.languages)
            else:
                for draft, lines in zip(drafts, text, strict=True):
                    with open_output(draft) as file:
                        file.writelines(f"{line}\n" for line in lines)

    def _sides_of(self, prefix: Path) -> list[Path]:
        """The files that may be named for one of the languages: `a.es`, `a.ES.txt.gz`."""
        start = prefix.name.removesuffix(".") + "."
        found = []
        for file in sorted(prefix.parent.iterdir()) if prefix.parent.is_dir() else []:
            if file.name.startswith(start):
                code = label_of_code(file.name.removeprefix(start).partition(".")[0]).language
                if code and any(same_language(code, language) for language in self.languages):
                    found.append(file)
        return found


@contextmanager
def together(files: Sequence[Path]) -> Iterator[list[Path]]:
    """A draft of the same name for each of `files`. If the block ends well, all take their places.

    The old files go first, so that no interruption leaves a new side beside an old one.
    """
    with ExitStack() as stack:
        folders = {}
        for folder in {file.parent for file in files}:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                hidden = tempfile.TemporaryDirectory(".part", ".aulari.", folder)
            except OSError as error:
                raise InputError(f"Cannot write in {folder}: {error.strerror}.") from error
            folders[folder] = Path(stack.enter_context(hidden))
        drafts = [folders[file.parent] / file.name for file in files]
        yield list(drafts)
        for draft, file in zip(drafts, files, strict=True):
            if file.exists():
                draft.chmod(file.stat().st_mode)
                file.unlink()
        for draft, file in zip(drafts, files, strict=True):
            draft.replace(file)


def _write_table(file: TextIO, text: ParallelText, languages: tuple[str, str]) -> None:
    """As corpus tools write it, unless only a spreadsheet's quoting is beyond doubt."""
    file.write("\t".join(("source", "target") if len(set(languages)) == 1 else languages) + "\n")
    if any(line.startswith('"') or "\t" in line for lines in text for line in lines):
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(zip(*text, strict=True))
    else:
        file.writelines(f"{source}\t{target}\n" for source, target in zip(*text, strict=True))
