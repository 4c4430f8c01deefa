"""One cell of a grid: a command, and the calls that make its arguments."""

import importlib
import inspect
import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from certcheck.learners.fitting import call_learner
from certcheck.problem.errors import InputError
from certcheck.problem.sample import Sample
from certcheck.registry import REDUCTIONS
from certcheck.report.summary import sample_json
from certcheck.results import Result
from certcheck.runtime.functions import named_function
from certcheck.runtime.keeping import keeping_proofs

Settings = Mapping[str, Any]

_COMMANDS = ("opt", "certify", "learn", "attack", "curve", "gap", "read")
_GENERATORS = ("planted", "outliers", "ties")
# A sample carries these itself.
_OF_THE_SAMPLE = ("X", "y", "sample_weight", "class_weight", "positive")
_CODE = re.compile(r"[^\W\d][\w.]*:[^\W\d][\w.]*")

_edit_times: dict[str, int] = {}


def function_of(name: str) -> Callable[..., Any]:
    """A command as the command line names it, a generator of samples, or module:function."""
    words = name.split()
    if name in _GENERATORS:
        return named_function(f"certcheck.testing.samples:{name}")
    if name in _COMMANDS or (len(words) == 2 and words[0] in REDUCTIONS):
        return named_function(f"certcheck:{'.'.join(words).replace('-', '_')}")
    if ":" not in name:
        known = ", ".join([*_COMMANDS, *(f"{group} …" for group in REDUCTIONS), *_GENERATORS])
        raise InputError(f"the function {name!r:.60} is unknown; write module:function, or one of {known}")
    return named_function(name)


def _parameters(name: str) -> dict[str, bool]:
    """For each parameter that can be named, whether it must be given."""
    return _declared(function_of(name))


@cache
def _declared(function: Callable[..., Any]) -> dict[str, bool]:
    try:
        declared = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    named = [each for each in declared if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    return {each.name: each.default is each.empty for each in named}


class Call:
    """A function with its own arguments. It also gets each of the cell's settings that it has a parameter for."""

    def __init__(self, table: Settings, settings: Settings, *, supplied: tuple[str, ...] = ()) -> None:
        if not isinstance(name := table.get("function"), str):
            raise InputError(f'the function is {name!r:.60}; write its name, like {{function = "module:function"}}')
        self.name, own = name, {key: value for key, value in table.items() if key != "function"}
        wanted = {key: needed for key, needed in _parameters(name).items() if key not in supplied}
        self.shared = {key for key in wanted if key in settings and key not in own}
        self.arguments = {key: settings[key] for key in self.shared} | own
        if missing := [key for key, needed in wanted.items() if needed and key not in self.arguments]:
            raise InputError(f"{name} needs {'data' if missing[0] == 'X' else missing[0]}; add it to the grid")

    def __call__(self, **more: Any) -> Any:
        return function_of(self.name)(**{**self.arguments, **more})


class Cell:
    """Making one tests the names in the settings, and runs nothing."""

    def __init__(self, settings: Settings) -> None:
        command = settings.get("command", "certify" if {"learner", "model"} & settings.keys() else "opt")
        if not isinstance(command, str):
            raise InputError(f'the command is {command!r:.60}; write its name, like "opt"')
        parameters = _parameters(command)
        self._sample_keys = ("yes", "no") if command == "gap" else ("data",)
        self._takes_points = "X" in parameters and "data" in settings
        self._makers: dict[str, Call] = {}
        plain = {key: value for key, value in settings.items() if not _is_call(value)}
        for key, value in settings.items():
            if key in parameters or (key == "data" and self._takes_points):
                if key in self._sample_keys and not _is_call(value):
                    value = {"function": "read", **(value if isinstance(value, Mapping) else {"path": value})}
                if _is_call(value):
                    self._makers[key] = Call(value, plain)
        self._learner = None
        if "learner" in settings and "model" in parameters and self._takes_points:
            self._learner = _learner_call(settings["learner"], plain)
        supplied = (*self._makers, *_OF_THE_SAMPLE * self._takes_points, *("model",) * bool(self._learner))
        self._command = Call({"function": command}, plain, supplied=supplied)
        self._calls = [self._command, *self._makers.values(), *filter(None, [self._learner])]
        used = {*self._makers, *("learner",) * bool(self._learner)}.union(*(call.shared for call in self._calls))
        self.settings = {"command": command} | {key: value for key, value in settings.items() if key in used}

    @property
    def users_modules(self) -> list[ModuleType]:
        names = [call.name for call in self._calls]
        # An argument of a built-in command may be module:function too. To the user's own command, text is only text.
        if ":" not in self._command.name:
            names += filter(_CODE.fullmatch, map(str, self._command.arguments.values()))
        modules = (_module_of(name) for name in names if ":" in name)
        return [module for module in modules if module and getattr(module, "__file__", None)]

    def run(self, jobs: int | None, keep_proofs: bool) -> tuple[Any, dict[str, Sample]]:
        """The command's result, and its samples by their settings' names."""
        made = {key: self._made(key, call()) for key, call in self._makers.items()}
        samples = {key: value for key, value in made.items() if isinstance(value, Sample)}
        if self._takes_points:
            made["X"] = made.pop("data")
        if self._learner:
            made["model"], made["X"] = call_learner(_fit(self._learner), made["X"])
        if "jobs" in _parameters(self._command.name) and "jobs" not in self.settings:
            made["jobs"] = jobs
        # The user's own code may save certificates of its own.
        users_code = ":" in self._command.name or ":" in str(self._command.arguments.get("learner"))
        with keeping_proofs(keep_proofs or users_code):
            return self._command(**made), samples

    def _made(self, key: str, value: Any) -> Any:
        if key not in self._sample_keys:
            return getattr(value, "instance", value) if key == "instance" else value
        if isinstance(value, tuple) and len(value) in (2, 3):
            return Sample(*value)
        if not isinstance(sample := getattr(value, "sample", value), Sample):
            raise InputError(f"the generator gave a {type(value).__name__}; return (X, y), (X, y, weights) or a Sample")
        return sample


def _module_of(name: str) -> ModuleType | None:
    function_of(name)
    return sys.modules.get(name.partition(":")[0])


def _is_call(value: Any) -> bool:
    return isinstance(value, Mapping) and "function" in value


def _learner_call(learner: Any, settings: Settings) -> Call:
    table = learner if isinstance(learner, Mapping) else {"function": learner}
    name = table.get("function")
    takes_points = isinstance(name, str) and not isinstance(function_of(name), type)
    return Call(table, settings, supplied=tuple(_parameters(str(name)))[:2] if takes_points else ())


def _fit(learner: Call) -> Callable[..., Any]:
    """An estimator's class takes the settings when it is made, and a function when it is called."""
    function = function_of(learner.name)
    return learner().fit if isinstance(function, type) else partial(function, **learner.arguments)


def run_cell(settings: Settings, folder: str, jobs: int | None, certificate: str | None) -> dict[str, Any]:
    """In a worker: the cell's report as JSON values. `folder` is where the user's modules are."""
    if folder not in sys.path:
        sys.path.append(folder)
    started = time.perf_counter()
    try:
        _reload_edited(Cell(settings).users_modules)
        result, samples = Cell(settings).run(jobs, keep_proofs=certificate is not None)
        values = result.to_json() if hasattr(result, "to_json") else result
        values = dict(values) if isinstance(values, Mapping) else {"result": values}
        values |= result.extra_json() if isinstance(result, Result) else {}
        values |= {"data" if key == "data" else f"data.{key}": sample_json(sample) for key, sample in samples.items()}
        report = {
            "outcome": result.outcome.name.lower() if hasattr(result, "outcome") else "done",
            "values": _json_values(values),
        }
        if certificate is not None:
            if (proof := getattr(result, "certificate", None)) is not None:
                proof.save(certificate)
            report["certificate"] = "none" if proof is None else Path(certificate).name
    except (Exception, SystemExit) as error:
        report = failure(error)
    return {**report, "seconds": round(time.perf_counter() - started, 3)}


def cell_service(_greeting: bytes) -> Callable[[bytes], bytes]:
    return lambda request: json.dumps(run_cell(*json.loads(request))).encode()


def _reload_edited(modules: list[ModuleType]) -> None:
    """A cluster's workers outlive an edit, and would otherwise answer for the new code with the old."""
    for module in modules:
        edited = os.stat(str(module.__file__)).st_mtime_ns
        if _edit_times.setdefault(module.__name__, edited) != edited:
            importlib.reload(module)
            _edit_times[module.__name__] = edited


def failure(error: BaseException) -> dict[str, Any]:
    return {"outcome": "error", "message": f"{type(error).__name__}: {error!s:.1000}"}


def _json_values(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _json_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_values(item) for item in value]
    is_plain = value is None or (isinstance(value, int) and value.bit_length() < 64)
    return value if is_plain else str(value)
