//! Random shaders, as test files. Each thread writes three words:
//!
//! | Word | Holds | Must be |
//! |---|---|---|
//! | `digest` | All the values that the thread sees, folded together | The same on both targets |
//! | `placed` | Values that depend on the layout of a buffer | DXC's, on each target |
//! | `broken` | How many claims failed. A claim compares a value with one that is worked out another way | Zero |
//!
//! Every statement is a line of its own, which is what the shrinker removes.

mod bit_fields;
mod cooperation;
mod declarations;
mod expressions;
mod statements;
mod types;

use fastrand::Rng;

use bit_fields::{Enum, Packed};
use expressions::{Expressions, UINT, Variable};
use types::{Form, Numeric, Scalar, Type};

/// Ends a line without which the program would be undefined.
pub const NEEDED: &str = "// needed";
/// A wave and a half, or three quads side by side.
pub const THREADS: u32 = 12;
/// Room in a buffer for each thread's value, in any layout.
const SLOT_BYTES: u32 = 2048;
const LAYOUTS: [&str; 5] =
    ["", "-fvk-use-gl-layout", "-fvk-use-scalar-layout", "-fvk-use-dx-layout", "-fvk-use-dx-layout"];

/// Each program has a few of these, so that it has many uses of each.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    /// One argument may be another, or a global that the callee uses.
    Aliasing,
    /// And enums.
    BitFields,
    Literals,
    /// DXC cannot compile most of these programs to SPIR-V, so they lack one of its two verdicts.
    Matrices,
    Templates,
    /// `#pragma pack_matrix`, and reads that show where a buffer's members lie.
    MatrixPacking,
    /// Threads share values through groupshared memory.
    Barriers,
    Waves,
    ResourceArrays,
    /// The program is a pixel shader, with `discard` and derivatives.
    Pixels,
    NoInline,
    UnsetVariables,
}

/// A function with effects, called only as a whole statement.
#[derive(Clone)]
struct Procedure {
    name: String,
    parameters: Vec<(&'static str, Type)>,
    result: Numeric,
}

/// What the statement being written is inside.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    can_break: bool,
    can_continue: bool,
    result: Option<Numeric>,
    has_effects: bool,
    /// Whether all threads come here together.
    is_uniform: bool,
}

struct Generator {
    terms: Expressions,
    lines: Vec<String>,
    structs: Vec<Type>,
    procedures: Vec<Procedure>,
    enums: Vec<Enum>,
    packed: Vec<Packed>,
    /// The name and element of each groupshared array.
    groupshared: Vec<(String, Type)>,
    names: u32,
}

/// The lines of a program.
pub fn generate(seed: u64) -> Vec<String> {
    use Feature::*;
    let mut rng = Rng::with_seed(seed);
    let mut scalars = Scalar::ALL[..4].to_vec();
    scalars.extend(Scalar::ALL[4..].iter().filter(|_| rng.u32(..4) == 0));
    let mut features =
        vec![Aliasing, BitFields, Literals, Templates, MatrixPacking, ResourceArrays, NoInline, UnsetVariables];
    features.retain(|_| rng.u32(..4) == 0);
    features.extend(rng.bool().then_some(Matrices));
    // Whether helper lanes take part in wave operations is left to the driver.
    let cooperation: [&[Feature]; 6] = [&[], &[Pixels], &[Waves], &[Waves], &[Barriers], &[Waves, Barriers]];
    features.extend(cooperation[rng.usize(..cooperation.len())]);
    let mut generator = Generator {
        terms: Expressions {
            rng,
            features,
            is_constant: false,
            is_in_template: false,
            scalars,
            variables: Vec::new(),
            functions: Vec::new(),
        },
        lines: Vec::new(),
        structs: Vec::new(),
        procedures: Vec::new(),
        enums: Vec::new(),
        packed: Vec::new(),
        groupshared: Vec::new(),
        names: 0,
    };
    generator.program();
    generator.lines
}

impl Generator {
    fn has(&self, feature: Feature) -> bool {
        self.terms.features.contains(&feature)
    }

    fn line(&mut self, text: impl Into<String>) {
        self.lines.push(text.into());
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.terms.rng.u32(..limit)
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Gives DXC the same meaning as hlslc, in words that it has no trouble with.
    fn define_macro(&mut self, name: &str, ours: &str, theirs: &str) {
        let text = format!("#ifdef __hlslc__\n#define {name} {ours}\n#else\n#define {name} {theirs}\n#endif");
        self.lines.extend(text.lines().map(|line| format!("{line} {NEEDED}")));
    }

    fn add_variable(&mut self, path: &str, ty: Type, is_writable: bool) {
        self.terms.variables.push(Variable { path: path.to_owned(), ty, is_writable });
    }

    fn program(&mut self) {
        let layout = self.terms.pick(&LAYOUTS);
        self.preamble(layout);
        // Only Direct3D's layout puts a member at the same offset on both targets.
        let constants = (layout == "-fvk-use-dx-layout").then(|| self.constant_buffer());
        self.resource_arrays();
        self.bit_field_types();
        for _ in 0..self.below(3) {
            self.new_struct();
        }
        let probe = self.layout_probe();
        for _ in 0..self.below(3) {
            self.function(false);
        }
        let first_global = self.terms.variables.len();
        let mut setup = self.globals();
        setup.extend(self.groupshared_functions(first_global));
        for _ in 0..self.below(4) {
            self.function(true);
        }

        self.line("void run() {");
        self.lines.extend(setup);
        (0..3).for_each(|_| self.declaration());
        self.statements(Context { depth: 3, has_effects: true, is_uniform: true, ..Context::default() }, 10);
        for Variable { path, ty, .. } in self.terms.variables.split_off(first_global) {
            self.see(&path, &ty);
        }
        if let Some(ty) = constants {
            self.see("constants", &ty);
        }
        if let Some((path, ty)) = probe {
            self.fold_into("seePlaced", &path, &ty);
        }
        if self.has(Feature::Barriers) {
            self.line("GroupMemoryBarrierWithGroupSync(); see(total);");
        }
        self.line("}");
        self.entry_points();
    }

    fn preamble(&mut self, layout: &str) {
        let stage = if self.has(Feature::Pixels) { "ps" } else { "cs" };
        let order = self.terms.pick(&["", "-Zpr"]);
        self.line(format!("// run: -T {stage}_6_6 -enable-16bit-types -no-warnings {order}"));
        self.line(format!("// flags(spirv): {layout}"));
        if self.has(Feature::NoInline) {
            self.define_macro("NOINLINE", "[noinline]", "");
        }
        if self.has(Feature::UnsetVariables) {
            self.define_macro("UNSET(T)", "", "= (T)0");
        }
        let words: Vec<_> =
            (0..4 * THREADS).map(|_| self.terms.rng.u32(..) >> self.below(32)).map(|word| word.to_string()).collect();
        self.line(format!("StructuredBuffer<uint4> In : register(t0); // data: {}", words.join(" ")));
        self.line(format!("RWStructuredBuffer<uint4> Out : register(u0); // expect: _*{} {NEEDED}", 4 * THREADS));
        self.line("static uint thread, digest, placed, broken;");
        self.line("void see(uint x) { digest = digest * 31u + x; }");
        self.line("void seePlaced(uint x) { placed = placed * 31u + x; }");
        self.line("void claim(bool holds) { if (!holds) broken++; }");
        self.line("void finish() { Out[thread] = uint4(digest, placed, broken, 0); }");
        self.add_variable("In[thread]", Type::Numeric(UINT.shaped(Form::Vector(4))), false);
    }

    fn entry_points(&mut self) {
        if !self.has(Feature::Pixels) {
            let body = "{ thread = id; run(); finish(); }";
            return self
                .line(format!("[numthreads({THREADS}, 1, 1)] void main(uint id : SV_GroupIndex) {body} {NEEDED}"));
        }
        // One triangle covers the target, and numbers its pixels row by row.
        let width = THREADS / 2;
        self.line(format!("// draw: vs 3 // target: {width}x2"));
        self.line(format!(
            "void vs(uint id : SV_VertexID, out float index : INDEX, out float4 position : SV_Position) {{ \
             float2 corner = float2(id & 1, id >> 1) * 2; position = float4(corner * float2(2, -2) + float2(-1, 1), 0, 1); \
             index = corner.x * {width} + (corner.y * 2 - 0.5) * {width}; }} {NEEDED}"
        ));
        self.line(format!(
            "float4 main(float index : INDEX) : SV_Target {{ thread = (uint)index; run(); finish(); return 0; }} {NEEDED}"
        ));
    }
}

/// What the pixel shader's input is, in a lane of the three quads.
pub fn pixel_input(lane: u32) -> f32 {
    let x = lane / 4 * 2 + lane % 2;
    let y = lane / 2 % 2;
    (x + y * THREADS / 2) as f32 + 0.5
}
