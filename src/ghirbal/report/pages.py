"""Fill the report's templates."""

import os

from jinja2 import Environment, PackageLoader, StrictUndefined

from ghirbal.atomic import atomic_write
from ghirbal.evaluation import wording
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.paper_tables import enrichment_pairs, selection_rows
from ghirbal.evaluation.results import Evaluation
from ghirbal.report.charts import coverage_chart, heat_cells

_HELPERS = (enrichment_pairs, selection_rows, coverage_chart, heat_cells)
_FILTERS = (wording.percent, wording.likelihood, wording.points, wording.p_value, wording.label_text)


def render_report(result: Evaluation | Comparison, title: str = "Labelled texts") -> str:
    """The report as HTML that loads nothing and runs nothing."""
    environment = Environment(
        loader=PackageLoader("ghirbal.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {helper.__name__: helper for helper in _HELPERS}
    environment.filters |= {one.__name__: one for one in _FILTERS}
    page = "comparison.html" if isinstance(result, Comparison) else "evaluation.html"
    return environment.get_template(page).render(result=result, title=title)


def write_report(
    result: Evaluation | Comparison, path: str | os.PathLike[str], title: str = "Labelled texts"
) -> None:
    """Save a report on what `evaluate` or `compare` returned; it is fullest after `detailed=True`."""
    with atomic_write(path) as file:
        file.write(render_report(result, title).encode(errors="replace"))
