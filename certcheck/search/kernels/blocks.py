"""Records of numbers and pointers that Python lays out and kernels use by name.

A tuple of arrays would be copied, and every index tested for sign, at each call of a small kernel. A block is one word.
"""

import mmap
import struct
import threading
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from certcheck.search.kernels.compiling import CHECK_BOUNDS, Intrinsic

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_DTYPES: dict[Any, Any] = {Floats: np.float64, Ints: np.int64, Bytes: np.uint8}
_WORD = struct.Struct("q")
_ALIGNMENT = 64

# (address, argument): call a ctypes callback that takes and gives one integer.
call_python = Intrinsic()
# (pointer, offset): what NumPy writes as pointer[offset:].
shifted = Intrinsic()
# (block): whether its address is not 0.
is_given = Intrinsic()


class Buffer(int):
    """Uninitialised space for this many entries, of up to a word each."""


class Block:
    """Declare fields as annotations: int, float, Floats, Ints, Bytes or another block. Omitted numbers start at 0."""

    _format: ClassVar[struct.Struct]
    _kinds: ClassVar[dict[str, Any]]
    _places: ClassVar[dict[str, int]]
    _memory: Bytes
    _start: int

    def __init_subclass__(cls) -> None:
        cls._kinds = dict(cls.__annotations__)
        cls._places = {name: place for place, name in enumerate(cls._kinds)}
        codes = "".join("d" if kind is float else "q" for kind in cls.__annotations__.values())
        # To check bounds, the fields are followed by their lengths.
        cls._format = struct.Struct(codes + "q" * len(codes) if CHECK_BOUNDS else codes)

    def __init__(self, **values: Any) -> None:
        self._values = values
        self._offsets: dict[str, int] = {}

    def lay_out(self) -> int:
        """Write the block into this thread's scratch memory, ending the life of the last one. Return its address."""
        headers: list[tuple[Block, list[Any]]] = []
        while not _scratch.holds(self._place(_scratch.base, 0, headers)):
            headers.clear()
        for block, words in headers:
            block._memory = _scratch.memory
            if CHECK_BOUNDS:
                words += map(block._length, block._places)
            block._format.pack_into(block._memory.data, block._start, *words)
        return _scratch.base

    def _place(self, base: int, end: int, headers: list[tuple["Block", list[Any]]]) -> int:
        """Give this block, its buffers and the blocks that it points to their offsets. Return the next free one."""
        self._start, places, words = end, self._places, [0] * len(self._places)
        headers.append((self, words))
        end += (self._format.size + _ALIGNMENT - 1) & -_ALIGNMENT
        for name, value in self._values.items():
            if type(value) is Buffer:
                self._offsets[name], words[places[name]] = end, base + end
                end += (8 * value + _ALIGNMENT - 1) & -_ALIGNMENT
            elif isinstance(value, Block):
                words[places[name]], end = base + end, value._place(base, end, headers)
            else:
                words[places[name]] = value.ctypes.data if type(value) is np.ndarray else value
        return end

    def _length(self, name: str) -> int:
        value = self._values.get(name)
        if type(value) is not np.ndarray:
            return value if type(value) is Buffer else 0
        dtype = np.uint8 if value.dtype == bool else value.dtype
        if dtype != _DTYPES[self._kinds[name]] or not value.flags.c_contiguous:
            raise TypeError(f"{type(self).__name__}.{name} must be a contiguous array of its declared type")
        return value.size

    def number(self, name: str) -> int:
        """A whole-number field, as the kernels have left it."""
        return int(_WORD.unpack_from(self._memory.data, self._start + 8 * self._places[name])[0])

    def set_number(self, name: str, value: int) -> None:
        _WORD.pack_into(self._memory.data, self._start + 8 * self._places[name], value)

    def given(self, name: str) -> Any:
        """The value that the block was made with."""
        return self._values[name]

    def view(self, name: str, entries: int) -> NDArray[Any]:
        """The start of a buffer."""
        if CHECK_BOUNDS and not 0 <= entries <= self._length(name):
            raise IndexError(f"{type(self).__name__}.{name} has no {entries} entries")
        return np.frombuffer(self._memory, _DTYPES[self._kinds[name]], entries, self._offsets[name])


class _Scratch(threading.local):
    """Reused between searches, because fresh pages are slow to get, and interrupt the other threads too."""

    memory = np.empty(0, np.uint8)
    base = 0

    def holds(self, size: int) -> bool:
        """If not, it moves to where it does."""
        if size <= len(self.memory):
            return True
        # Given up first, so that both need not fit at once.
        self.memory = _Scratch.memory
        try:
            # Only the pages that are touched cost anything. NumPy would ask for huge pages, each slow to clear.
            # The extra eighth saves moving again for a problem that is only a little larger.
            pages = mmap.mmap(-1, size + size // 8, access=mmap.ACCESS_COPY)
        except OSError as error:
            raise MemoryError(
                f"a thread of the search cannot reserve {size / 2**20:,.1f} MiB; use fewer jobs, or raise `ulimit -v`"
            ) from error
        self.memory = np.frombuffer(pages, np.uint8)
        self.base = self.memory.ctypes.data
        return False


_scratch = _Scratch()
