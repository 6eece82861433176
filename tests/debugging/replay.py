"""Captures a test of this folder, and steps through its shaders with RenderDoc's replay API."""

from __future__ import annotations

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import renderdoc as rd

Values = dict[str, list[float]]
"""The scalars of each part of each variable, by a name such as `light.powers[1]`."""


@dataclass
class Stop:
    """What RenderDoc shows at one instruction that has a line."""

    file: str
    line: int
    stack: list[str]
    values: Values


def start() -> None:
    # RenderDoc asks for the loader by its name alone, which finds one that is loaded.
    loader = Path(os.environ.get("VULKAN_SDK", "/"), "lib/libvulkan.so.1")
    if loader.exists():
        ctypes.CDLL(str(loader))
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])


@contextmanager
def replaying(test: str, flags: list[str]) -> Iterator[rd.ReplayController]:
    """Runs a test under RenderDoc, and opens the capture at its draw or dispatch."""
    with tempfile.TemporaryDirectory() as folder:
        command = [os.environ["HLSLC_CAPTURE"], Path(__file__).with_name(test), Path(folder, "frame"), *flags]
        subprocess.run(command, env={**os.environ, "ENABLE_VULKAN_RENDERDOC_CAPTURE": "1"}, check=True)
        capture = rd.OpenCaptureFile()
        opened = capture.OpenFile(str(next(Path(folder).glob("*.rdc"))), "", None)
        assert opened.OK(), opened.Message()
        replayed, controller = capture.OpenCapture(rd.ReplayOptions(), None)
        assert replayed.OK(), replayed.Message()
        try:
            work = rd.ActionFlags.Drawcall | rd.ActionFlags.Dispatch
            controller.SetFrameEvent(next(it for it in controller.GetRootActions() if it.flags & work).eventId, True)
            yield controller
        finally:
            controller.Shutdown()
            capture.Shutdown()


def source_of(controller: rd.ReplayController, stage: rd.ShaderStage) -> rd.ShaderDebugInfo:
    return controller.GetPipelineState().GetShaderReflection(stage).debugInfo


def step_through(controller: rd.ReplayController, stage: rd.ShaderStage, trace: rd.ShaderDebugTrace) -> list[Stop]:
    files = [Path(file.filename).name for file in source_of(controller, stage).files]
    instructions = {info.instruction: info for info in trace.instInfo}
    registers: dict[str, rd.ShaderVariable] = {}
    stops = []
    while states := controller.ContinueDebug(trace.debugger):
        for state in states:
            for change in state.changes:
                registers.pop(change.before.name, None)
                registers[change.after.name] = rd.ShaderVariable(change.after)
            info = instructions.get(state.nextInstruction)
            if info is not None and info.lineInfo.fileIndex >= 0:
                values = {name: scalars for it in info.sourceVars for name, scalars in shown(it, registers)}
                stops.append(
                    Stop(files[info.lineInfo.fileIndex], info.lineInfo.lineStart, list(state.callstack), values)
                )
    controller.FreeTrace(trace)
    return stops


def shown(
    mapping: rd.SourceVariableMapping, registers: dict[str, rd.ShaderVariable]
) -> Iterator[tuple[str, list[float]]]:
    """The parts of a source variable. One that refers to no live register has no value."""
    if not all(reference.name in registers for reference in mapping.variables):
        return
    first = registers[mapping.variables[0].name]
    if first.members:
        yield from members_of(mapping.name, first)
    else:
        yield mapping.name, [scalar(registers[it.name], mapping.type, it.component) for it in mapping.variables]


def members_of(name: str, register: rd.ShaderVariable) -> Iterator[tuple[str, list[float]]]:
    if not register.members:
        yield name, [scalar(register, register.type, at) for at in range(register.rows * register.columns)]
    for member in register.members:
        yield from members_of(name + member.name if member.name.startswith("[") else f"{name}.{member.name}", member)


def scalar(register: rd.ShaderVariable, ty: rd.VarType, component: int) -> float:
    value = register.value
    return float({rd.VarType.Float: value.f32v, rd.VarType.SInt: value.s32v}.get(ty, value.u32v)[component])
