"""The command line. Each command lives in its own file and imports heavy libraries when run."""

from __future__ import annotations

import sys

from cyclopts import App

from rimline.cli.edit import edit
from rimline.cli.export import export
from rimline.cli.import_ import import_
from rimline.errors import RimlineError

app = App(name="rimline", help="Outline an object in an image from a few clicks on its boundary.")
app.default(edit)
app.command(export)
app.command(import_)


def main() -> None:
    try:
        app()
    except (RimlineError, OSError) as error:
        sys.exit(f"rimline: {error}")
