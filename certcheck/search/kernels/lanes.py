"""Short vectors of doubles for kernels. LLVM's own vectoriser gives up on loops as short as a pivot's."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from certcheck.search.kernels.compiling import intrinsic
from certcheck.search.kernels.pointers import entry_address

# A row of coefficients is padded to a multiple of LANES; candidate rows are priced a TILE at a time.
LANES = 8
TILE = 32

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
    @intrinsic
    def load(_typing: Any, pointer: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return builder.load(_vector_pointer(context, builder, arguments[0], arguments[1], count), align=8)

        return LanesType(count)(pointer, types.int64), emit

    return load


def _filler(count: int) -> Any:
    @intrinsic
    def fill(_typing: Any, value: Any) -> Any:
        return LanesType(count)(types.float64), lambda _c, builder, _s, arguments: _spread(builder, arguments[0], count)

    return fill


load, load_tile = _loader(LANES), _loader(TILE)
filled, filled_tile = _filler(LANES), _filler(TILE)


@intrinsic
def store(_typing: Any, pointer: Any, offset: Any, lanes: Any) -> Any:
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


@intrinsic
def where_above(_typing: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    def build(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)

    return _lanewise(build, value, limit, then, otherwise)


@intrinsic
def larger(_typing: Any, candidate: Any, best: Any) -> Any:
    """A NaN candidate loses."""
    return _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), candidate, best)


@intrinsic
def absolute(_typing: Any, lanes: Any) -> Any:
    def build(builder: Any, value: Any) -> Any:
        kind = ir.FunctionType(value.type, [value.type])
        return builder.call(get_or_insert_function(builder.module, kind, f"llvm.fabs.v{lanes.count}f64"), [value])

    return _lanewise(build, lanes)


def _reducer(combine: Callable[..., Any]) -> Any:
    @intrinsic
    def reduce(_typing: Any, lanes: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            value, count = arguments[0], lanes.count
            while count := count // 2:
                masks = (ir.VectorType(_INDEX, count)(list(range(start, start + count))) for start in (0, count))
                value = combine(builder, *(builder.shuffle_vector(value, value, mask) for mask in masks))
            return builder.extract_element(value, _INDEX(0))

        return types.float64(lanes), emit

    return reduce


lane_sum = _reducer(lambda builder, a, b: builder.fadd(a, b))
lane_max = _reducer(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@intrinsic
def tagged(_typing: Any, lanes: Any, first: Any) -> Any:
    """The values with their lowest bits replaced by first, first + 1, …, so that a maximum carries its place."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        words = ir.VectorType(_WORD, lanes.count)
        places = builder.add(_spread(builder, arguments[1], lanes.count), words(list(range(lanes.count))))
        kept = builder.and_(builder.bitcast(arguments[0], words), words([~_TAG_MASK] * lanes.count))
        return builder.bitcast(builder.or_(kept, places), arguments[0].type)

    return lanes(lanes, types.int64), emit


@intrinsic
def tag_of(_typing: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.and_(builder.bitcast(arguments[0], _WORD), _WORD(_TAG_MASK))

    return types.int64(types.float64), emit
