//! Puts random types in buffers, and writes a shader that reads or writes scalars of each.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;

use super::types::{Declarer, Kind, Leaf, PRELUDE, Scalar, Step, Type, plain};

/// The words of the output that one layout has to itself.
pub const OUTPUT_WORDS: u32 = 2 * MOST_LEAVES as u32 + 2;
const MOST_LEAVES: usize = 10;

/// The first registers of each class are the shader's own.
const FIRST_REGISTER: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BufferKind {
    Cbuffer,
    Tbuffer,
    Globals,
    ConstantBuffer,
    TextureBuffer,
    Structured,
    WritableStructured,
    Raw,
    WritableRaw,
    /// On Direct3D it is a part of `$Globals`.
    PushConstants,
    /// Only on Vulkan.
    Address,
}

/// One buffer with a type of its own.
pub struct Layout {
    pub number: u32,
    pub buffer: BufferKind,
    /// The scalars that it reads, in the order of their words in the output.
    reads: Vec<Leaf>,
    text: String,
}

/// A shader's worth of layouts, any of which can be compiled without the others.
pub struct Batch {
    pub flags: Vec<&'static str>,
    pub vulkan_flags: Vec<&'static str>,
    pub layouts: Vec<Layout>,
}

impl Batch {
    pub fn generate(seed: u64, count: u32) -> Self {
        use BufferKind::*;
        let random = &mut Rng::with_seed(seed);
        let mut pick =
            |choices: &[&'static str]| Some(choices[random.usize(..choices.len())]).filter(|it| !it.is_empty());
        let flags: Vec<_> =
            [pick(&["", "", "-Zpr", "-Zpc"]), pick(&["", "-enable-16bit-types"])].into_iter().flatten().collect();
        let vulkan_flags = [
            pick(&["", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout"]),
            pick(&["", "", "", "-fspv-use-legacy-buffer-matrix-order"]),
        ];
        let has_16_bit_types = flags.contains(&"-enable-16bit-types");
        let usual = [
            Cbuffer,
            Cbuffer,
            Tbuffer,
            ConstantBuffer,
            TextureBuffer,
            Structured,
            Structured,
            WritableStructured,
            Raw,
            WritableRaw,
            Address,
        ];
        // A shader has only one of each of these.
        let rare = if random.bool() { Globals } else { PushConstants };
        let rare_number = random.u32(..count);
        let layouts = (0..count).map(|number| {
            let buffer = if number == rare_number { rare } else { usual[random.usize(..usual.len())] };
            let declarer = Declarer {
                random,
                has_16_bit_types,
                // Nothing undoes the pragma, so the layouts without it come first.
                has_pragmas: number >= count / 2,
                // DXC refuses the other order there on Vulkan.
                orders_integers: !matches!(buffer, ConstantBuffer | TextureBuffer | Raw | WritableRaw | Address),
                prefix: number.to_string(),
                names: 0,
                text: String::new(),
            };
            Layout::generate(declarer, number, buffer)
        });
        Self { layouts: layouts.collect(), flags, vulkan_flags: vulkan_flags.into_iter().flatten().collect() }
    }
}

/// `Source` holds random words. Its first is 0, which hides indices from the optimiser.
pub fn source(layouts: &[&Layout]) -> String {
    let mut text = format!(
        "StructuredBuffer<uint> Source : register(t0);\nRWStructuredBuffer<uint> Out : register(u0);\n{PRELUDE}"
    );
    text.extend(layouts.iter().map(|layout| layout.text.as_str()));
    text.push_str("\n[numthreads(1, 1, 1)]\nvoid main() {\n");
    text.extend(layouts.iter().map(|layout| format!("    use{}();\n", layout.number)));
    text + "}\n"
}

impl Layout {
    /// What reflection calls the buffer that holds it.
    pub fn buffer_name(&self) -> String {
        match self.buffer {
            BufferKind::Globals | BufferKind::PushConstants => "$Globals".to_owned(),
            _ => format!("B{}", self.number),
        }
    }

    pub fn register(&self) -> u32 {
        FIRST_REGISTER + self.number
    }

    /// Each scalar that it reads, with the words of the output that it goes to.
    pub fn outputs(&self) -> impl Iterator<Item = (&Leaf, Range<u32>)> {
        self.reads.iter().scan(self.number * OUTPUT_WORDS, |next, leaf| {
            let first = std::mem::replace(next, *next + leaf.scalar.words.len() as u32);
            Some((leaf, first..*next))
        })
    }

    /// Whether a message has the name of this layout's buffer, or of a type or a member in it.
    pub fn is_named_in(&self, message: &str) -> bool {
        let mut words = message.split(|letter: char| !letter.is_ascii_alphanumeric());
        words
            .any(|word| word.strip_prefix(['B', 'S', 'g', 'm']).is_some_and(|number| number.parse() == Ok(self.number)))
    }

    fn generate(mut declarer: Declarer, number: u32, buffer: BufferKind) -> Self {
        use BufferKind::*;
        if declarer.has_pragmas {
            declarer.pragma();
        }
        let (ty, declaration) = declare(&mut declarer, number, buffer);
        let Declarer { random, mut text, .. } = declarer;
        let mut leaves = Vec::new();
        ty.sample(random, Vec::new(), &mut leaves);
        while leaves.len() > MOST_LEAVES {
            leaves.remove(random.usize(..leaves.len()));
        }
        let name = format!("B{number}");
        let element = &ty.name;
        let mut lines = Vec::new();
        // On Vulkan, DXC mixes up the members when it copies a struct that has bit-fields.
        let is_copied = random.bool() && !ty.has_bit_fields();
        let whole = match buffer {
            Cbuffer | Tbuffer | Globals => String::new(),
            Structured | WritableStructured => format!("{name}[1]"),
            Raw => format!("{name}.Load<{element} >(16)"),
            Address => format!("vk::RawBufferLoad<{element} >((uint64_t)Source[0] + 4096, 16)"),
            ConstantBuffer | TextureBuffer | PushConstants | WritableRaw => name.clone(),
        };
        let is_written = matches!(buffer, WritableStructured | WritableRaw);
        let has_copy = matches!(buffer, Raw | WritableRaw | Address) || is_copied && !whole.is_empty();
        if has_copy {
            lines
                .push(format!("{element} copy = {}", if is_written { format!("({element})0") } else { whole.clone() }));
        }
        let mut word = number * OUTPUT_WORDS;
        for (index, leaf) in leaves.iter().enumerate() {
            let root = if has_copy { "copy" } else { &whole };
            // DXC takes a hidden index into one component for a read of something else.
            let has_one_component = matches!(leaf.kind, Kind::Vector(_, 1) | Kind::Matrix(_, 1, 1));
            let hides_indices = !has_copy && !has_one_component && random.u32(..3) == 0;
            let mut place = spell(root, &leaf.path, hides_indices);
            let mut write_back = None;
            if let Kind::Matrix(scalar, rows, columns) = leaf.kind {
                // DXC's DXIL picks the wrong cell of a matrix of bools or 16-bit values, or of one that `Load` gave.
                let is_narrow = scalar.bytes == 2 || matches!(scalar.name, "min16uint" | "bool");
                if is_narrow || has_copy || random.bool() {
                    let (path, cell) = leaf.path.split_at(leaf.path.len() - 1);
                    let matrix = &spell(root, path, hides_indices);
                    let start = if is_written { "0" } else { matrix };
                    lines.push(format!("{}{rows}x{columns} matrix{index} = {start}", scalar.name));
                    write_back = Some(format!("{matrix} = matrix{index}"));
                    place = spell(&format!("matrix{index}"), cell, false);
                }
            }
            if is_written {
                lines.push(format!("{place} = {}", leaf.scalar.value.replace('@', &format!("Source[{}]", index + 1))));
                lines.extend(write_back);
                continue;
            }
            for expression in leaf.scalar.words {
                lines.push(format!("Out[{word}] = {}", expression.replace('@', &place)));
                word += 1;
            }
        }
        match buffer {
            WritableStructured if has_copy => lines.push(format!("{whole} = copy")),
            WritableRaw => lines.push(format!("{name}.Store<{element} >(16, copy)")),
            _ => {}
        }
        if matches!(buffer, Raw | Structured) && !leaves.is_empty() {
            lines.push(format!("Out[{word}] = sizeof({element})"));
        }
        let body: String = lines.iter().map(|line| format!("    {line};\n")).collect();
        _ = write!(text, "{declaration}\nvoid use{number}() {{\n{body}}}\n");
        Self { number, buffer, reads: if is_written { Vec::new() } else { leaves }, text }
    }
}

/// The contents of a buffer, and its declaration.
fn declare(declarer: &mut Declarer, number: u32, buffer: BufferKind) -> (Type, String) {
    use BufferKind::*;
    let name = format!("B{number}");
    let register = FIRST_REGISTER + number;
    if matches!(buffer, Cbuffer | Tbuffer | Globals) {
        let (ty, members) = block_members(declarer, buffer);
        let declaration = match buffer {
            Cbuffer => format!("cbuffer {name} : register(b{register}) {{\n{members}}};"),
            Tbuffer => format!("tbuffer {name} : register(t{register}) {{\n{members}}};"),
            _ => members,
        };
        return (ty, declaration);
    }
    let may_be_bare = matches!(buffer, Structured | WritableStructured | Raw | WritableRaw);
    let ty = if may_be_bare && declarer.random.u32(..4) == 0 { declarer.matrix(true) } else { declarer.structure(2) };
    let element = &ty.name;
    let declaration = match buffer {
        ConstantBuffer => format!("ConstantBuffer<{element} > {name} : register(b{register});"),
        TextureBuffer => format!("TextureBuffer<{element} > {name} : register(t{register});"),
        Structured => format!("StructuredBuffer<{element} > {name} : register(t{register});"),
        WritableStructured => format!("RWStructuredBuffer<{element} > {name} : register(u{register});"),
        Raw => format!("ByteAddressBuffer {name} : register(t{register});"),
        WritableRaw => format!("RWByteAddressBuffer {name} : register(u{register});"),
        PushConstants => format!("[[vk::push_constant]] {element} {name};"),
        Address | Cbuffer | Tbuffer | Globals => String::new(),
    };
    (ty, declaration)
}

/// The members of a block as a struct, and their declarations. Some are given offsets, far enough apart for any.
fn block_members(declarer: &mut Declarer, buffer: BufferKind) -> (Type, String) {
    let mut members = Vec::new();
    let mut text = String::new();
    let has_offsets = declarer.random.u32(..6) == 0;
    for index in 0..declarer.random.u32(1..=6) {
        let name = declarer.name('g');
        let ty = declarer.any(if has_offsets { 0 } else { 2 });
        let row = 80 * index + declarer.random.u32(..2) * 2;
        let offset = match buffer {
            _ if !has_offsets || declarer.random.u32(..4) == 0 => String::new(),
            BufferKind::Globals => format!(" : register(c{row})"),
            _ if matches!(ty.kind, Kind::Scalar(Scalar { bytes: 4, .. })) && ty.lengths.is_empty() => {
                format!(" : packoffset(c{row}.{})", ["x", "y", "z", "w"][declarer.random.usize(..4)])
            }
            _ => format!(" : packoffset(c{row})"),
        };
        _ = writeln!(text, "    {}{offset};", ty.declare(&name));
        members.push((name, ty));
    }
    (plain(String::new(), Kind::Struct(members)), text)
}

/// The expression for a part of `whole`, which is empty for a block.
fn spell(whole: &str, path: &[Step], hides_indices: bool) -> String {
    let hidden = if hides_indices { " + Source[0]" } else { "" };
    let mut text = whole.to_owned();
    for step in path {
        _ = match step {
            Step::Member(name) if text.is_empty() => write!(text, "{name}"),
            Step::Member(name) => write!(text, ".{name}"),
            Step::Index(index) => write!(text, "[{index}{hidden}]"),
            Step::Cell(row, column) => write!(text, "[{row}{hidden}][{column}]"),
        };
    }
    text
}
