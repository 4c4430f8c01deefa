"""The code for the fields of blocks, and for the intrinsics that come with them."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, lower_setattr_generic, models, register_model

from certcheck.search.kernels import blocks
from certcheck.search.kernels.backend.defining import defines
from certcheck.search.kernels.backend.pointers import CheckedPointer, advanced, pointer_to, with_length

_ELEMENTS: dict[Any, Any] = {blocks.Floats: types.float64, blocks.Ints: types.int64, blocks.Bytes: types.uint8}
_SCALARS = {int: types.int64, float: types.float64}


class BlockType(types.Type):
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(name)


register_model(BlockType)(models.OpaqueModel)


@cache
def numba_type(kind: Any) -> Any:
    """For the annotation of a block's field or of an entry's parameter."""
    if kind in _ELEMENTS:
        return pointer_to(_ELEMENTS[kind])
    if kind in _SCALARS:
        return _SCALARS[kind]
    fields = {name: numba_type(field) for name, field in kind.__annotations__.items()}
    return BlockType(f"{kind.__module__}.{kind.__name__}", fields)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = BlockType

    def generic_resolve(self, block: BlockType, name: str) -> Any:  # type: ignore[override]
        return block.fields.get(name)


def _word_pointer(context: Any, builder: Any, value: Any, place: int, kind: Any) -> Any:
    address = builder.gep(value, [ir.IntType(64)(8 * place)])
    return builder.bitcast(address, context.get_value_type(kind).as_pointer())


@lower_getattr_generic(BlockType)
def _get_field(context: Any, builder: Any, block: BlockType, value: Any, name: str) -> Any:
    place, kind = list(block.fields).index(name), block.fields[name]
    if isinstance(kind, CheckedPointer):
        start = builder.load(_word_pointer(context, builder, value, place, types.CPointer(kind.dtype)))
        length = builder.load(_word_pointer(context, builder, value, len(block.fields) + place, types.int64))
        return with_length(builder, start, length)
    loaded = builder.load(_word_pointer(context, builder, value, place, kind))
    if not isinstance(kind, types.Number):
        # Pointers never change, and saying so lets loops keep them in registers.
        loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


@lower_setattr_generic(BlockType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    block, given = signature.args
    place, kind = list(block.fields).index(name), block.fields[name]
    value = context.cast(builder, arguments[1], given, kind)
    builder.store(value, _word_pointer(context, builder, arguments[0], place, kind))


@defines(blocks.call_python)
def _call_python(address: Any, argument: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        return builder.call(builder.inttoptr(arguments[0], ir.FunctionType(word, [word]).as_pointer()), arguments[1:])

    return types.int64(types.int64, types.int64), emit


@defines(blocks.shifted)
def _shifted(pointer: Any, offset: Any) -> Any:
    return pointer(pointer, types.int64), lambda context, builder, _s, arguments: advanced(context, builder, *arguments)


@defines(blocks.is_given)
def _is_given(block: Any) -> Any:
    return types.boolean(block), lambda _c, builder, _s, arguments: cgutils.is_not_null(builder, arguments[0])
