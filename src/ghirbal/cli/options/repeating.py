"""Options that are typed more than once: refused, unless a command asks for every value."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, Any, TypeVar, get_args

from typer.core import TyperCommand

from ghirbal.cli.options.groups import OptionGroup

Group = TypeVar("Group", bound=type[OptionGroup])


class RefusingRepeats(TyperCommand):
    """Typer would keep the last value, and say nothing."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        typed = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, count in typed.items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{option.opts[0]} is given {count} times, and {self.name} takes one. Give it once.")
        return super().parse_args(ctx, args)


def repeatable(*names: str) -> Callable[[Group], Group]:
    """Make a subclass of a group in which these options, or else all, gather their values in lists."""

    def gathering(group: Group) -> Group:
        for field in fields(group):
            if field.name in names or not names:
                optional, option = get_args(field.type)
                group.__annotations__[field.name] = Annotated[list[get_args(optional)[0]] | None, option]  # type: ignore[misc]
        return dataclass(frozen=True)(group)  # type: ignore[return-value]

    return gathering
