"""`rimline refine`: snap rough masks to their images."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rimline.cli.progress import progress_bar
from rimline.errors import RimlineError


def refine(
    image: Path,
    mask: Path,
    /,
    *,
    out: Path,
    overwrite: Annotated[bool, Parameter(negative=())] = False,
    jobs: int | None = None,
) -> None:
    """Move the boundaries of a nearly right mask onto the image's, for one file or a folder.

    Parameters
    ----------
    image
        The image, or a folder of images.
    mask
        Any file that `rimline import` reads, or a folder of them, named after the images.
    out
        The file to write, in any format of `rimline export` or as a project; or a folder.
    overwrite
        Replace results that exist, which are otherwise skipped.
    jobs
        How many masks run at once. One for each processor by default.
    """
    import rimline

    if jobs is not None and jobs < 1:
        raise RimlineError("--jobs is 1 or more")
    with progress_bar("refining") as progress:
        results = rimline.refine(
            image, mask, out, overwrite=overwrite, jobs=jobs or -1, progress=progress
        )
    for result in results:
        for note in result.notes:
            kind = "failed" if result.status == "failed" else "note"
            print(f"{kind}: {result.mask.name}: {note}", file=sys.stderr)
    counts = Counter(result.status for result in results)
    skipped = f", skipped {counts['skipped']} already there" * bool(counts["skipped"])
    print(f"{out}: refined {counts['refined']}{skipped}")
    if counts["failed"]:
        raise RimlineError(f"{counts['failed']} of {len(results)} masks failed")
