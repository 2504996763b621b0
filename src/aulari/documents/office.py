"""Going through all the text of a Word or PowerPoint file."""

import re

from aulari.documents import drawing
from aulari.documents.package import Element, Package, name_of
from aulari.documents.parts import Rewrite, new_text, visible
from aulari.documents.runs import NOT_IN_XML
from aulari.documents.word import Story, Styles
from aulari.runtime.errors import InputError

_HAS_TEXT = re.compile(
    r"wordprocessingml\.(?:document\.main|header|footer|footnotes|endnotes|comments)\+"
    r"|presentationml\.(?:slide|notesSlide|slideLayout|slideMaster|comments)\+"
    r"|drawingml\.(?:chart|chartshapes|diagramData|diagramDrawing)\+|chartex\+|powerpoint\.comments"
).search
_MAIN = {"DOCX": "wordprocessingml.document.main", "PPTX": "presentationml.presentation.main"}


class OfficeFile:
    def __init__(self, package: Package, kind: str, language: str = "") -> None:
        """New text is marked as being in `language`, for the spelling checker."""
        self.package, types = package, package.types
        if not any(_MAIN[kind] in found for found in types.values()):
            raise InputError(
                f"{package.path} is named as a {kind} file, but is not one. "
                "Give it its own extension, or open it and save it again."
            )
        names = sorted((name for name in types if _HAS_TEXT(types[name])), key=_in_order)
        self._members = {name: package.xml(name) for name in names}
        styles = (name for name in sorted(types, key=len) if "ml.styles+" in types[name])
        self._styles = Styles(next(map(package.xml, styles), None))
        self._language = language

    def rewrite(self, rewrite: Rewrite) -> dict[str, Element]:
        """The members that changed."""
        changed = {}
        for name, root in self._members.items():
            visitor = _Visitor(rewrite, self._styles, self._language, root)
            visitor.visit(root)
            if visitor.has_changed:
                changed[name] = root
        return changed


def _in_order(name: str) -> tuple[bool, list[str]]:
    is_main = "/slides/" in name or "/document" in name
    return not is_main, [piece.zfill(9) for piece in re.split(r"(\d+)", name)]


class _Visitor:
    def __init__(self, rewrite: Rewrite, styles: Styles, language: str, root: Element) -> None:
        self._rewrite, self._styles, self._language = rewrite, styles, language
        self._is_template = name_of(root) in ("sldLayout", "sldMaster")
        self._is_slide = name_of(root) == "sld"
        self.has_changed = False

    def visit(self, element: Element, story: Story | None = None) -> None:
        name = name_of(element)
        if name == "p" and "wordprocessingml" in element.tag:
            story = story or Story(self._styles, self.visit)
            self.has_changed |= story.rewrite(element, self._rewrite, self._language)
        elif name == "p":
            self.has_changed |= drawing.rewrite_paragraph(element, self._rewrite, self._language)
        elif name in ("docPr", "cNvPr") and element.get("descr"):
            element.set("descr", self._plain(element.get("descr", "")))
        elif name == "text" and element.text and not len(element):  # A comment on a slide.
            element.text = self._plain(element.text)
        elif len(element) and not self._is_prompt(element):
            is_box = self._is_slide and name == "txBody" and "drawingml" not in element.tag
            old_length = drawing.length_of(element) if is_box else 0
            story = story or Story(self._styles, self.visit)
            for child in element:
                self.visit(child, story)
            if is_box:
                drawing.fit(element, old_length)

    def _is_prompt(self, element: Element) -> bool:
        """Whether it is a layout's `Click to edit`, which no slide shows."""
        return self._is_template and element.find("{*}nvSpPr/{*}nvPr/{*}ph") is not None

    def _plain(self, text: str) -> str:
        rewritten = NOT_IN_XML.sub("", visible(self._rewrite([new_text(text)])))
        self.has_changed |= rewritten != text
        return rewritten
