"""Kernels as unoptimised LLVM functions.

Left to itself, Numba would optimise each kernel and make machine code of it, and then again within every caller.
"""

import copy
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import CPUCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.cpu import FastMathOptions
from numba.core.registry import cpu_target

from certcheck.search.kernels.backend.defining import defines
from certcheck.search.kernels.compiling import KERNELS

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(compiler.CompilerBase):
    """Kernels have no closures, generators, `with` blocks or array expressions, so most of Numba's passes can go."""

    def define_pipelines(self) -> list[PassManager]:
        manager = PassManager("kernel")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class _Library(CPUCodeLibrary):
    """Collects the functions of all kernels, and those of Numba's that they call."""

    def _optimize_functions(self, _module: Any) -> None:
        pass

    def linked(self) -> llvm.ModuleRef:
        module = self._final_module.clone()
        for library in dict.fromkeys(self._linking_libraries):
            module.link_in(library._get_module_for_linking(), preserve=True)
        return module


def _remembering(context: Any) -> Any:
    """A typing context that resolves each call once. Numba tries dozens of candidates for every `+` that it meets."""
    resolve, twin = context.resolve_function_type, copy.copy(context)
    remembered = cache(lambda function, operands, keywords: resolve(function, operands, dict(keywords)))
    twin.resolve_function_type = lambda function, operands, keywords: remembered(
        function, tuple(operands), tuple(dict(keywords).items())
    )
    return twin


_typing = _remembering(cpu_target.typing_context)
_library = _Library(cpu_target.target_context.codegen(), "kernels")
_defined: set[Callable[..., Any]] = set()


def module_with(function: Callable[..., Any], parameters: tuple[Any, ...]) -> tuple[llvm.ModuleRef, str]:
    """A module that holds the function for these types and all that it calls, and the function's name there."""
    for kernel in KERNELS.keys() - _defined:
        defines(kernel)(partial(_call, kernel))
        _defined.add(kernel)
    name = _lowered(function, parameters).fndesc.mangled_name
    return _library.linked(), name


def _call(kernel: Callable[..., Any], *operands: Any) -> Any:
    lowered = _lowered(kernel, operands)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.call_internal(builder, lowered.fndesc, signature, arguments)

    return lowered.signature, emit


@cache
def _lowered(function: Callable[..., Any], parameters: tuple[Any, ...]) -> Any:
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # Kernels allocate nothing, so references go uncounted. Division by zero gives infinity, as ratio tests need.
    flags.nrt, flags.error_model, flags.fastmath = False, "numpy", FastMathOptions({"contract"})
    flags.forceinline = KERNELS.get(function, False)
    return compiler.compile_extra(
        _typing, cpu_target.target_context, function, parameters, None, flags, {}, _library, _Pipeline
    )
