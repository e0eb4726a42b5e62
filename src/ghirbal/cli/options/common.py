"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

# A str, since Path would read "./-" as standard input.
File = Annotated[
    str, Argument(metavar="FILE", help="CSV, Excel, JSON, Parquet, text and more; - is standard input.")
]
TextColumn = Annotated[
    str | None, Option("--text", metavar="COLUMN", help="The column of texts. Found by itself if left out.")
]
LabelColumn = Annotated[
    str | None, Option("--label", metavar="COLUMN", help="The column of labels. Found by itself if left out.")
]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The file's encoding, such as windows-1256.")
]
ModelPath = Annotated[
    Path | None,
    Option("--model", "-m", metavar="MODEL", help="A trained model. Default: the built-in topics."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
Report = Annotated[
    Path | None, Option("--report", metavar="OUT.html", help="Also write a report, as one HTML file.")
]
Folds = Annotated[int | None, Option("--folds", metavar="N", help="Cross-validate in N folds. Default: 10.")]
TestSize = Annotated[
    float | None,
    Option("--test-size", metavar="SHARE", help="Split once instead, testing on this share: 0.3."),
]
Seed = Annotated[int | None, Option("--seed", metavar="N", min=0, help="Another number gives other folds.")]

Method = Annotated[
    str | None,
    Option("--method", metavar="NAME", help="auto (default), tfidf, trsm, rsar, lsa, rsar-lsa, plsa or lda."),
]
Classifier = Annotated[
    str | None, Option("--classifier", metavar="nb|svm", help="Naive Bayes or a linear SVM; not for auto.")
]
Unlabelled = Annotated[
    str | None,
    Option("--unlabelled", metavar="FILE", help="More texts of the same kind, for auto to learn from."),
]
Precision = Annotated[
    float | None,
    Option("--precision", metavar="SHARE", help="How often sure rows must be right. Default: 0.9."),
]
Stemmer = Annotated[str | None, Option("--stemmer", metavar="NAME", help="khoja (default), light or none.")]
StopWords = Annotated[
    Path | None,
    Option("--stop-words", metavar="FILE", help="Words to ignore, one a line, instead of the usual."),
]
Theta = Annotated[
    int | None,
    Option("--theta", metavar="N", help="trsm: texts that two related terms must share. Default: tuned."),
]
Rank = Annotated[
    int | None,
    Option("--rank", metavar="N", help="Dimensions of lsa, rsar-lsa, plsa and lda. Default: tuned."),
]
Smoothing = Annotated[
    float | None, Option("--smoothing", metavar="NUMBER", help="Naive Bayes's added count. Default: 1.")
]
Cost = Annotated[
    float | None, Option("--C", "-C", metavar="NUMBER", help="The SVM's cost of errors. Default: 1.")
]
