"""This processor, and running an object file on it."""

import ctypes
import pickle
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm

# The one symbol that an object file exports.
ENTRY = "certcheck_entry"


class _Raised(ctypes.Structure):
    """The start of Numba's record of an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def processor() -> tuple[str, str, str]:
    """The system, the model and its features."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        # LLVM cannot list them on every system; the model then implies them.
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    system, model, features = processor()
    target = llvm.Target.from_triple(system)
    # The relocations that LLVM's loader supports on each architecture.
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(model, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


def load(code: bytes, argument_count: int) -> Callable[..., int]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    # Numba's convention: a status comes back, and the result or the exception goes through a pointer.
    word, raised_pointer = ctypes.c_int64, ctypes.POINTER(_Raised)
    parameters: list[Any] = [ctypes.POINTER(word), ctypes.POINTER(raised_pointer), *[word] * argument_count]
    native = ctypes.CFUNCTYPE(ctypes.c_int32, *parameters)(engine.get_function_address(ENTRY))
    # The code must outlive every thread that runs it, so it is never freed.
    engine.detach()

    def call(*arguments: int) -> int:
        result, raised = word(), raised_pointer()
        native(result, raised, *arguments)
        if raised:
            kind, details, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
            raise kind(*details)
        return result.value

    return call
