//! Checks a shader against a root signature that is serialised already, perhaps by another compiler.

use hlslc_source::{Diagnostic, Span};

use crate::model::{Class, Parameter, Range, Registers, RootSignature, StaticSampler, UNBOUNDED, Version, Visibility};
use crate::{Binding, Error};

/// What an error quotes, since there is no text.
const CLAUSE: &str = "a serialised parameter";

/// What is wrong with the layout or the registers of `serialized`, or with a shader of `stage` that uses it.
/// Flags and the states of samplers are left to Direct3D, which checks them when it creates the signature.
pub fn check_serialized<'a>(
    serialized: &[u8],
    stage: Visibility,
    bindings: impl IntoIterator<Item = Binding<'a>>,
) -> Vec<Diagnostic> {
    let words = Words(serialized.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect());
    let signature = words.signature().ok_or_else(|| Error::new("", "its serialised form is malformed"));
    match signature.and_then(|signature| signature.check_overlaps().map(|()| signature)) {
        Ok(signature) => signature.compile().check_shader(Span::NONE, stage, bindings),
        Err(error) => vec![error.into_diagnostic(Span::NONE)],
    }
}

struct Words(Vec<u32>);

impl Words {
    /// `count` records of `length` words each, at an offset in bytes.
    fn records(&self, offset: u32, count: u32, length: usize) -> Option<std::slice::ChunksExact<'_, u32>> {
        Some(self.0.get(offset as usize / 4..)?.get(..length.checked_mul(count as usize)?)?.chunks_exact(length))
    }

    fn at<const LENGTH: usize>(&self, offset: u32) -> Option<[u32; LENGTH]> {
        self.0.get(offset as usize / 4..)?.first_chunk().copied()
    }

    fn signature(&self) -> Option<RootSignature<'static>> {
        let [version, parameter_count, parameters_at, sampler_count, samplers_at, flags] = self.at(0)?;
        let version = [Version::V1_0, Version::V1_1].into_iter().find(|&known| known as u32 == version)?;
        let mut signature = RootSignature { version, flags, parameters: Vec::new(), samplers: Vec::new() };
        let mut ranges = 0;
        for entry in self.records(parameters_at, parameter_count, 3)? {
            let parameter = self.parameter(entry[0], entry[2], version)?;
            // Tables that share their ranges could make a small signature enormous.
            if let Parameter::Table(table) = &parameter {
                ranges += table.len();
            }
            if ranges > self.0.len() {
                return None;
            }
            signature.parameters.push((parameter, visibility(entry[1])?));
        }
        for record in self.records(samplers_at, sampler_count, 13)? {
            let (&state, place) = record.split_first_chunk()?;
            let register = registers(Class::Sampler, 1, place[0], place[1])?;
            signature.samplers.push((StaticSampler { state, register }, visibility(place[2])?));
        }
        Some(signature)
    }

    fn parameter(&self, type_code: u32, offset: u32, version: Version) -> Option<Parameter<'static>> {
        let descriptor = |class| {
            let [first, space] = self.at(offset)?;
            Some(Parameter::Descriptor { register: registers(class, 1, first, space)?, flags: 0 })
        };
        match type_code {
            0 => {
                let [count, ranges_at] = self.at(offset)?;
                let records = self.records(ranges_at, count, if version == Version::V1_0 { 5 } else { 6 })?;
                Some(Parameter::Table(records.map(range).collect::<Option<_>>()?))
            }
            1 => {
                let [first, space, count] = self.at(offset)?;
                Some(Parameter::Constants { register: registers(Class::Cbv, 1, first, space)?, count })
            }
            2 => descriptor(Class::Cbv),
            3 => descriptor(Class::Srv),
            4 => descriptor(Class::Uav),
            _ => None,
        }
    }
}

fn range(record: &[u32]) -> Option<Range<'static>> {
    let class = *[Class::Srv, Class::Uav, Class::Cbv, Class::Sampler].get(record[0] as usize)?;
    Some(Range { registers: registers(class, record[1], record[2], record[3])?, flags: 0, offset: *record.last()? })
}

fn registers(class: Class, count: u32, first: u32, space: u32) -> Option<Registers<'static>> {
    let fits = count == UNBOUNDED || first.checked_add(count.checked_sub(1)?).is_some();
    fits.then_some(Registers { class, space, first, count, clause: CLAUSE })
}

fn visibility(code: u32) -> Option<Visibility> {
    use Visibility::*;
    [All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh].get(code as usize).copied()
}
