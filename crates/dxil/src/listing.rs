//! The text that `-Fc` writes: the container's parts as tables in comments, and then the module's assembly.

use std::fmt::Write;

use hlslc_bitcode::Module;
use hlslc_interface::direct3d::{Binding, InterpolationMode, Signature};
use hlslc_interface::layout::Rules;
use hlslc_ir::{MatrixOrder, RegisterClass, Stage, SystemValue, Type};
use hlslc_source::Interner;

use crate::container::ShaderHash;
use crate::container::features::features;
use crate::container::pipeline_state::{runs_per_sample, writes_depth};
use crate::container::signature::{NO_REGISTER, register_type, sorted_rows};
use crate::reflection::{Field, ResourceTypes, innermost};
use crate::shader::{BoundResource, Components, Entry, ResourceShape, Shader};

/// By [`component_type`](crate::shader::component_type).
#[rustfmt::skip]
const FORMATS: [&str; 17] = [
    "NA", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64",
    "snorm_f16", "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64",
];

/// By [`ResourceShape`].
#[rustfmt::skip]
const DIMENSIONS: [&str; 19] = [
    "", "1d", "2d", "2dMS", "3d", "cube", "1darray", "2darray", "2darrayMS", "cubearray",
    "buf", "r/o", "r/o", "NA", "NA", "tbuffer", "ras", "fbtex2d", "fbtex2darray",
];

pub fn tables(shader: &Shader, types: &mut ResourceTypes, hash: ShaderHash, names: &Interner) -> String {
    let mut listing = Listing { text: String::new(), names };
    let entry = shader.entries.first().filter(|_| shader.profile.stage.is_some());
    listing.features(shader);
    for (title, signature, domain) in entry.into_iter().flat_map(signatures) {
        listing.registers(title, signature, domain);
    }
    let note = if hash.includes_source { " (includes source)" } else { "" };
    listing.line(format_args!("shader hash: {:032x}{note}", u128::from_be_bytes(hash.digest)));
    if let Some(entry) = entry {
        listing.pipeline_state(entry);
        signatures(entry).for_each(|(title, signature, _)| listing.interpolation(title, signature));
    }
    listing.heading("Buffer Definitions:");
    shader.resources.iter().for_each(|resource| listing.buffer(resource, types));
    listing.bindings(&shader.resources);
    entry.into_iter().for_each(|entry| listing.dependencies(entry));

    listing.text
}

pub fn assembly(module: &Module) -> String {
    module.to_assembly(&|callee, arguments, comment| {
        let is_operation = module.name_of(callee).is_some_and(|name| name.starts_with("dx.op."));
        let opcode = arguments.first().and_then(|&first| module.constant_bits(first)).filter(|_| is_operation);
        comment.extend(opcode.and_then(|opcode| crate::ops::describe(opcode as u32)));
    })
}

fn signatures(entry: &Entry) -> impl Iterator<Item = (&'static str, &Signature, u32)> {
    let is_mesh = entry.stage == Stage::Mesh;
    let patch = (if is_mesh { "Primitive Output" } else { "Patch Constant" }, &entry.patch);
    let always = [("Input", &entry.inputs), (if is_mesh { "Vertex Output" } else { "Output" }, &entry.outputs)];
    let all = always.into_iter().chain((!entry.patch.elements.is_empty()).then_some(patch));
    all.map(|(title, signature)| (title, signature, entry.state.domain))
}

/// `xyzw`, with a space for each component that `mask` lacks.
fn components(mask: u32) -> String {
    "xyzw".chars().zip(0..).map(|(letter, bit)| if mask >> bit & 1 == 1 { letter } else { ' ' }).collect()
}

fn members(set: Components) -> impl Iterator<Item = usize> {
    (0..Components::BITS as usize).filter(move |bit| set >> bit & 1 == 1)
}

fn numbers(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", ")
}

struct Listing<'a> {
    text: String,
    names: &'a Interner,
}

impl Listing<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        write!(self.text, "; {line}").expect("a string takes any text");
        self.text.truncate(self.text.trim_end().len());
        self.text.push('\n');
    }

    fn heading(&mut self, title: &str) {
        ["", title, ""].into_iter().for_each(|line| self.line(line));
    }

    fn features(&mut self, shader: &Shader) {
        let mut features = features(shader.flags).peekable();
        if features.peek().is_some() {
            self.line("");
            self.line("Note: shader requires additional functionality:");
            features.for_each(|(_, name)| self.line(format_args!("      {name}")));
            self.line("");
        }
    }

    fn registers(&mut self, title: &str, signature: &Signature, domain: u32) {
        self.heading(&format!("{title} signature:"));
        self.line("Name                 Index   Mask Register SysValue  Format   Used");
        self.line("-------------------- ----- ------ -------- -------- ------- ------");
        let has_streams = signature.elements.iter().any(|element| element.stream != 0);
        for (row, _) in sorted_rows(signature, self.names).0 {
            let element = row.element;
            let stream = if has_streams { format!("m{}:", element.stream) } else { String::new() };
            let (name, index) = (stream + element.name(self.names), element.index_of(row.index));
            let (mask, used) = row.masks();
            let (mask, register, used) = match row.register() {
                NO_REGISTER => {
                    let used = if used == 0 { "NO" } else { "YES" };
                    ("N/A".into(), special_register(element.system_value).into(), used.into())
                }
                register => (components(mask), register.to_string(), components(used)),
            };
            let (value, format) = (row.system_value(domain).1, register_type(element.scalar).2);
            self.line(format_args!("{name:<20} {index:5} {mask:>6} {register:>8}{value:>9}{format:>8} {used:>6}"));
        }
        self.line(if signature.elements.is_empty() { "no parameters" } else { "" });
    }

    fn pipeline_state(&mut self, entry: &Entry) {
        self.heading("Pipeline Runtime Information:");
        self.line(format_args!("{:?} Shader", entry.stage));
        let state = &entry.state;
        let has_position = entry.outputs.find(SystemValue::Position).is_some().into();
        let settings = [
            ("OutputPositionPresent", has_position),
            ("DepthOutput", writes_depth(entry).into()),
            ("SampleFrequency", (entry.stage == Stage::Pixel && runs_per_sample(entry)).into()),
            ("InputControlPointCount", state.input_control_points),
            ("OutputControlPointCount", state.output_control_points),
            ("MaxOutputVertices", state.max_vertices),
            ("MaxOutputPrimitives", state.max_primitives),
            ("PayloadSizeInBytes", state.payload_bytes),
        ];
        for (name, value) in settings.into_iter().filter(|setting| setting.1 != 0) {
            self.line(format_args!("{name}={value}"));
        }
        if let [x @ (1..), y, z] = state.threads {
            self.line(format_args!("NumThreads=({x},{y},{z})"));
        }
        self.line(format_args!("EntryFunctionName: {}", entry.function.name()));
    }

    fn interpolation(&mut self, title: &str, signature: &Signature) {
        if signature.elements.is_empty() {
            return;
        }
        self.heading(&format!("{title} signature:"));
        self.line("Name                 Index             InterpMode DynIdx");
        self.line("-------------------- ----- ---------------------- ------");
        for element in &signature.elements {
            let mode = match element.interpolation {
                InterpolationMode::Undefined => "",
                InterpolationMode::Constant => "nointerpolation",
                InterpolationMode::Linear => "linear",
                InterpolationMode::LinearCentroid => "centroid",
                InterpolationMode::NoPerspective => "noperspective",
                InterpolationMode::NoPerspectiveCentroid => "noperspective centroid",
                InterpolationMode::LinearSample => "sample",
                InterpolationMode::NoPerspectiveSample => "noperspective sample",
            };
            let (name, indexed) =
                (element.name(self.names), components(element.indexed_columns.into()).replace(' ', ""));
            self.line(format_args!("{name:<20} {:5} {mode:>22} {indexed:>6}", element.semantic_index));
        }
    }

    fn buffer(&mut self, resource: &BoundResource, types: &mut ResourceTypes) {
        let (title, rules) = match resource.properties.shape {
            ResourceShape::ConstantBuffer => ("cbuffer", Rules::ConstantRows),
            ResourceShape::TextureBuffer => ("tbuffer", Rules::ConstantRows),
            ResourceShape::StructuredBuffer => ("Resource bind info for", Rules::Scalar),
            _ => return,
        };
        self.line(format_args!("{title} {}", resource.name));
        self.line(format_args!("{:<50}  ; Size: {:7}", "{", resource.properties.size));
        for field in types.contents(&resource.binding) {
            let name = if rules == Rules::ConstantRows { field.name } else { "$Element" };
            self.field(Field { name, ..field }, rules, 1, types);
        }
        self.line("}");
        self.line("");
    }

    fn field(&mut self, field: Field, rules: Rules, depth: usize, types: &mut ResourceTypes) {
        let all = &types.ir.types;
        let (element, indent) = (innermost(all, field.ty), "    ".repeat(depth));
        let mut declaration = match (all[element], field.order) {
            (Type::Struct(_), _) => {
                self.line(format_args!("{indent}struct {}", types.type_name(element)));
                self.line(format_args!("{indent}{{"));
                for member in types.fields(element, rules) {
                    self.field(
                        Field { offset: field.offset.saturating_add(member.offset), ..member },
                        rules,
                        depth + 1,
                        types,
                    );
                }
                format!("{indent}}}")
            }
            (Type::Matrix { .. }, MatrixOrder::RowMajor) => format!("{indent}row_major {}", types.type_name(element)),
            (Type::Matrix { .. }, _) => format!("{indent}column_major {}", types.type_name(element)),
            _ => indent + &types.type_name(element),
        };
        declaration.extend([" ", field.name]);
        let mut ty = field.ty;
        while let Type::Array(inner, length) = all[ty] {
            declaration += &format!("[{}]", length.unwrap_or(0));
            ty = inner;
        }
        self.line(format_args!("{:<50}  ; Offset: {:5}", declaration + ";", field.offset));
    }

    fn dependencies(&mut self, entry: &Entry) {
        let (inputs, outputs, patch) = (entry.inputs.scalars(0), entry.outputs.scalars(0), entry.patch.scalars(0));
        if inputs + outputs + patch == 0 {
            return;
        }
        self.heading("ViewId state:");
        let patch_count = if patch == 0 { String::new() } else { format!(", patchconst: {patch}") };
        self.line(format_args!("Number of inputs: {inputs}, outputs: {outputs}{patch_count}"));
        let tables = &entry.dependencies;
        for stream in (0..4).filter(|&stream| entry.outputs.scalars(stream as u32) != 0) {
            let name = if entry.stage == Stage::Geometry {
                format!("Outputs for Stream {stream}")
            } else {
                "Outputs".to_owned()
            };
            self.line(format_args!(
                "{name} dependent on ViewId: {{ {} }}",
                numbers(members(tables.view_id_to_outputs[stream]))
            ));
            self.contributions("Inputs", &name, &tables.inputs_to_outputs[stream]);
        }
        if entry.stage == Stage::Domain {
            self.contributions("PCInputs", "Outputs", &tables.patch_to_outputs);
        } else if patch != 0 {
            self.line(format_args!(
                "PCOutputs dependent on ViewId: {{ {} }}",
                numbers(members(tables.view_id_to_patch))
            ));
            self.contributions("Inputs", "PCOutputs", &tables.inputs_to_patch);
        }
        self.line("");
    }

    /// `affected` has the outputs that each input affects.
    fn contributions(&mut self, inputs: &str, outputs: &str, affected: &[Components]) {
        self.line(format_args!("{inputs} contributing to computation of {outputs}:"));
        for output in members(affected.iter().fold(0, |all, set| all | set)) {
            let inputs = (0..affected.len()).filter(|&input| affected[input] >> output & 1 == 1);
            self.line(format_args!("  output {output} depends on inputs: {{ {} }}", numbers(inputs)));
        }
    }

    fn bindings(&mut self, resources: &[BoundResource]) {
        self.heading("Resource Bindings:");
        self.line("Name                                 Type  Format         Dim      ID      HLSL Bind  Count");
        self.line("------------------------------ ---------- ------- ----------- ------- -------------- ------");
        for BoundResource { name, binding, properties, .. } in resources {
            let (class, id, letter) = match binding.class {
                RegisterClass::ConstantBuffer => ("cbuffer", "CB", "cb"),
                RegisterClass::Sampler => ("sampler", "S", "s"),
                RegisterClass::ShaderResource => ("texture", "T", "t"),
                RegisterClass::UnorderedAccess => ("UAV", "U", "u"),
            };
            let format = match properties.shape {
                ResourceShape::RawBuffer => "byte",
                ResourceShape::StructuredBuffer => "struct",
                _ => FORMATS[usize::from(properties.component_type)],
            };
            let dimension = match DIMENSIONS[properties.shape as usize] {
                "r/o" if properties.has_counter => "r/w+cnt".to_owned(),
                "r/o" if properties.is_writable => "r/w".to_owned(),
                word if word.ends_with("MS") && properties.parameter != 0 => format!("{word}{}", properties.parameter),
                word => word.to_owned(),
            };
            let space = if binding.space == 0 { String::new() } else { format!(",space{}", binding.space) };
            let (id, register) = (format!("{id}{}", binding.id), format!("{letter}{}{space}", binding.first));
            let count = if binding.count == Binding::OPEN { "unbounded".into() } else { binding.count.to_string() };
            self.line(format_args!("{name:<31}{class:>10} {format:>7}{dimension:>12}{id:>8}{register:>15} {count:>5}"));
        }
        self.line("");
    }
}

/// The name of the register of a value that has no place among the others.
fn special_register(value: Option<SystemValue>) -> &'static str {
    match value {
        Some(SystemValue::Depth) => "oDepth",
        Some(SystemValue::DepthGreaterEqual) => "oDepthGE",
        Some(SystemValue::DepthLessEqual) => "oDepthLE",
        Some(SystemValue::Coverage) => "oMask",
        Some(SystemValue::StencilRef) => "oStencilRef",
        Some(SystemValue::PrimitiveID) => "primID",
        _ => "special",
    }
}
