"""Hot loops, compiled by numba on first use and cached on disk."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

KERNELS: dict[str, "Kernel[..., Any]"] = {}
"""Every kernel of the modules imported so far, by its full name."""

_unregistered: list[Callable[..., Any]] = []
_loading = threading.Lock()


class _NotCached(Exception):
    pass


class Kernel(Generic[P, R]):
    """A function that runs as machine code without the GIL. numba is imported by the first call."""

    compile_elsewhere: ClassVar[Callable[[str], None] | None] = None
    """Takes the name of a kernel that the cache lacks, and returns when it has tried to put it there."""

    def __init__(self, function: Callable[P, R], signature: str, options: dict[str, Any]) -> None:
        self.function, self.signature, self._options = function, signature, options
        self._compiled: Any = None
        self.name = f"{function.__module__}.{function.__name__}"

    def load(self) -> Any:
        """Read the machine code from the cache, or compile it."""
        if self._compiled is None and (elsewhere := Kernel.compile_elsewhere):
            try:
                self._load(may_compile=False)
            except _NotCached:
                elsewhere(self.name)
        if self._compiled is None:
            self._load(may_compile=True)
        return self._compiled

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R = self.load()(*args, **kwargs)
        return result

    def _load(self, may_compile: bool) -> None:
        with _loading:
            import numba.extending
            from numba.core.compiler import CompilerBase

            class Refusal(CompilerBase):  # type: ignore[misc]
                def define_pipelines(self) -> None:
                    raise _NotCached

            while _unregistered:
                numba.extending.register_jitable(error_model="numpy")(_unregistered.pop())
            self._compiled = self._compiled or numba.njit(
                self.signature,
                nogil=True,
                cache=True,
                error_model="numpy",
                pipeline_class=None if may_compile else Refusal,
                **self._options,
            )(self.function)


def kernel(signature: str, **options: Any) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Declare a kernel with its one numba signature, so that it can be compiled ahead of its use."""

    def declare(function: Callable[P, R]) -> Kernel[P, R]:
        declared = Kernel(function, signature, options)
        KERNELS[declared.name] = declared
        return declared

    return declare


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """Declare a function that kernels may call. Keep it in their file: numba's cache watches no other."""
    _unregistered.append(function)
    return function
