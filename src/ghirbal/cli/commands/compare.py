from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import AsJson, File, Report
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.training import ExtraFiles, PaperSettings, Splitting


def compare(
    file: File,
    *,
    splitting: Splitting,
    as_json: AsJson = False,
    report: Report = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", metavar="NAME", help="Only this method; repeat for more. Default: all."),
    ] = None,
    extras: ExtraFiles,
    reading: Reading,
    settings: PaperSettings,
) -> None:
    """Score every method on the same folds of your file."""
    from ghirbal.cli.compare import run
    from ghirbal.cli.inputs import Inputs

    options = splitting.given() | settings.given()
    if methods:
        options["methods"] = methods
    if "classifier" in options:
        options["classifiers"] = [options.pop("classifier")]
    run(Inputs(file, reading, extras), as_json, report, options)
