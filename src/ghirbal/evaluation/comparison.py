"""What `compare` finds, as plain data."""

from dataclasses import asdict, dataclass
from typing import Any

from ghirbal.evaluation.audit import Audit
from ghirbal.evaluation.paper_tables import enrichment_table, selection_table
from ghirbal.evaluation.results import Evaluation
from ghirbal.evaluation.scores import MethodScores
from ghirbal.evaluation.tables import ResultTable, difference_table, fold_table, method_table
from ghirbal.evaluation.wording import counted, percent


@dataclass(frozen=True, repr=False)
class Comparison:
    results: list[MethodScores]
    """Best macro-F1 first."""
    protocol: str
    tested: int
    audit: Audit
    detail: Evaluation | None
    """The best method in full, on the first seed's split, if asked for."""
    answers: dict[str, list[Any]]
    """Columns: `row`, `seed`, `fold`, `text`, `label`, and each method's answers under its `name`."""
    test: str
    """How the differences were tested, in words."""
    version: str
    seeds: list[int]
    options: dict[str, Any]
    """What was asked for, defaults included."""

    @property
    def headline(self) -> str:
        """What was tested, and how."""
        return (
            f"{counted(len(self.results), 'method')}, {self.protocol}, {counted(self.tested, 'row')} tested"
        )

    @property
    def provenance(self) -> str:
        seeds = ", ".join(map(str, self.seeds))
        return f"Ghirbal {self.version}, {'seed' if len(self.seeds) == 1 else 'seeds'} {seeds}"

    @property
    def advice(self) -> list[str]:
        """What to know about the rows."""
        return self.audit.findings()

    def find(self, method: str, classifier: str, **settings: Any) -> MethodScores | None:
        """The best result of this method and classifier that has these swept settings."""
        named = (one for one in self.results if (one.method, one.classifier) == (method, classifier))
        return next((one for one in named if settings.items() <= one.settings.items()), None)

    def tables(self) -> dict[str, ResultTable]:
        """`methods`, `folds` and, where there is something to compare, `differences` and the papers' two."""
        tables = {
            "methods": method_table(self.results),
            "differences": difference_table(self.results, self.test),
            "enrichment": enrichment_table(self.results),
            "selection": selection_table(self.results),
            "folds": fold_table({one.name: one for one in self.results}),
        }
        return {name: table for name, table in tables.items() if table.rows}

    def records(self) -> list[dict[str, Any]]:
        """What `--json` prints: each result, with all that is needed to get it again."""
        shared = {name: getattr(self, name) for name in ("protocol", "test", "version", "seeds", "options")}
        return [
            {"name": one.name, "method": one.method, "classifier": one.classifier} | asdict(one) | shared
            for one in self.results
        ]

    def __repr__(self) -> str:
        best = self.results[0]
        return f"<Comparison: {self.headline}; best: {best.name}, macro-F1 {percent(best.macro_f1)}>"

    def _repr_html_(self) -> str:
        tables = self.tables()
        shown = (tables[name]._repr_html_() for name in ("methods", "differences") if name in tables)
        return f"<p>{self.headline}. {self.provenance}.</p>{''.join(shown)}"
