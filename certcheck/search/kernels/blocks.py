"""Records of numbers and pointers that Python lays out and kernels use by name.

A tuple of arrays would be copied, and every index tested for sign, at each call of a small kernel. A block is one word.
"""

import ctypes
import mmap
import struct
import threading
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from certcheck.search.kernels.compiling import CHECK_BOUNDS, Intrinsic

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_DTYPES: dict[Any, Any] = {Floats: np.float64, Ints: np.int64, Bytes: np.uint8}
_WORD = struct.Struct("q")
_FLOAT = struct.Struct("d")
_ALIGNMENT = 64
_MOST_REUSED = 32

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
    _memory: memoryview
    # Where this block and those that it points to start, and their fields as `lay_out` wrote them.
    _headers: list[tuple[int, bytes]]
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
        self._headers = []
        for block, words in headers:
            block._memory = _scratch.memory
            if CHECK_BOUNDS:
                words += (block._length(name, block._values.get(name)) for name in block._places)
            self._headers.append((block._start, block._format.pack(*words)))
        self._write_headers()
        return self.address

    def _write_headers(self) -> None:
        for start, header in self._headers:
            self._memory[start : start + len(header)] = header

    @property
    def address(self) -> int:
        return _scratch.base + self._start

    def fill(self, **values: Any) -> None:
        """Set numbers and arrays of a block that is laid out. The caller must keep the arrays alive."""
        memory, start, places = self._memory, self._start, self._places
        for name, value in values.items():
            kind = self._kinds[name]
            word = value if kind is int or kind is float else _address(value)
            (_FLOAT if kind is float else _WORD).pack_into(memory, start + 8 * places[name], word)
            if CHECK_BOUNDS:
                _WORD.pack_into(memory, start + 8 * (len(places) + places[name]), self._length(name, value))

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
                words[places[name]] = _address(value) if type(value) is np.ndarray else value
        return end

    def _length(self, name: str, value: Any) -> int:
        if type(value) is not np.ndarray:
            return value if type(value) is Buffer else 0
        dtype = np.uint8 if value.dtype == bool else value.dtype
        if dtype != _DTYPES[self._kinds[name]] or not value.flags.c_contiguous:
            raise TypeError(f"{type(self).__name__}.{name} must be a contiguous array of its declared type")
        return value.size

    def number(self, name: str) -> int:
        """A whole-number field, as the kernels have left it."""
        return int(_WORD.unpack_from(self._memory, self._start + 8 * self._places[name])[0])

    def given(self, name: str) -> Any:
        """The value that the block was made with."""
        return self._values[name]

    def view(self, name: str, entries: int) -> NDArray[Any]:
        """The start of a buffer."""
        if CHECK_BOUNDS and not 0 <= entries <= self._length(name, self._values[name]):
            raise IndexError(f"{type(self).__name__}.{name} has no {entries} entries")
        return np.frombuffer(self._memory, _DTYPES[self._kinds[name]], entries, self._offsets[name])


Laid = TypeVar("Laid", bound=Block)


def reused(build: Callable[..., Laid], *shape: Hashable) -> Laid:
    """`build(*shape)`, laid out. Each thread keeps its latest ones, and only sets their fields back."""
    block: Any = _scratch.blocks.get((build, shape))
    if block is not None:
        block._write_headers()
    else:
        block = build(*shape)
        block.lay_out()
        if len(_scratch.blocks) == _MOST_REUSED:
            _scratch.blocks.clear()
        _scratch.blocks[build, shape] = block
    return cast(Laid, block)


def _address(array: NDArray[Any]) -> int:
    """The first way is several times faster."""
    if array.flags.writeable and array.size:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]
    return int(array.ctypes.data)


class _Scratch(threading.local):
    """Reused between searches, because fresh pages are slow to get, and interrupt the other threads too."""

    def __init__(self) -> None:
        self.memory, self.base = memoryview(b""), 0
        self.blocks: dict[Hashable, Block] = {}

    def holds(self, size: int) -> bool:
        """If not, it moves to where it does."""
        if size <= len(self.memory):
            return True
        # Given up first, so that both need not fit at once.
        self.memory, self.blocks = memoryview(b""), {}
        try:
            # Only the pages that are touched cost anything. NumPy would ask for huge pages, each slow to clear.
            # The extra eighth saves moving again for a problem that is only a little larger.
            pages = mmap.mmap(-1, size + size // 8, access=mmap.ACCESS_COPY)
        except OSError as error:
            raise MemoryError(
                f"a thread of the search cannot reserve {size / 2**20:,.1f} MiB; use fewer jobs, or raise `ulimit -v`"
            ) from error
        self.memory, self.base = memoryview(pages), _address(np.frombuffer(pages, np.uint8))
        return False


_scratch = _Scratch()
