//! What a `// run:` test binds and does, read from its declarations and directives.

use ash::vk::{self, DescriptorType, Format, ImageViewType, ShaderStageFlags};

use crate::directives::{Directive, TestFile};
use crate::values::{self, Value};
use crate::{Result, noise, shifts};

/// What `put.hlsli` declares. The output comes last, so that expectations belong to it.
const PUT_HEADER: [&str; 2] = ["ByteAddressBuffer Zero : register(t99);", "RWByteAddressBuffer Out : register(u0);"];

/// Name, Vulkan's format, channels, and bytes in a texel.
const FORMATS: &[(&str, Format, usize, usize)] = &[
    ("r32f", Format::R32_SFLOAT, 1, 4),
    ("r32i", Format::R32_SINT, 1, 4),
    ("r32u", Format::R32_UINT, 1, 4),
    ("r64u", Format::R64_UINT, 1, 8),
    ("rg32f", Format::R32G32_SFLOAT, 2, 8),
    ("rg32u", Format::R32G32_UINT, 2, 8),
    ("rgba32f", Format::R32G32B32A32_SFLOAT, 4, 16),
    ("rgba32i", Format::R32G32B32A32_SINT, 4, 16),
    ("rgba32u", Format::R32G32B32A32_UINT, 4, 16),
    ("rgba16f", Format::R16G16B16A16_SFLOAT, 4, 8),
    ("rgba8", Format::R8G8B8A8_UNORM, 4, 4),
    ("d32f", Format::D32_SFLOAT, 1, 4),
];
const DEFAULT_FORMAT: usize = 6;

/// The name of each stage's entry point, which is also its profile's prefix.
const STAGES: &[(&str, ShaderStageFlags)] = &[
    ("vs", ShaderStageFlags::VERTEX),
    ("hs", ShaderStageFlags::TESSELLATION_CONTROL),
    ("ds", ShaderStageFlags::TESSELLATION_EVALUATION),
    ("gs", ShaderStageFlags::GEOMETRY),
    ("as", ShaderStageFlags::TASK_EXT),
    ("ms", ShaderStageFlags::MESH_EXT),
];

#[derive(Clone, Copy)]
pub struct Image {
    pub view: ImageViewType,
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
}

impl Image {
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        self.size.map(|length| (length >> level).max(1))
    }

    /// The texels of a level in all layers.
    pub fn texels(&self, level: u32) -> usize {
        (self.level_size(level).iter().product::<u32>() * self.layers) as usize
    }
}

/// One descriptor, or the render target, which has the type `INPUT_ATTACHMENT`.
#[derive(Clone)]
pub struct Resource {
    pub ty: DescriptorType,
    pub binding: u32,
    /// In an array of resources.
    pub index: u32,
    pub image: Option<Image>,
    format: usize,
    pub sampler: vk::SamplerCreateInfo<'static>,
    pub data: Vec<u8>,
    /// It starts with the device address of the resource before it.
    pub holds_address: bool,
    pub expected: Vec<Value>,
}

pub const RENDER_TARGET: DescriptorType = DescriptorType::INPUT_ATTACHMENT;
/// What is in an output buffer before the shader runs, and so after its last expected value too.
pub const UNWRITTEN: u8 = 0xcd;

impl Resource {
    fn new(ty: DescriptorType, binding: u32, view: Option<ImageViewType>) -> Self {
        let layers = if matches!(view, Some(ImageViewType::CUBE | ImageViewType::CUBE_ARRAY)) { 6 } else { 1 };
        let image = view.map(|view| Image { view, size: [1; 3], layers, levels: 1, samples: 1 });
        let sampler = vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE);
        Self {
            ty,
            binding,
            index: 0,
            image,
            format: DEFAULT_FORMAT,
            sampler,
            data: Vec::new(),
            holds_address: false,
            expected: Vec::new(),
        }
    }

    /// A storage buffer.
    pub fn buffer(binding: u32, data: Vec<u8>) -> Self {
        Self { data, ..Self::new(DescriptorType::STORAGE_BUFFER, binding, None) }
    }

    /// The resource that a line with a `register` declares.
    fn declared_by(line: &str) -> Option<Self> {
        let (declaration, register) = line.split_once("register(")?;
        Self::in_register(declaration, register.split_once(')')?.0)
    }

    fn in_register(declaration: &str, register: &str) -> Option<Self> {
        let (class, number) = register.split_at_checked(1)?;
        let says = |word: &str| declaration.contains(word);
        let is_untyped =
            says("StructuredBuffer") || says("ByteAddressBuffer") || says("TextureBuffer") || says("tbuffer");
        let view = [
            ("Texture1DArray", ImageViewType::TYPE_1D_ARRAY),
            ("Texture1D", ImageViewType::TYPE_1D),
            ("Texture2DArray", ImageViewType::TYPE_2D_ARRAY),
            ("Texture2DMSArray", ImageViewType::TYPE_2D_ARRAY),
            ("Texture2D", ImageViewType::TYPE_2D),
            ("Texture3D", ImageViewType::TYPE_3D),
            ("TextureCubeArray", ImageViewType::CUBE_ARRAY),
            ("TextureCube", ImageViewType::CUBE),
        ];
        let view = view.into_iter().find(|row| says(row.0)).map(|row| row.1);
        let (ty, shift) = match (class, view) {
            ("b", _) => (DescriptorType::UNIFORM_BUFFER, shifts::B),
            ("s", _) => (DescriptorType::SAMPLER, shifts::S),
            ("t", Some(_)) => (DescriptorType::SAMPLED_IMAGE, shifts::T),
            ("u", Some(_)) => (DescriptorType::STORAGE_IMAGE, shifts::U),
            ("t", None) if is_untyped => (DescriptorType::STORAGE_BUFFER, shifts::T),
            ("u", None) if is_untyped => (DescriptorType::STORAGE_BUFFER, shifts::U),
            ("t", None) => (DescriptorType::UNIFORM_TEXEL_BUFFER, shifts::T),
            ("u", None) => (DescriptorType::STORAGE_TEXEL_BUFFER, shifts::U),
            _ => return None,
        };
        Some(Self::new(ty, number.parse::<u32>().ok()? + shift, view))
    }

    pub fn format(&self) -> Format {
        FORMATS[self.format].1
    }

    pub fn texel_bytes(&self) -> usize {
        FORMATS[self.format].3
    }

    /// Whether the resource is a buffer that only its expectations describe.
    pub fn is_pure_output(&self) -> bool {
        self.data.is_empty() && self.image.is_none() && !self.expected.is_empty()
    }

    /// Whether the resource is an input and an output too, as a list to sort is.
    pub fn is_changed_in_place(&self) -> bool {
        !self.data.is_empty() && !self.expected.is_empty()
    }

    /// What the resource holds at the start; for an image, each level in turn.
    pub fn contents(&self) -> Vec<u8> {
        const SLACK: usize = 16;
        match self.image {
            Some(image) if self.data.is_empty() && self.ty != RENDER_TARGET => self.pattern(image),
            Some(image) => {
                let mut data = self.data.clone();
                data.resize((0..image.levels).map(|level| image.texels(level) * self.texel_bytes()).sum(), 0);
                data
            }
            None if self.is_pure_output() => {
                vec![UNWRITTEN; values::to_bytes(&self.expected).len().next_multiple_of(SLACK) + SLACK]
            }
            None if self.data.is_empty() => vec![0; SLACK],
            None => self.data.clone(),
        }
    }

    /// Each texel holds its x, its y, its z or layer, and its level.
    fn pattern(&self, image: Image) -> Vec<u8> {
        let (name, _, channels, bytes) = FORMATS[self.format];
        let texels = (0..image.levels).flat_map(|level| {
            let [width, height, _] = image.level_size(level);
            (0..image.texels(level) as u32).map(move |at| [at % width, at / width % height, at / width / height, level])
        });
        let numbers = texels.flat_map(|texel| texel.into_iter().take(channels));
        numbers
            .flat_map(|number| encode(name, number.into()).to_le_bytes().into_iter().take(bytes / channels))
            .collect()
    }

    /// Fills an image with a picture, or appends random words to a buffer.
    fn add_noise(&mut self, directive: &Directive) -> Result {
        let numbers = directive.words().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>()?;
        let (name, _, channels, bytes) = FORMATS[self.format];
        let (fractions, name, width) = match (self.image, &numbers[..]) {
            (Some(image), [_, _]) => (noise::picture(image, channels, self.binding), name, bytes / channels),
            (None, &[_, _, count]) => {
                let name = if directive.text.contains('.') { "r32f" } else { "r32u" };
                (noise::white(count as usize, self.binding), name, 4)
            }
            _ => return Err("expected the least and the greatest value, and for a buffer a count".into()),
        };
        for fraction in fractions {
            let number = numbers[0] + f64::from(fraction) * (numbers[1] - numbers[0]);
            self.data.extend(&encode(name, number).to_le_bytes()[..width]);
        }
        Ok(())
    }

    fn set_format(&mut self, name: &str) -> Result {
        self.format = FORMATS.iter().position(|row| row.0 == name).ok_or(format!("unknown word '{name}'"))?;
        Ok(())
    }

    fn describe_image(&mut self, directive: &Directive) -> Result {
        for word in directive.words() {
            let image = self.image.as_mut().ok_or("the resource is not a texture")?;
            match word.split_once('=') {
                Some(("layers", count)) => image.layers = count.parse()?,
                Some(("levels", count)) => image.levels = count.parse()?,
                Some(("samples", count)) => image.samples = count.parse()?,
                _ if word.starts_with(|first: char| first.is_ascii_digit()) => image.size = triple(word.split('x'))?,
                _ => self.set_format(word)?,
            }
        }
        Ok(())
    }

    fn describe_sampler(&mut self, directive: &Directive) -> Result {
        let address = |sampler: vk::SamplerCreateInfo<'static>, mode| {
            sampler.address_mode_u(mode).address_mode_v(mode).address_mode_w(mode)
        };
        for word in directive.words() {
            let sampler = self.sampler;
            self.sampler = match word {
                "linear" => sampler.min_filter(vk::Filter::LINEAR).mag_filter(vk::Filter::LINEAR),
                "mip-linear" => sampler.mipmap_mode(vk::SamplerMipmapMode::LINEAR),
                "clamp" => address(sampler, vk::SamplerAddressMode::CLAMP_TO_EDGE),
                "less" => sampler.compare_enable(true).compare_op(vk::CompareOp::LESS),
                _ => match word.split_once('=') {
                    Some(("min-lod", level)) => sampler.min_lod(level.parse()?),
                    Some(("max-lod", level)) => sampler.max_lod(level.parse()?),
                    _ => return Err(format!("unknown word '{word}'").into()),
                },
            };
        }
        Ok(())
    }
}

/// The bits of one channel of a texel.
fn encode(format: &str, number: f64) -> u64 {
    match format {
        "rgba16f" => half::f16::from_f64(number).to_bits().into(),
        _ if format.ends_with('f') => (number as f32).to_bits().into(),
        _ => number as u64,
    }
}

/// Up to three numbers; those that are left out are 1.
fn triple<'a>(words: impl Iterator<Item = &'a str>) -> Result<[u32; 3]> {
    let mut numbers = [1; 3];
    for (number, word) in numbers.iter_mut().zip(words) {
        *number = word.parse()?;
    }
    Ok(numbers)
}

#[derive(Clone)]
pub struct Scene {
    pub resources: Vec<Resource>,
    /// The stages before the pixel shader; none in a compute test.
    pub earlier_stages: Vec<(&'static str, ShaderStageFlags)>,
    /// Thread groups, or vertices and instances.
    pub counts: [u32; 3],
    pub tolerance: f64,
    pub uses_put: bool,
    /// The resources are in descriptor heaps, and their bindings are their indices there.
    pub uses_heaps: bool,
    /// What a work graph starts with.
    pub record: Option<Vec<u8>>,
}

impl Scene {
    pub fn read(file: &TestFile) -> Result<Self> {
        let mut scene = Self {
            resources: Vec::new(),
            earlier_stages: Vec::new(),
            counts: [1; 3],
            tolerance: 1e-4,
            uses_put: false,
            uses_heaps: false,
            record: None,
        };
        let mut directives = file.directives.iter().peekable();
        for (text, line) in file.lines.iter().zip(1..) {
            scene.resources.extend(Resource::declared_by(text));
            if text.starts_with("#include \"put.hlsli\"") {
                scene.uses_put = true;
                scene.resources.extend(PUT_HEADER.into_iter().filter_map(Resource::declared_by));
            }
            while let Some(directive) = directives.next_if(|directive| directive.line == line) {
                scene.apply(directive, text).map_err(|error| format!("line {line}: {error}"))?;
            }
        }
        if scene.resources.iter().all(|resource| resource.expected.is_empty()) {
            return Err("the test expects nothing".into());
        }
        Ok(scene)
    }

    fn latest(&mut self) -> Result<&mut Resource> {
        Ok(self.resources.last_mut().ok_or("no resource is declared above")?)
    }

    fn apply(&mut self, directive: &Directive, line: &str) -> Result {
        match directive.name {
            "dispatch" => self.counts = triple(directive.words())?,
            "tolerance" => self.tolerance = directive.text.parse()?,
            "draw" => {
                let stage = |word: &str| STAGES.iter().find(|stage| stage.0 == word).copied();
                self.earlier_stages = directive.words().filter_map(stage).collect();
                self.counts = triple(directive.words().filter(|word| stage(word).is_none()))?;
            }
            "target" => {
                self.resources.push(Resource::new(RENDER_TARGET, 0, Some(ImageViewType::TYPE_2D)));
                self.latest()?.describe_image(directive)?;
            }
            "counter" => {
                let binding = self.latest()?.binding.checked_sub(shifts::U).ok_or("only a u register has a counter")?;
                let data = values::to_bytes(&values::parse(directive)?);
                self.resources.push(Resource::buffer(binding + shifts::COUNTER, data));
            }
            "heap" => {
                let resource = Resource::in_register(line, &directive.text).ok_or("expected a register, such as t3")?;
                self.resources.push(Resource { binding: directive.text[1..].parse()?, ..resource });
                self.uses_heaps = true;
            }
            "address" => self.latest()?.holds_address = true,
            "record" => self.record = Some(values::to_bytes(&values::parse(directive)?)),
            "element" => {
                let previous = self.latest()?.clone();
                self.resources.push(Resource {
                    index: previous.index + 1,
                    data: Vec::new(),
                    expected: Vec::new(),
                    ..previous
                });
            }
            "image" => self.latest()?.describe_image(directive)?,
            "format" => self.latest()?.set_format(&directive.text)?,
            "sampler" => self.latest()?.describe_sampler(directive)?,
            "data" => self.latest()?.data.extend(values::to_bytes(&values::parse(directive)?)),
            "noise" => self.latest()?.add_noise(directive)?,
            "expect" => self.latest()?.expected.extend(values::parse(directive)?),
            _ => {}
        }
        Ok(())
    }
}
