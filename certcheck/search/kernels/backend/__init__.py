"""Numba and LLVM turn kernels into machine code here. Only a process that has to compile imports this package."""
