"""A comparison as one self-contained HTML page."""

from aulari.compare.page.writing import write_page

__all__ = ["write_page"]
