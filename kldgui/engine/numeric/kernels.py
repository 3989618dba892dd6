"""Hot loops, compiled by numba on first use and cached on disk."""

import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

KERNELS: dict[str, "Kernel[..., Any]"] = {}
"""Every kernel of the modules imported so far, by its full name."""

_loading = threading.RLock()


class Kernel(Generic[P, R]):
    """A function that runs as machine code without the GIL. numba is imported by the first call."""

    def __init__(self, function: Callable[P, R], signature: str | None, options: dict[str, Any]) -> None:
        self.function = function
        self.signature = signature
        self._options = options
        self._compiled: Any = None
        self.name = f"{function.__module__}.{function.__name__}"

    def load(self) -> Any:
        """Read the machine code from the cache, or compile it."""
        if self._compiled is None:
            with _loading:
                import numba

                self._compiled = self._compiled or numba.njit(
                    self.signature,
                    nogil=True,
                    cache=bool(self.signature),
                    error_model="numpy",
                    **self._options,
                )(self.function)
        return self._compiled

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R = self.load()(*args, **kwargs)
        return result

    @property
    def _numba_type_(self) -> Any:
        # numba asks for this when one kernel calls another.
        return self.load()._numba_type_


def kernel(signature: str, **options: Any) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Declare a kernel with its one numba signature, so that it can be compiled ahead of its use."""

    def declare(function: Callable[P, R]) -> Kernel[P, R]:
        declared = Kernel(function, signature, options)
        KERNELS[declared.name] = declared
        return declared

    return declare


def subroutine(function: Callable[P, R]) -> Kernel[P, R]:
    """Declare a function that only kernels call. Keep it in their file: numba's cache watches no other."""
    return Kernel(function, None, {})
