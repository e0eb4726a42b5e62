from ghirbal.cli.options.common import File, ModelPath, TableOutput
from ghirbal.cli.options.reading import Reading


def predict(file: File, *, model: ModelPath = None, output: TableOutput = None, reading: Reading) -> None:
    """Give each row a topic, a confidence and a certainty."""
    from ghirbal.cli.predict import run

    run(file, reading, model, output)
