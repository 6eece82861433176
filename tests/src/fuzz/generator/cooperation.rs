//! Statements whose result depends on other threads: wave operations, groupshared memory, derivatives, and arrays of
//! resources, whose index must be uniform or be marked.

use super::expressions::{BOOL, STORED, UINT};
use super::types::{Form, Numeric, Scalar, Type};
use super::{Context, Feature, Generator, NEEDED, THREADS};

/// The length of each array of resources.
pub const TABLE_LENGTH: u32 = 4;
const SYNC: &str = "GroupMemoryBarrierWithGroupSync();";

impl Generator {
    pub(super) fn resource_arrays(&mut self) {
        if self.has(Feature::Pixels) {
            self.line("Texture2D<float4> Picture : register(t2); // image: 4x4 levels=3");
            self.line("SamplerState Sampler : register(s0);");
        }
        if !self.has(Feature::ResourceArrays) && !self.has(Feature::Waves) {
            return;
        }
        let elements: Vec<_> = (1..=TABLE_LENGTH).map(|at| format!("// data: {} 0 0 0", 10 * at)).collect();
        let data = elements.join(" // element: ");
        self.line(format!("Texture2D<uint4> Textures[{TABLE_LENGTH}] : register(t10); // image: 1x1 rgba32u {data}"));
        self.line(format!("ByteAddressBuffer Buffers[{TABLE_LENGTH}] : register(t20); {data}"));
        self.line("uint first(Texture2D<uint4> image) { return image.Load(0).x; }");
        if self.has(Feature::Waves) {
            // DXC often moves the read out of the loop, where the index is no longer uniform.
            self.define_macro("UNIFORM(index)", "index", "NonUniformResourceIndex(index)");
            let read = self.terms.table_read("UNIFORM(now)");
            self.line(format!(
                "uint waterfall(uint wanted) {{ for (;;) {{ \
                 uint now = WaveReadLaneFirst(wanted); if (now == wanted) return {read}; }} }}"
            ));
        }
    }

    /// Declares a variable with a value, and folds it into the digest.
    fn keep(&mut self, ty: Numeric, value: &str) -> String {
        let name = self.name("w");
        self.line(format!("{ty} {name} = {value};"));
        self.see(&name, &Type::Numeric(ty));
        self.add_variable(&name, Type::Numeric(ty), true);
        name
    }

    fn table_index(&mut self) -> String {
        let index = self.name("x");
        let value = self.terms.value(UINT, 2);
        self.line(format!("uint {index} = ({value} + thread) % {TABLE_LENGTH}u;"));
        index
    }

    /// Chooses a resource, keeps it in a variable, and reads it in a branch.
    pub(super) fn resource_statement(&mut self) {
        let index = self.table_index();
        let name = self.name("t");
        let condition = self.terms.value(BOOL, 1);
        self.line(format!("Texture2D<uint4> {name} = Textures[NonUniformResourceIndex({index})];"));
        self.line(format!("if ({condition}) claim(first({name}) == 10 * ({index} + 1));"));
    }

    pub(super) fn wave_statement(&mut self, context: Context) {
        if self.below(4) == 0 {
            return self.waterfall_loop(context);
        }
        let form = self.terms.pick(&[Form::Scalar, Form::Scalar, Form::Vector(2)]);
        let ty = Numeric { scalar: self.terms.any_scalar(), form };
        let (result, operand, function) = match self.below(8) {
            0 => (BOOL, BOOL, self.terms.pick(&["WaveActiveAnyTrue", "WaveActiveAllTrue"])),
            1 => (UINT, BOOL, self.terms.pick(&["WaveActiveCountBits", "WavePrefixCountBits"])),
            2 => (UINT.shaped(Form::Vector(4)), BOOL, "WaveActiveBallot"),
            3 => (UINT, UINT, self.terms.pick(&["WaveActiveBitAnd", "WaveActiveBitOr", "WaveActiveBitXor"])),
            4 => (BOOL, UINT, self.terms.pick(&["WaveActiveAllEqual", "WaveIsFirstLane() != !"])),
            _ if ty.scalar == Scalar::Bool => (ty, ty, "WaveReadLaneFirst"),
            _ if ty.scalar.is_float() => (ty, ty, self.terms.pick(&["WaveActiveMin", "WaveActiveMax"])),
            _ => (ty, ty, self.terms.pick(&["WaveActiveSum", "WavePrefixSum", "WaveActiveMax", "WaveReadLaneFirst"])),
        };
        let operand = self.terms.value(operand, 2);
        self.keep(result, &format!("{function}({operand})"));
    }

    /// A loop that serves the lanes which want the same resource as the first, until none is left.
    fn waterfall_loop(&mut self, context: Context) {
        let wanted = self.table_index();
        let [now, found] = ["n", "w"].map(|prefix| self.name(prefix));
        let read = format!("{found} = {};", self.terms.table_read(&format!("UNIFORM({now})")));
        let choose = format!("uint {now} = WaveReadLaneFirst({wanted}); if ({now} == {wanted})");
        self.line(format!("uint {found} = 0;"));
        let claim = format!("claim({found} == 10 * ({wanted} + 1));");
        match self.below(4) {
            0 => self.line(format!("{found} = waterfall({wanted}); {claim}")),
            1 => self.line(format!("while ({found} == 0) {{ {choose} {read} }} {claim}")),
            2 if context.depth > 0 => {
                let inner = Context { can_break: false, can_continue: false, is_uniform: false, ..context };
                self.block(format!("for (;;) {{ {choose} {{ {read}"), inner, &format!("break; }} }} {claim}"));
            }
            _ => self.line(format!("for (;;) {{ {choose} {{ {read} break; }} }} {claim}")),
        }
    }

    /// For each groupshared array, a function that takes all of it and changes only the thread's own element. It sees
    /// no globals, which are the variables from `first_global` on. Gives the statements that must run first.
    pub(super) fn groupshared_functions(&mut self, first_global: usize) -> Option<String> {
        if !self.has(Feature::Barriers) {
            return None;
        }
        self.line("groupshared uint total;");
        // DXC's DXIL often copies the array and loses stores. There the function uses the global of the same name.
        self.define_macro("PASSED(array)", "array", "");
        let globals = self.terms.variables.split_off(first_global);
        for (array, ty) in self.groupshared.clone() {
            self.line(format!("void update_{array}(PASSED(inout {}[{THREADS}])) {{", ty.declare(&array)));
            let own = format!("{array}[thread]");
            self.add_variable(&own, ty.clone(), true);
            if let Some((path, leaf)) = self.terms.rng.choice(ty.leaves(&own)) {
                let value = self.terms.value(leaf, 2);
                self.line(format!("{path} = {value};"));
            }
            self.statements(Context { depth: 1, ..Context::default() }, 2);
            self.line("}");
            self.terms.variables.truncate(first_global);
        }
        self.terms.variables.extend(globals);
        Some(format!("if (thread == 0) total = 0; {SYNC} {NEEDED}"))
    }

    pub(super) fn groupshared_statement(&mut self, context: Context) {
        let (array, ty) = self.groupshared[self.terms.rng.usize(..self.groupshared.len())].clone();
        match self.below(5) {
            0..3 if context.is_uniform => {
                let name = self.name("o");
                let other = 1 + self.below(THREADS - 1);
                let barrier = self.terms.pick(&[SYNC, SYNC, "AllMemoryBarrierWithGroupSync();"]);
                self.line(format!("{barrier} {} = {array}[(thread + {other}) % {THREADS}]; {SYNC}", ty.declare(&name)));
                self.add_variable(&name, ty, true);
            }
            3 if context.is_uniform && context.depth > 0 => self.uniform_loop(context),
            0 | 1 => self.line(format!("update_{array}(PASSED({array}));")),
            _ => {
                let value = self.terms.value(UINT, 2);
                self.line(format!("InterlockedAdd(total, {value});"));
            }
        }
    }

    /// A loop that all threads go round together.
    fn uniform_loop(&mut self, context: Context) {
        let counter = self.name("i");
        let hint = self.terms.pick(&["", "[loop] ", "[unroll] "]);
        self.add_variable(&counter, Type::Numeric(UINT), false);
        self.block(format!("{hint}for (uint {counter} = 0; {counter} < 2; {counter}++) {{"), context, "}");
        self.terms.variables.pop();
    }

    pub(super) fn pixel_statement(&mut self, context: Context) {
        let ty = Numeric { scalar: Scalar::Float, form: Form::Vector(2) };
        let value = format!("({} + (float)(thread % 5))", self.terms.value(ty, 2));
        let condition = self.terms.value(BOOL, 2);
        let thread = self.below(THREADS);
        match self.below(6) {
            0 | 1 if context.is_uniform => {
                let function =
                    self.terms.pick(&["ddx", "ddy", "ddx_fine", "ddy_fine", "ddx_coarse", "fwidth", "QuadReadAcrossY"]);
                let name = self.name("d");
                // A single use in a branch tempts a compiler to move the derivative there.
                self.line(format!("{ty} {name} = clamp({function}({value}), -{STORED}, {STORED});"));
                self.line(format!("if ({condition}) see((int){name}.x + 32 * (int){name}.y);"));
            }
            2 if context.is_uniform => {
                let name = self.name("d");
                self.line(format!("float4 {name} = Picture.Sample(Sampler, {value});"));
                self.line(format!("if ({condition}) see(asuint({name}.y));"));
            }
            3 if context.is_uniform && context.depth > 0 => self.uniform_loop(context),
            4 => self.line(format!("finish(); clip(thread == {thread} ? -1.0 : 0.0);")),
            _ => self.line(format!("if (thread % 5 == {} && {condition}) {{ finish(); discard; }}", thread % 5)),
        }
    }
}
