"""Outlines to and from other tools' files, one format a module. docs/exchange.md has the facts."""

from rimline.formats.exchange.table import FORMATS, Format

__all__ = ["FORMATS", "Format"]
