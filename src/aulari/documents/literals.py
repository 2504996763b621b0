"""What is not prose even in running text: formulas, template tags and addresses."""

from collections.abc import Iterator

import regex

# No pattern looks past the next opening of its own kind, which keeps the search linear.
FORMULA = r"""
    \$\$ [^$]++ \$\$
    # As in Pandoc, no space inside the signs and no digit after them: `$5 and $10` are prices.
    | (?<![\w$]) \$ (?![\s,.)]) (?: [^$\\`] | \\. )++ (?<![\s(]) \$ (?!\d)
    | (?<!\\) \\{1,2}\( (?: [^\\] | \\[^()] )*? \\{1,2}\)
    | (?<!\\) \\{1,2}\[ (?! \p{L}{2,} (?: [ ,]+ \p{L}+ )* \.? \\\] )     # Not escaped brackets.
        (?: [^\\] | \\[^\[\]] )*? \\{1,2}\]
    | \\begin\{ (?P<environment> [a-zA-Z]{1,30}\*? ) \}
        (?: (?! \\begin\{ (?P=environment) \} ) . ){0,20000}? \\end\{ (?P=environment) \}
    | \\ [a-zA-Z]{2,}+ (?: \{ [^{}]*+ \} )*+                                  # \ref{intro}
"""
TEMPLATE_VALUE = r"\{\{ (?: (?!\{\{) . )*? \}\}"
TEMPLATE_STATEMENT = r"\{% (?: (?!\{%) . )*? %\}"
ADDRESS = r"""
    \b (?: https?:// | ftp:// | www\. )
    (?: [^\s<>"()] | \( [^\s<>"()]*+ \) )+ (?<! [.,;:!?'’”»*_~\]] )
"""


def any_of(*patterns: str) -> regex.Pattern[str]:
    return regex.compile("\n|".join(patterns), regex.VERBOSE | regex.DOTALL)


LITERAL = any_of(FORMULA, TEMPLATE_VALUE, TEMPLATE_STATEMENT, ADDRESS)


def cut(text: str, pattern: regex.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """The pieces of `text`, each with whether it matches `pattern`."""
    position = 0
    for match in pattern.finditer(text):
        if position < match.start():
            yield text[position : match.start()], False
        yield match[0], True
        position = match.end()
    if position < len(text):
        yield text[position:], False
