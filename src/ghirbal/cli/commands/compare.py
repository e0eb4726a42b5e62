from pathlib import Path
from typing import Annotated

from typer import Option

from ghirbal.cli.options.common import Files
from ghirbal.cli.options.reading import Reading
from ghirbal.cli.options.repeating import repeatable
from ghirbal.cli.options.results import Results
from ghirbal.cli.options.training import ExtraFiles, PaperSettings, Splitting
from ghirbal.errors import InputError
from ghirbal.messages import say


@repeatable()
class Sweeps(PaperSettings):
    pass


@repeatable("seed")
class Splits(Splitting):
    pass


def compare(
    files: Files,
    *,
    splitting: Splits,
    seeds: Annotated[
        int | None, Option("--seeds", metavar="N", min=1, help="Repeat the split with the seeds 0 to N-1.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", metavar="NAME", help="Only this method; repeat for more. Default: all."),
    ] = None,
    against: Annotated[
        str | None,
        Option(
            "--against", metavar="NAME", help="Test differences from this method, or all. Default: tfidf."
        ),
    ] = None,
    results: Results,
    answers: Annotated[
        Path | None,
        Option("--answers", metavar="OUT", help="Also save each row's fold and every method's answer."),
    ] = None,
    extras: ExtraFiles,
    reading: Reading,
    settings: Sweeps,
) -> None:
    """Score every method on the same folds of your file.

    Repeat a setting to sweep it: --theta 2 --theta 5
    """
    from ghirbal.cli.compare import run
    from ghirbal.cli.inputs import Inputs

    options = splitting.given() | settings.given() | {"against": against}
    if seeds and "seed" in options:
        raise InputError(say("inputs.two_seeds"))
    if seeds:
        options["seed"] = range(seeds)
    if methods:
        options["methods"] = methods
    if "classifier" in options:
        options["classifiers"] = options.pop("classifier")
    run(Inputs(files, reading, extras), results, answers, options)
