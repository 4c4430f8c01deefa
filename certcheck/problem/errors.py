"""Every error that certcheck raises on purpose."""

from importlib import import_module
from types import ModuleType


class CertcheckError(Exception):
    """The root of certcheck's errors."""


class InputError(CertcheckError, ValueError):
    """The input cannot be used. The message names the place and the remedy."""


class ProofError(CertcheckError):
    """The checker rejects a certificate, or a part of one."""


class UndecidedError(CertcheckError):
    """A limit was reached before an assertion was proved or refuted."""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"this feature needs {module}; in certcheck's source folder, run: pip install '.[{extra}]'"
        ) from error
