"""What RenderDoc shows of our shaders. `tests/tests/renderdoc.rs` runs this."""

from __future__ import annotations

import itertools
import unittest
from collections.abc import Callable

import renderdoc as rd
from replay import Stop, Values, replaying, source_of, start, step_through

DEBUG = "-fspv-debug=vulkan-with-source"
NO_PREFERENCE = 0xFFFFFFFF
UNUSED_TABLE: Values = {"CORNERS[0]": [1, 2.5], "CORNERS[1]": [3, 4]}

Trace = Callable[[rd.ReplayController], rd.ShaderDebugTrace]


def stops_of(test: str, level: str, stage: rd.ShaderStage, trace: Trace) -> list[Stop]:
    with replaying(test, [level, DEBUG]) as controller:
        return step_through(controller, stage, trace(controller))


def lines_of(stops: list[Stop]) -> list[int]:
    return [line for (_, line), _ in itertools.groupby(stops, lambda stop: (stop.file, stop.line))]


def visits(stops: list[Stop], file: str, line: int) -> list[Stop]:
    """The first stop of each visit to a line, which is where stepping through the source comes to rest."""
    runs = itertools.groupby(stops, lambda stop: (stop.file, stop.line))
    return [next(run) for place, run in runs if place == (file, line)]


class Stepping(unittest.TestCase):
    def assert_shows(self, stop: Stop, stack: list[str], values: Values) -> None:
        self.assertEqual(stop.stack, stack)
        self.assertEqual({name: stop.values.get(name) for name in values}, values)

    def assert_follows(self, optimized: list[Stop], plain: list[Stop]) -> None:
        """Each stop of the optimised shader is one of the other's, in order, and shows some of the same values."""
        at = 0
        for stop in optimized:
            while not agrees(stop, plain[at]):
                at += 1
                self.assertLess(at, len(plain), f"-Od never shows {stop}")


def agrees(optimized: Stop, plain: Stop) -> bool:
    is_same_place = (optimized.file, optimized.line, optimized.stack) == (plain.file, plain.line, plain.stack)
    return is_same_place and all(part(plain.values, name) == scalars for name, scalars in optimized.values.items())


def part(values: Values, name: str) -> list[float] | None:
    """A value by its name, which may end in a component of a vector."""
    vector, _, component = name.rpartition(".")
    if name not in values and vector in values and component in ("x", "y", "z", "w"):
        return [values[vector]["xyzw".index(component)]]
    return values.get(name)


class Dispatch(Stepping):
    plain: list[Stop]
    optimized: list[Stop]

    @classmethod
    def setUpClass(cls) -> None:
        cls.plain, cls.optimized = (
            stops_of("dispatch.hlsl", level, rd.ShaderStage.Compute, lambda it: it.DebugThread((0, 0, 0), (1, 0, 0)))
            for level in ("-Od", "-O3")
        )

    def test_it_stops_on_every_statement_call_and_closing_brace(self) -> None:
        iteration = [17, 18, 14, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21]
        self.assertEqual(
            lines_of(self.plain), [11, 12, 13, 14, 15, 16, *iteration, *iteration, 17, 22, 23, 26, 27, 28, 29]
        )

    def test_every_variable_in_scope_has_its_value(self) -> None:
        # RenderDoc lists a matrix by HLSL's columns, from DXC too.
        light: Values = {
            "light.direction": [5, 6, 7],
            "light.powers[0]": [1],
            "light.powers[1]": [16],
            "light.turn": [5, 7, 6, 8],
        }
        numbers: Values = {
            "id": [1, 0, 0],
            "given": [5, 6, 7, 8],
            "scale": [2],
            "unused": [15],
            "total": [20],
            "calls": [2],
        }
        expected = {**light, **numbers, **UNUSED_TABLE, "amounts[0]": [56], "amounts[1]": [14], "turned": [61, 110]}
        self.assertEqual(visits(self.plain, "dispatch.hlsl", 28)[0].values, expected)

    def test_a_callee_shows_its_own_variables_at_both_levels(self) -> None:
        for stops in (self.plain, self.optimized):
            self.assert_shows(
                visits(stops, "lighting.hlsli", 10)[1], ["main", "shade", "falloff"], {"distance": [2], "squared": [4]}
            )
            in_shade = visits(stops, "lighting.hlsli", 16)[1]
            self.assert_shows(in_shade, ["main", "shade"], {"amount": [4], "total": [20], "light.powers[1]": [16]})
            self.assertNotIn("given", in_shade.values)

    def test_optimised_code_keeps_constants_and_the_values_that_exist(self) -> None:
        kept: Values = {"scale": [2], "light.powers[0]": [1], "amounts[1]": [14], "total": [20], "turned": [61, 110]}
        last = visits(self.optimized, "dispatch.hlsl", 28)[0]
        self.assert_shows(last, ["main"], kept | UNUSED_TABLE)
        self.assertNotIn("unused", last.values)

    def test_optimised_code_shows_nothing_wrong(self) -> None:
        self.assert_follows(self.optimized, self.plain)

    def test_a_shader_can_be_edited_with_its_files_and_flags(self) -> None:
        with replaying("dispatch.hlsl", [DEBUG]) as controller:
            source = source_of(controller, rd.ShaderStage.Compute)
            self.assertEqual(
                [file.filename.rpartition("/")[2] for file in source.files], ["dispatch.hlsl", "lighting.hlsli"]
            )
            self.assertIn("float falloff(", source.files[1].contents)
            self.assertIn(
                "-T cs_6_0 -D SCALE=2", {flag.name: flag.value for flag in source.compileFlags.flags}["@cmdline"]
            )


class Draw(Stepping):
    def both_levels(self, stage: rd.ShaderStage, trace: Trace) -> tuple[list[Stop], list[Stop]]:
        plain, optimized = (stops_of("draw.hlsl", level, stage, trace) for level in ("-Od", "-O3"))
        self.assert_follows(optimized, plain)
        return plain, optimized

    def test_a_vertex(self) -> None:
        plain, optimized = self.both_levels(rd.ShaderStage.Vertex, lambda it: it.DebugVertex(1, 0, 1, 0))
        self.assertEqual(lines_of(plain), [14, 10, 11, 14, 15, 16, 17, 18, 19])
        for stops in (plain, optimized):
            self.assert_shows(visits(stops, "draw.hlsl", 10)[0], ["vs", "corner_of"], {"vertex": [1]})
            self.assert_shows(stops[-1], ["vs"], {"result.position": [3, 1, 0.5, 1], "result.tint": [6, 2]})

    def test_a_pixel(self) -> None:
        plain, optimized = self.both_levels(
            rd.ShaderStage.Pixel, lambda it: it.DebugPixel(1, 0, NO_PREFERENCE, NO_PREFERENCE)
        )
        self.assertEqual(lines_of(plain), [27, 28, 29, 22, 23, 29, 30, 31])
        for stops in (plain, optimized):
            self.assert_shows(visits(stops, "draw.hlsl", 22)[0], ["main", "brighten"], {"color": [-2, 2], "by": [1.5]})
            self.assert_shows(stops[-1], ["main"], {"input.tint": [-2, 2], "color": [-0.5, 3.5], "column": [1]})


if __name__ == "__main__":
    start()
    passed = unittest.main(exit=False).result.wasSuccessful()
    rd.ShutdownReplay()
    raise SystemExit(not passed)
