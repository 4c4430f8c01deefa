"""An entry and its kernels, optimised as a whole into an object file that needs only the C library."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core.compiler_lock import global_compiler_lock

from certcheck.search.kernels.backend import blocks, functions, lanes  # noqa: F401 (`lanes` defines its intrinsics)
from certcheck.search.kernels.machine import ENTRY, target_machine

_config: Any = numba.config


def object_file(function: Callable[..., Any]) -> bytes:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    parameters = tuple(blocks.numba_type(function.__annotations__.get(name, int)) for name in names)
    with global_compiler_lock, _compiler_settings():
        module, name = functions.module_with(function, parameters)
        module.get_function(name).name = ENTRY
        machine = target_machine()
        # With internal linkage LLVM would inline every kernel that has one caller: twice the time, for no faster code.
        _set_linkage(module, llvm.Linkage.linkonce_odr)
        _optimise(module, machine)
        _set_linkage(module, llvm.Linkage.internal)
        _require_independence(module)
        return bytes(machine.emit_object(module))


def _set_linkage(module: llvm.ModuleRef, linkage: llvm.Linkage) -> None:
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != ENTRY:
            value.linkage = linkage


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    # Most loops are short. Unrolling them doubles the code and slows it down.
    options.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


def _require_independence(module: llvm.ModuleRef) -> None:
    """Such code would run now, and crash the next process, which loads it without Numba."""
    for value in (*module.functions, *module.global_variables):
        foreign = value.is_declaration and value.name.startswith(("numba", "NRT", "Py", "_Py"))
        if foreign or value.name.startswith("numba.dynamic.globals"):
            raise TypeError(f"a kernel needs {value.name} from Numba or Python; write that step with plain arithmetic")


@contextmanager
def _compiler_settings() -> Iterator[None]:
    """Kernels cannot run uncompiled, and collecting garbage only slows Numba down. The user's settings come back."""
    previous, collecting, _config.DISABLE_JIT = _config.DISABLE_JIT, gc.isenabled(), False
    gc.disable()
    try:
        yield
    finally:
        _config.DISABLE_JIT = previous
        if not gc.get_freeze_count():
            # This ages the new objects, so that the next small collection need not visit millions of them.
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()
