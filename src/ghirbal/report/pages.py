"""Fill the report's templates."""

import os

from ghirbal.evaluation import wording
from ghirbal.evaluation.comparison import Comparison
from ghirbal.evaluation.paper_tables import enrichment_pairs, selection_rows
from ghirbal.evaluation.results import Evaluation
from ghirbal.report.bilingual import environment, write_page
from ghirbal.report.charts import coverage_chart, heat_cells
from ghirbal.report.quoting import quotable

_HELPERS = (enrichment_pairs, selection_rows, coverage_chart, heat_cells)
_FILTERS = (
    wording.percent,
    wording.likelihood,
    wording.points,
    wording.p_value,
    wording.label_text,
    quotable,
)


def render_report(result: Evaluation | Comparison, title: str = "Labelled texts") -> str:
    """The report as HTML that loads nothing and runs nothing."""
    templates = environment()
    templates.globals |= {helper.__name__: helper for helper in _HELPERS}
    templates.filters |= {one.__name__: one for one in _FILTERS}
    page = "comparison.html" if isinstance(result, Comparison) else "evaluation.html"
    return templates.get_template(page).render(result=result, title=title)


def write_report(
    result: Evaluation | Comparison, path: str | os.PathLike[str], title: str = "Labelled texts"
) -> None:
    """Save a report on what `evaluate` or `compare` returned; it is fullest after `detailed=True`."""
    write_page(render_report(result, title), path)
