"""Fill the report's templates."""

import os

from jinja2 import Environment, PackageLoader, StrictUndefined

from ghirbal.atomic import atomic_write
from ghirbal.evaluation import wording
from ghirbal.evaluation.audit import findings
from ghirbal.evaluation.paper_tables import enrichment_table, selection_table
from ghirbal.evaluation.results import Comparison, Evaluation
from ghirbal.evaluation.scoring import commonest_confusions
from ghirbal.report.charts import coverage_chart, heat_cells

_HELPERS = (
    *(wording.headline, wording.method_name, wording.sure_verdict, findings),
    *(enrichment_table, selection_table, commonest_confusions, coverage_chart, heat_cells),
)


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
    environment.filters["percent"] = wording.percent
    page = "comparison.html" if isinstance(result, Comparison) else "evaluation.html"
    return environment.get_template(page).render(result=result, title=title)


def write_report(
    result: Evaluation | Comparison, path: str | os.PathLike[str], title: str = "Labelled texts"
) -> None:
    """Save a report on what `evaluate` or `compare` returned; it is fullest after `detailed=True`."""
    with atomic_write(path) as file:
        file.write(render_report(result, title).encode(errors="replace"))
