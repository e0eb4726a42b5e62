"""Why `discover` or `find` has no result. The page words each `reason` in its own language."""

from ghirbal.errors import InputError

REASONS = {
    "no_posts": "There are no posts with words in them. Check that the right column is read as the text.",
    "too_few_posts": (
        "Repeats apart, the posts come to {distinct:,} of {rows:,}, and it takes {fewest:,} to find topics. "
        "Give more posts, or sort these with `ghirbal predict`."
    ),
    "no_topics": (
        "No topics were found: the posts are everyday talk, or copies of a few templates. "
        "To look for one subject, use `ghirbal find`."
    ),
    "topic_count": "Cannot look for {count} topics. Ask for 2 to {most}, or leave the number out.",
}


class AnalysisError(InputError):
    """`reason` is a key of `REASONS`, and `values` fill it in."""

    reason: str
    values: dict[str, object]


def refusal(reason: str, **values: object) -> AnalysisError:
    error = AnalysisError(REASONS[reason].format(**values))
    error.reason, error.values = reason, values
    return error
