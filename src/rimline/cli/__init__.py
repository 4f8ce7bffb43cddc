"""The command line. Each command lives in its own file and imports heavy libraries when run."""

from __future__ import annotations

import io
import logging
import sys
import warnings

from cyclopts import App

from rimline.cli.edit import edit
from rimline.cli.evaluate import evaluate
from rimline.cli.export import export
from rimline.cli.import_ import import_
from rimline.cli.info import info
from rimline.cli.propagate import propagate
from rimline.cli.refine import refine
from rimline.cli.trace import trace
from rimline.errors import ChoiceNeeded, RimlineError

app = App(name="rimline", help="Outline an object in an image from a few clicks on its boundary.")
app.command(info)
app.command(trace)
app.default(edit)
app.command(export)
app.command(import_)
app.command(propagate)
app.command(refine)
app.command(evaluate)


def main() -> None:
    _tidy_output()
    try:
        app()
    except ChoiceNeeded as choice:
        sys.exit(f"rimline: {choice.listing}")
    except (RimlineError, OSError) as error:
        sys.exit(f"rimline: {error}")


def _tidy_output() -> None:
    """Readers report in rimline's own words, and any name prints in any locale."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        for library in ("imagecodecs", "nibabel.global", "tifffile"):
            logging.getLogger(library).disabled = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
