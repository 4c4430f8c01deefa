"""The code for short vectors of doubles."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from certcheck.search.kernels import lanes as declared
from certcheck.search.kernels.backend.defining import defines
from certcheck.search.kernels.backend.pointers import entry_address

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_TAG_MASK = (1 << 32) - 1


class LanesType(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes{count}")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.DoubleType(), lanes.count))


def _spread(builder: Any, value: Any, count: int) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    single = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_INDEX, count)(None))


def _vector_pointer(context: Any, builder: Any, pointer: Any, offset: Any, count: int) -> Any:
    address = entry_address(context, builder, pointer, offset, count)
    return builder.bitcast(address, ir.VectorType(ir.DoubleType(), count).as_pointer())


def _loader(count: int) -> Any:
    def load(pointer: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.load(_vector_pointer(context, builder, arguments[0], arguments[1], count), align=8)

        return LanesType(count)(pointer, types.int64), emit

    return load


def _filler(count: int) -> Any:
    def fill(value: Any) -> Any:
        return LanesType(count)(types.float64), lambda _c, builder, _s, arguments: _spread(builder, arguments[0], count)

    return fill


defines(declared.load)(_loader(declared.LANES))
defines(declared.load_tile)(_loader(declared.TILE))
defines(declared.filled)(_filler(declared.LANES))
defines(declared.filled_tile)(_filler(declared.TILE))


@defines(declared.store)
def _store(pointer: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _vector_pointer(context, builder, arguments[0], arguments[1], lanes.count), align=8)

    return types.void(pointer, types.int64, lanes), emit


def _lanewise(build: Callable[..., Any], *operands: Any) -> Any:
    """The typing and code of an operation whose scalar operands stand for the same value in every lane."""
    lanes = next(operand for operand in operands if isinstance(operand, LanesType))

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return build(builder, *(_spread(builder, argument, lanes.count) for argument in arguments))

    return lanes(*(lanes if operand == lanes else types.float64 for operand in operands)), emit


def _define_operator(function: Any, instruction: str) -> None:
    def typed(left: Any, right: Any) -> Any:
        return _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]), left, right)

    @infer_global(function)
    class Typing(AbstractTemplate):
        def generic(self, operands: Any, _keywords: Any) -> Any:
            return typed(*operands)[0] if any(isinstance(operand, LanesType) for operand in operands) else None

    @lower_builtin(function, LanesType, LanesType)
    @lower_builtin(function, LanesType, types.Float)
    @lower_builtin(function, types.Float, LanesType)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return typed(*signature.args)[1](context, builder, signature, arguments)


for _function, _instruction in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    _define_operator(_function, _instruction)


@defines(declared.where_above)
def _where_above(value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    def build(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)

    return _lanewise(build, value, limit, then, otherwise)


@defines(declared.larger)
def _larger(candidate: Any, best: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), candidate, best)


@defines(declared.absolute)
def _absolute(lanes: Any) -> Any:
    def build(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(value.type, [value.type])
        return builder.call(get_or_insert_function(builder.module, kind, f"llvm.fabs.v{lanes.count}f64"), [value])

    return _lanewise(build, lanes)


def _reducer(combine: Callable[..., Any]) -> Any:
    def reduce(lanes: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            value, count = arguments[0], lanes.count
            while count := count // 2:
                masks = (ir.VectorType(_INDEX, count)(list(range(start, start + count))) for start in (0, count))
                value = combine(builder, *(builder.shuffle_vector(value, value, mask) for mask in masks))
            return builder.extract_element(value, _INDEX(0))

        return types.float64(lanes), emit

    return reduce


defines(declared.lane_sum)(_reducer(lambda builder, a, b: builder.fadd(a, b)))
defines(declared.lane_max)(_reducer(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)))


@defines(declared.tagged)
def _tagged(lanes: Any, first: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(_WORD, lanes.count)
        places = builder.add(_spread(builder, arguments[1], lanes.count), words(list(range(lanes.count))))
        kept = builder.and_(builder.bitcast(arguments[0], words), words([~_TAG_MASK] * lanes.count))
        return builder.bitcast(builder.or_(kept, places), arguments[0].type)

    return lanes(lanes, types.int64), emit


@defines(declared.tag_of)
def _tag_of(value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.and_(builder.bitcast(arguments[0], _WORD), _WORD(_TAG_MASK))

    return types.int64(types.float64), emit
