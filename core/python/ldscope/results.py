"""The main fields of each result. A result is the command's JSON, and has all its other fields too."""

from __future__ import annotations

from typing import Literal, TypedDict


class SourceLocation(TypedDict):
    file: str
    line: int


class Related(TypedDict):
    line: int
    message: str
    source: SourceLocation | None


class Diagnostic(TypedDict):
    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    help: list[str]
    file: str | None
    line: int | None
    source: SourceLocation | None
    related: list[Related]
    kernel: str | None
    gpus: list[str]


class Residency(TypedDict):
    hardware_occupancy: int
    hardware_limited_by: str


class KernelUsage(TypedDict):
    name: str
    lds_bytes: int
    total_bytes: int
    allocated_bytes: int
    fits: bool | None
    occupancy: int
    residency: Residency
    vgprs: int | None
    agprs: int | None
    sgprs: int | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    scratch_bytes: int | None
    dynamic_stack: bool


class GpuReport(TypedDict):
    gpu: str
    kernels: list[KernelUsage]


class Report(TypedDict):
    gpus: list[GpuReport]
    diagnostics: list[Diagnostic]


class Coverage(TypedDict):
    accesses: int
    accesses_run: int
    barriers: int
    barriers_run: int


class Finding(Diagnostic):
    text: str | None
    kernels: list[int]
    repeat: str | None


class CheckedKernel(TypedDict):
    name: str
    display_name: str
    gpu: str
    build: str
    complete: bool
    stop: Finding | None
    coverage: Coverage
    lds_cycles: int
    conflict_cycles: int


class CheckReport(TypedDict):
    complete: bool
    kernels: list[CheckedKernel]
    diagnostics: list[Finding]
    allowed: int


class RunGpu(TypedDict):
    gpu: str
    cycles: int
    conflict_cycles: int
    ways: int


class RunReport(TypedDict):
    kernel: str
    complete: bool
    coverage: Coverage
    gpus: list[RunGpu]
    diagnostics: list[Diagnostic]
