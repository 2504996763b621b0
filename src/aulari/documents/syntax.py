"""A Markdown parser that knows formulas and templates, and keeps how each token was written."""

from collections.abc import Callable
from functools import cache

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from aulari.documents import literals
from aulari.documents.parts import Role

MAX_NESTING = 100

_Rule = Callable[[StateInline, bool], bool]

_WORDS = literals.any_of(
    literals.FORMULA,
    literals.TEMPLATE_VALUE,
    r"\{ [\w:-]+ \} `[^`]+`",  # MyST's roles
    r"(?<![\w:]) : [a-z][a-z\d_+-]* : (?![\w:])",  # :smile:
    r"\[ -?@ [^\[\]]* \] (?![(\[])",  # Pandoc's citations
    r"(?<!\w) @ \w [\w/-]*",
    r"(?<!\S) !?\[\[ [^\[\]\n]+ \]\] (?![(\[])",  # [[Wiki links]]
)
_NOTES = literals.any_of(
    r"\[\^ [^\s\[\]]+ \] (?!\()",
    r"\{:? \s* (?: [\#.][\w-] | [\w-]+= ) [^{}]* \}",  # {#id .class}
)
_BREAKS = literals.any_of(
    literals.TEMPLATE_STATEMENT,
    r"\A \[ [ xX] \] (?=\s)",
    r"\A \[ (?: ![\w-]+ | TOC ) \] [+-]? (?![(\[])",
    r"(?<=\S) \[\[ [^\[\]\s]+ \]\] \Z",  # A heading's id, in Hugging Face's courses
    r"\{/\* (?: (?!\{/\*) . )*? \*/\} | \{ [\#:/] (?:if|else|each) \b [^{}]* \}",
    r"</? [A-Z]\w* (?: \s [^<>{]* \{ [^<>]* ) >",  # JSX whose attributes are not HTML's
)
_SCHEME = regex.compile(r"(?r)\b(?:https?|ftp)").match
_ADDRESS = literals.any_of(literals.ADDRESS)

# Blocks that are no prose, by their first line and their last.
_VERBATIM = {
    r"\$\$(?!.*\$\$)": r"\$\$\s*(?:[({].*)?$",
    r"\\\[\s*$": r"\\\]\s*$",
    r"\\begin\{(?P<name>[a-zA-Z]+\*?)\}": r"\\end\{NAME\}\s*$",
    r"\+\+\+\s*$": r"^\+\+\+\s*$",  # TOML front matter
    r"\{%-?\s*(?P<name>highlight|comment)\b": r"\{%-?\s*endNAME",
    r"\{\{[<%]\s*highlight\b": r"\{\{[<%]\s*/highlight",
    r"<[A-Z][a-z]\w*(?:\s[^>]*)?$": r"(?:^|[/\"}])>\s*$",  # A JSX tag over several lines
    r"import\s+(?:\{|\w+\s+from\s+['\"]|['\"])|export\s+(?:const|default|function)\s": r"^$",
    r":::|\{%(?:(?!%\}).)*%\}\s*$|\*\[[^\]]+\]:": r"",
}
_BEGINNINGS = {regex.compile(first): last for first, last in _VERBATIM.items()}
_LONGEST_BLOCK = 300


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    markdown.enable(["table", "strikethrough"]).disable("text_join")
    markdown.use(front_matter_plugin).use(admon_plugin).use(deflist_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    markdown.block.ruler.before("table", "verbatim", _verbatim, {"alt": ["paragraph"]})
    rules = markdown.inline.ruler
    rules.after("text", "literal", _literal)
    rules.at("backticks", _keeping_source(rules_inline.backtick))
    for name in "escape", "entity", "newline", "autolink", "html_inline", "link", "image":
        rules.at(name, _keeping_source(getattr(rules_inline, name)))
    return markdown


def _keeping_source(rule: _Rule) -> _Rule:
    """The last token that `rule` makes gets all its source, and where a link's label ends."""

    def keeping(state: StateInline, silent: bool) -> bool:
        start, tokens = state.pos, len(state.tokens)
        if rule is rules_inline.newline and state.src[start] == "\n":
            start -= len(state.pending) - len(state.pending.rstrip(" "))
        matched = rule(state, silent)
        if matched and len(state.tokens) > tokens:
            meta = state.tokens[-1].meta
            meta["source"] = state.src[start : state.pos]
            if rule in (rules_inline.link, rules_inline.image):
                bracket = start + (rule is rules_inline.image)
                meta["label_end"] = state.md.helpers.parseLinkLabel(state, bracket) - start
        return matched

    return keeping


def _literal(state: StateInline, silent: bool) -> bool:
    source, start = state.src, state.pos
    if source.startswith("://", start) and not (silent or state.linkLevel):
        scheme = _SCHEME(state.pending)
        if scheme and (match := _ADDRESS.match(source, start - len(scheme[0]), state.posMax)):
            state.pending = state.pending[: scheme.start()]
            return _push(state, Role.WORD, match)
    for role, pattern in (Role.BREAK, _BREAKS), (Role.WORD, _WORDS), (Role.NOTE, _NOTES):
        if match := pattern.match(source, start, state.posMax):
            # While a link's label is sought, its brackets must be seen to nest.
            return not (silent and source[start] == "[") and _push(state, role, match, silent)
    return False


def _push(state: StateInline, role: Role, match: regex.Match[str], silent: bool = False) -> bool:
    if not silent:
        state.push("literal", "", 0).meta = {"source": match[0], "role": role}
    state.pos = match.end()
    return True


def _verbatim(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    opening = next(filter(None, (pattern.match(line(first)) for pattern in _BEGINNINGS)), None)
    if not opening or state.is_code_block(first) or (first and opening[0].startswith("+")):
        return False
    name = regex.escape(opening.groupdict().get("name", ""))
    is_last = regex.compile(_BEGINNINGS[opening.re].replace("NAME", name)).search
    for number in range(first, min(end, first + _LONGEST_BLOCK)):
        if is_last(line(number), opening.end() if number == first else 0):
            if not silent:
                state.line = number + 1
                state.push("verbatim", "", 0).map = [first, state.line]
            return True
        if opening[0] == "$$" and number > first and "$$" in line(number):
            break  # Its sentence goes on.
    return False
