"""Teaching Numba an operation."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

# From the types of the operands to a signature, and a function that emits the code.
Definition = Callable[..., Any]


def defines(operation: Callable[..., Any]) -> Callable[[Definition], Definition]:
    def register(definition: Definition) -> Definition:
        class Typing(AbstractTemplate):
            key = operation

            def generic(self, operands: Any, _keywords: Any) -> Any:
                return definition(*map(types.unliteral, operands))[0]

        @lower_builtin(operation, types.VarArg(types.Any))
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return definition(*signature.args)[1](context, builder, signature, arguments)

        infer_global(operation, types.Function(Typing))
        return definition

    return register
