//! The serialised form: 32-bit words, with byte offsets from its start.

use crate::model::{Class, Parameter, RootSignature, Version};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

fn offset(words: usize) -> u32 {
    4 * words as u32
}

impl Parameter<'_> {
    fn type_code(&self) -> u32 {
        match self {
            Self::Table(_) => 0,
            Self::Constants { .. } => 1,
            Self::Descriptor { register, .. } => match register.class {
                Class::Cbv => 2,
                Class::Srv => 3,
                Class::Uav => 4,
                Class::Sampler => unreachable!("a sampler is not a root descriptor"),
            },
        }
    }

    fn write_payload(&self, words: &mut Vec<u32>, version: Version) {
        let versioned = |flags: u32| (version != Version::V1_0).then_some(flags);
        match self {
            Self::Constants { register, count } => words.extend([register.first, register.space, *count]),
            Self::Descriptor { register, flags } => {
                words.extend([register.first, register.space].into_iter().chain(versioned(*flags)));
            }
            Self::Table(ranges) => {
                words.extend([ranges.len() as u32, offset(words.len() + 2)]);
                for range in ranges {
                    let registers = range.registers;
                    words.extend([registers.class as u32, registers.count, registers.first, registers.space]);
                    words.extend(versioned(range.flags).into_iter().chain([range.offset]));
                }
            }
        }
    }
}

impl RootSignature<'_> {
    /// The contents of the container's `RTS0` part.
    pub fn serialize(&self) -> Vec<u8> {
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, (parameter, visibility)) in self.parameters.iter().enumerate() {
            let entry = [parameter.type_code(), *visibility as u32, offset(words.len())];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&entry);
            parameter.write_payload(&mut words, self.version);
        }
        let header = [
            self.version as u32,
            self.parameters.len() as u32,
            offset(HEADER_WORDS),
            self.samplers.len() as u32,
            offset(words.len()),
            self.flags,
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for (sampler, visibility) in &self.samplers {
            words.extend(sampler.state);
            words.extend([sampler.register.first, sampler.register.space, *visibility as u32]);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
