"""Course texts and slides: their words, and the same document with its words translated."""

from aulari.documents.files import kind_of, refuse_other_documents
from aulari.documents.slides import read_slides
from aulari.documents.translation import translate_document

__all__ = ["kind_of", "read_slides", "refuse_other_documents", "translate_document"]
