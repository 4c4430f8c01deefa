"""Refusing an option that is given twice, since the parser would silently keep only the last value."""

from collections import Counter
from typing import Any

from certcheck.problem.errors import InputError


def refuse_repeats(command: Any, arguments: list[str]) -> None:
    """Look at the arguments as `command` and its subcommands will. Options that are declared as lists may repeat."""
    # Resilient parsing leaves every other mistake to be reported by the real run.
    context = command.context_class(command, resilient_parsing=True)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if count > 1 and not option.multiple:
            name = "/".join([*option.opts, *option.secondary_opts])
            raise InputError(f"{name} is given {count} times; give it once")
    if rest and rest[0] in getattr(command, "commands", ()):
        refuse_repeats(command.commands[rest[0]], rest[1:])
