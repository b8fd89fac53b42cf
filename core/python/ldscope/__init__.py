"""Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.

Each function is the command of that name, run in this process, and returns its JSON. A keyword is
one of its flags: `workgroup_size="32x8"`, `gpu=["gfx942", "gfx1100"]`, `asan=True`. `flags` go to
the compiler.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Union, cast

from . import _native
from .results import CheckReport, Report, RunReport

__all__ = ["CheckReport", "Error", "Report", "RunReport", "check", "report", "run"]


class CompiledKernel(Protocol):
    """What a Triton kernel's launch or `warmup` returns."""

    metadata_group: Mapping[str, str]


Input = Union[str, "os.PathLike[str]", CompiledKernel]
Option = Union[str, int, bool, "os.PathLike[str]", Sequence[str], None]


class Error(Exception):
    """The call was wrong, or its input could not be read. A fault in a kernel is a diagnostic."""


def report(*inputs: Input, flags: Sequence[str] = (), **options: Option) -> Report:
    """Each kernel's LDS, registers, spills, occupancy and atomics."""
    return cast(Report, _call("report", inputs, _words(options), flags)[0])


def check(*inputs: Input, flags: Sequence[str] = (), **options: Option) -> CheckReport:
    """Runs every kernel under launches that ldscope chooses, and lists what to fix, worst first."""
    result, messages = _call("check", inputs, _words(options), flags)
    for found in result["diagnostics"]:
        if found["code"] == "compile-failed" and messages:
            found["help"] = [messages]
    return cast(CheckReport, result)


def run(input: Input, /, *arguments: object, flags: Sequence[str] = (), **options: Option) -> RunReport:
    """Runs one launch of one kernel, with its arguments in order.

    An argument is a number, `None` for a made-up one, or a C-contiguous buffer such as a NumPy
    array. The kernel's writes go into each buffer that is writable.
    """
    words, written = _words(options), {}
    with tempfile.TemporaryDirectory() as folder:
        for position, argument in enumerate(arguments):
            # A NumPy scalar is a buffer too.
            value = cast(Any, argument).item() if getattr(argument, "ndim", None) == 0 else argument
            if isinstance(value, (int, float)):
                words.append(f"--arg={position}={int(value) if isinstance(value, int) else value}")
            elif value is not None:
                view, given = _bytes_of(value, position), Path(folder, f"{position}.in")
                given.write_bytes(view)
                words.append(f"--arg={position}=@{given}")
                if not view.readonly and view.nbytes:
                    saved = given.with_suffix(".out")
                    written[saved] = view
                    words.append(f"--save={position}={saved}")
        result, _ = _call("run", [input], words, flags)
        for saved, view in written.items():
            # Input that was refused has not run.
            if saved.exists():
                view[:] = saved.read_bytes()[: view.nbytes]
    return cast(RunReport, result)


def _bytes_of(buffer: Any, position: int) -> memoryview:
    view = memoryview(buffer)
    if not view.c_contiguous:
        raise Error(f"argument {position} is not C-contiguous")
    return view.cast("B") if view.nbytes else memoryview(b"")


def _words(options: Mapping[str, Option]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, (list, tuple)):
            words.append(f"{flag}={','.join(value)}")
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def _path(input: Input) -> str:
    if not isinstance(input, (str, os.PathLike)):
        return os.path.dirname(next(iter(input.metadata_group.values())))
    path = os.fspath(input)
    return os.path.join(".", path) if path.startswith("-") else path


def _call(command: str, inputs: Sequence[Input], words: list[str], flags: Sequence[str]) -> tuple[Any, str]:
    if isinstance(flags, str):
        raise TypeError("flags is a list of words, as in ['-O3', '-DTILE=32']")
    arguments = ["ldscope", command, *map(_path, inputs), "--format=json", *words, "--", *flags]
    _, output, errors = _native.capture(arguments)
    messages = errors.decode(errors="replace").strip()
    if not output:
        raise Error(messages.removeprefix("error: "))
    return json.loads(output), messages
