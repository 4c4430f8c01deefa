"""The kernels' arrays: bare pointers or, when bounds are checked, pointers that carry their lengths."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from certcheck.search.kernels.compiling import CHECK_BOUNDS


class CheckedPointer(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Checked[{dtype}]")


@register_model(CheckedPointer)
class _CheckedModel(models.StructModel):
    def __init__(self, manager: Any, pointer: CheckedPointer) -> None:
        super().__init__(manager, pointer, [("start", types.CPointer(pointer.dtype)), ("length", types.int64)])


def pointer_to(dtype: Any) -> Any:
    return CheckedPointer(dtype) if CHECK_BOUNDS else types.CPointer(dtype)


def with_length(builder: Any, start: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length])


def entry_address(context: Any, builder: Any, pointer: Any, offset: Any, count: int) -> Any:
    """Code for the address of pointer[offset], from which `count` entries will be read or written."""
    if not CHECK_BOUNDS:
        return builder.gep(pointer, [offset])
    start, length = cgutils.unpack_tuple(builder, pointer, 2)
    last_offset = builder.sub(length, ir.IntType(64)(count))
    before = builder.icmp_signed("<", offset, ir.IntType(64)(0))
    with cgutils.if_unlikely(builder, builder.or_(before, builder.icmp_signed(">", offset, last_offset))):
        kernel_name = builder.module.name.partition("$")[0]
        context.call_conv.return_user_exc(builder, IndexError, (f"the kernel {kernel_name} went outside an array",))
    return builder.gep(start, [offset])


def advanced(context: Any, builder: Any, pointer: Any, offset: Any) -> Any:
    """Code for pointer[offset:]."""
    start = entry_address(context, builder, pointer, offset, 0)
    if not CHECK_BOUNDS:
        return start
    return with_length(builder, start, builder.sub(builder.extract_value(pointer, 1), offset))


@infer_global(operator.getitem)
class _ReadTyping(AbstractTemplate):
    def generic(self, operands: Any, _keywords: Any) -> Any:
        pointer = operands[0]
        return pointer.dtype(pointer, types.int64) if isinstance(pointer, CheckedPointer) else None


@infer_global(operator.setitem)
class _WriteTyping(AbstractTemplate):
    def generic(self, operands: Any, _keywords: Any) -> Any:
        pointer = operands[0]
        return types.void(pointer, types.int64, pointer.dtype) if isinstance(pointer, CheckedPointer) else None


@lower_builtin(operator.getitem, CheckedPointer, types.Integer)
def _read(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.load(entry_address(context, builder, arguments[0], arguments[1], 1))


@lower_builtin(operator.setitem, CheckedPointer, types.Integer, types.Any)
def _write(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
    builder.store(arguments[2], entry_address(context, builder, arguments[0], arguments[1], 1))
