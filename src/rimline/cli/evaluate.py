"""`rimline evaluate`: count the clicks that simulated users need."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rimline.errors import RimlineError

if TYPE_CHECKING:
    from rimline.evaluation.experiment import Result, Variant

_NO_NEGATIVE = Parameter(negative=())


def evaluate(
    folder: Path,
    /,
    *,
    variant: Annotated[list[str] | None, _NO_NEGATIVE] = None,
    step: Annotated[list[int] | None, _NO_NEGATIVE] = None,
    marks: Annotated[bool, _NO_NEGATIVE] = False,
    case: Annotated[list[str] | None, _NO_NEGATIVE] = None,
    out: Path = Path("evaluation"),
    overwrite: Annotated[bool, _NO_NEGATIVE] = False,
    jobs: int | None = None,
) -> None:
    """Count the clicks that simulated users need, from three starting points on each object.

    Parameters
    ----------
    folder
        Holds images, each with a NAME.mask.png beside it.
    variant
        Such as grower:supervised or wire:normalized; give it again for more. All by default.
    step
        The pixels that a published grower adds at a time; give it again for more. 10 by default.
    marks
        Give each wire the same small training marks, inside and outside.
    case
        Only the names that fit this pattern, such as 'liver*'; give it again for more.
    out
        The folder for results.csv and sheet.png.
    overwrite
        Replace earlier results.
    jobs
        How many cases run at once. One for each processor by default.
    """
    from joblib import Parallel, delayed
    from rich.console import Console
    from rich.progress import track

    from rimline.evaluation.cases import find_cases
    from rimline.evaluation.experiment import variants
    from rimline.evaluation.report import write_csv, write_sheet

    if jobs is not None and jobs < 1:
        raise RimlineError("--jobs is 1 or more")
    images = find_cases(folder, case or ())
    tools = variants(variant or (), steps=step or (), marks=marks)
    table, sheet = out / "results.csv", out / "sheet.png"
    if not overwrite and (table.exists() or sheet.exists()):
        raise RimlineError(f"{out} holds earlier results; give another --out, or --overwrite")
    out.mkdir(parents=True, exist_ok=True)

    runs = Parallel(jobs or -1, return_as="generator")(delayed(_run)(i, tools) for i in images)
    progress = track(runs, "Tracing", len(images), console=Console(stderr=True), transient=True)
    results = [result for run in progress for result in run]
    _print_summary(results)
    write_csv(results, table)
    write_sheet(results, images, sheet)
    print(f"wrote {table} and {sheet}")


def _run(image: Path, tools: dict[str, Variant]) -> list[Result]:
    from rimline.evaluation.cases import load_case
    from rimline.evaluation.experiment import evaluate

    case = load_case(image)
    return [evaluate(case, name, tool) for name, tool in tools.items()]


def _print_summary(results: list[Result]) -> None:
    from rich.console import Console
    from rich.table import Table

    from rimline.evaluation.experiment import summary

    table = Table("variant", "clicks", "consistency, px", "Dice", "finished", box=None)
    for name, (clicks, consistency, dice, finished) in summary(results).items():
        table.add_row(name, f"{clicks:.2f}", f"{consistency:.2f}", f"{dice:.3f}", f"{finished:.0%}")
    Console().print(table)
