//! Gives clauses their meaning, and checks the rules that concern one clause alone.

use std::fmt::Display;

use crate::Error;
use crate::model::{
    Class, Parameter, Range, Registers, RootSignature, Scope, StaticSampler, UNBOUNDED, Version, Visibility,
};
use crate::syntax::{Argument, Clause, Operand};
use crate::words::{self, Table, look_up};

type Result<'a, T> = std::result::Result<T, Error<'a>>;

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

pub(crate) fn read<'a>(clauses: &[Clause<'a>], version: Version, scope: Scope) -> Result<'a, RootSignature<'a>> {
    let mut signature = RootSignature { version, flags: 0, parameters: Vec::new(), samplers: Vec::new() };
    let mut has_flags = false;
    for clause in clauses {
        let mut reader = Reader::new(clause, version);
        let is = |name: &str| clause.name.eq_ignore_ascii_case(name);
        if is("RootFlags") {
            reader.require(!std::mem::replace(&mut has_flags, true), "RootFlags is given more than once")?;
            signature.flags = reader.root_flags(scope)?;
        } else if is("StaticSampler") {
            signature.samplers.push((reader.static_sampler()?, reader.visibility()?));
        } else {
            let parameter = match look_up(words::CLASSES, clause.name) {
                Some(Class::Sampler) => return reader.fail("Sampler must be inside a DescriptorTable"),
                Some(class) => reader.descriptor(class)?,
                None if is("RootConstants") => reader.constants()?,
                None if is("DescriptorTable") => reader.table()?,
                None => return reader.fail(format!("unknown clause '{}'", clause.name)),
            };
            signature.parameters.push((parameter, reader.visibility()?));
        }
        reader.finish()?;
    }
    if scope == Scope::Local {
        signature.flags |= words::LOCAL;
    }
    Ok(signature)
}

/// Takes the arguments of one clause, which may come in any order.
struct Reader<'c, 'a> {
    clause: &'c Clause<'a>,
    version: Version,
    unread: Vec<&'c Argument<'a>>,
}

impl<'c, 'a> Reader<'c, 'a> {
    fn new(clause: &'c Clause<'a>, version: Version) -> Self {
        Self { clause, version, unread: clause.arguments.iter().collect() }
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<'a, T> {
        Err(Error::new(self.clause.text, message))
    }

    fn require(&self, condition: bool, message: &str) -> Result<'a, ()> {
        if condition { Ok(()) } else { self.fail(message) }
    }

    fn finish(&self) -> Result<'a, ()> {
        let word = match self.unread.first() {
            None => return Ok(()),
            Some(Argument::Keyed(word, _) | Argument::Bare(Operand::Number(word))) => word,
            Some(Argument::Bare(Operand::Words(words))) => words[0],
            Some(Argument::Clause(clause)) => clause.name,
        };
        self.fail(format!("unexpected '{word}' in {}", self.clause.name))
    }

    /// Takes the operand of the argument `key`, or of the bare argument.
    fn take(&mut self, key: Option<&str>) -> Result<'a, Option<&'c Operand<'a>>> {
        let mut operand = None;
        let mut count = 0;
        self.unread.retain(|argument| {
            operand = match (argument, key) {
                (Argument::Bare(operand), None) => Some(operand),
                (Argument::Keyed(name, operand), Some(key)) if name.eq_ignore_ascii_case(key) => Some(operand),
                _ => return true,
            };
            count += 1;
            false
        });
        match key {
            _ if count <= 1 => Ok(operand),
            Some(key) => self.fail(format!("'{key}' is given more than once")),
            None => self.fail(format!("{} has more than one argument without a name", self.clause.name)),
        }
    }

    /// The value of `key`, if it is given; `expected` describes the values that `convert` accepts.
    fn value<T>(
        &mut self,
        key: &str,
        expected: impl Display,
        convert: impl Fn(&str) -> Option<T>,
    ) -> Result<'a, Option<T>> {
        let text = match self.take(Some(key))? {
            None => return Ok(None),
            Some(Operand::Number(text)) => text,
            Some(Operand::Words(words)) if words.len() == 1 => words[0],
            Some(Operand::Words(_)) => return self.fail(format!("'{key}' takes one value")),
        };
        convert(text).map_or_else(|| self.fail(format!("'{key}' must be {expected}, not '{text}'")), |it| Ok(Some(it)))
    }

    fn integer(&mut self, key: &str, names: Table<u32>) -> Result<'a, Option<u32>> {
        self.value(key, "an unsigned 32-bit integer", |text| text.parse().ok().or_else(|| look_up(names, text)))
    }

    fn float(&mut self, key: &str, default: f32) -> Result<'a, f32> {
        let convert = |text: &str| text.trim_end_matches(['f', 'F']).parse().ok().filter(|it: &f32| it.is_finite());
        Ok(self.value(key, "a number that fits in a float", convert)?.unwrap_or(default))
    }

    fn choice<T: Copy>(&mut self, key: &str, table: Table<T>, default: T) -> Result<'a, T> {
        let expected = format_args!("a name such as {}", table[0].0);
        Ok(self.value(key, expected, |word| look_up(table, word))?.unwrap_or(default))
    }

    fn visibility(&mut self) -> Result<'a, Visibility> {
        self.choice("visibility", words::VISIBILITIES, Visibility::All)
    }

    fn flag_set(&self, operand: &Operand, table: Table<u32>) -> Result<'a, u32> {
        match operand {
            Operand::Number(text) if text.parse() == Ok(0_u32) => Ok(0),
            Operand::Number(text) => self.fail(format!("flags are 0 or names joined by '|', not '{text}'")),
            Operand::Words(names) => names.iter().try_fold(0, |flags, name| match look_up(table, name) {
                Some(flag) => Ok(flags | flag),
                None => self.fail(format!("'{name}' is not a flag of {}", self.clause.name)),
            }),
        }
    }

    fn root_flags(&mut self, scope: Scope) -> Result<'a, u32> {
        let flags = self.take(None)?.map_or(Ok(0), |operand| self.flag_set(operand, words::ROOT_FLAGS))?;
        let is_allowed = scope != Scope::Global || flags & words::LOCAL == 0;
        self.require(is_allowed, "LOCAL_ROOT_SIGNATURE is used in a global root signature")?;
        Ok(flags)
    }

    fn flags(&mut self, table: Table<u32>) -> Result<'a, u32> {
        let Some(operand) = self.take(Some("flags"))? else { return Ok(0) };
        self.require(self.version != Version::V1_0, "'flags' needs version 1.1")?;
        let flags = self.flag_set(operand, table)?;
        self.require((flags & words::DATA).count_ones() <= 1, "only one DATA_ flag may be given")?;
        Ok(flags)
    }

    fn registers(&mut self, class: Class, count: u32) -> Result<'a, Registers<'a>> {
        let letter = class.letter();
        let first = match self.take(None)? {
            Some(Operand::Words(words)) if words.len() == 1 => {
                words[0].strip_prefix(letter).and_then(|digits| digits.parse::<u32>().ok())
            }
            _ => None,
        };
        let Some(first) = first else {
            return self.fail(format!("{} needs a register such as {letter}0", self.clause.name));
        };
        let space = self.integer("space", &[])?.unwrap_or(0);
        self.require(space < FIRST_RESERVED_SPACE, "spaces from 4294967280 up are reserved for the system")?;
        self.require(count != 0, "'numDescriptors' must not be 0")?;
        self.require(count == UNBOUNDED || first.checked_add(count - 1).is_some(), "the registers overflow 32 bits")?;
        Ok(Registers { class, space, first, count, clause: self.clause.text })
    }

    fn constants(&mut self) -> Result<'a, Parameter<'a>> {
        let register = self.registers(Class::Cbv, 1)?;
        match self.integer("num32BitConstants", &[])? {
            Some(count) => Ok(Parameter::Constants { register, count }),
            None => self.fail("RootConstants needs 'num32BitConstants'"),
        }
    }

    fn descriptor(&mut self, class: Class) -> Result<'a, Parameter<'a>> {
        Ok(Parameter::Descriptor { register: self.registers(class, 1)?, flags: self.flags(words::DESCRIPTOR_FLAGS)? })
    }

    fn table(&mut self) -> Result<'a, Parameter<'a>> {
        const END: u64 = 1 << 32;
        let mut ranges = Vec::<Range>::new();
        let mut next_slot = 0;
        for argument in &self.clause.arguments {
            let Argument::Clause(clause) = argument else { continue };
            let mut reader = Reader::new(clause, self.version);
            let range = reader.range()?;

            let is_sampler = |range: &Range| range.registers.class == Class::Sampler;
            let is_uniform = ranges.first().is_none_or(|first| is_sampler(first) == is_sampler(&range));
            reader.require(is_uniform, "a table holds either samplers or other resources, not both")?;

            let slot = if range.offset == UNBOUNDED { next_slot } else { range.offset.into() };
            reader.require(slot < END, "a range after an unbounded one needs an 'offset'")?;
            next_slot = if range.registers.count == UNBOUNDED { END } else { slot + u64::from(range.registers.count) };
            reader.require(next_slot <= END, "the table's offsets overflow 32 bits")?;
            ranges.push(range);
        }
        self.unread.retain(|argument| !matches!(argument, Argument::Clause(_)));
        Ok(Parameter::Table(ranges))
    }

    fn range(&mut self) -> Result<'a, Range<'a>> {
        const CONTRADICTORY: u32 = words::DESCRIPTORS_VOLATILE | words::DATA_STATIC;
        let Some(class) = look_up(words::CLASSES, self.clause.name) else {
            return self.fail(format!("a table holds CBV, SRV, UAV and Sampler, not '{}'", self.clause.name));
        };
        let count = self.integer("numDescriptors", words::COUNTS)?.unwrap_or(1);
        let registers = self.registers(class, count)?;
        let offset = self.integer("offset", words::OFFSETS)?.unwrap_or(UNBOUNDED);
        let flags = self.flags(words::RANGE_FLAGS)?;
        self.require(class != Class::Sampler || flags & words::DATA == 0, "samplers take no DATA_ flag")?;
        self.require(flags & CONTRADICTORY != CONTRADICTORY, "DESCRIPTORS_VOLATILE rules out DATA_STATIC")?;
        self.finish()?;
        Ok(Range { registers, flags, offset })
    }

    fn static_sampler(&mut self) -> Result<'a, StaticSampler<'a>> {
        const MOST_ANISOTROPY: u32 = 16;
        let filter = self.value("filter", "a name such as FILTER_MIN_MAG_MIP_LINEAR", words::filter)?;
        let filter = filter.unwrap_or(words::ANISOTROPIC);
        let bias = self.float("mipLODBias", 0.0)?;
        self.require((-16.0..=15.99).contains(&bias), "'mipLODBias' must be from -16 to 15.99")?;
        let anisotropy = self.integer("maxAnisotropy", &[])?.unwrap_or(MOST_ANISOTROPY);
        self.require(anisotropy <= MOST_ANISOTROPY, "'maxAnisotropy' must be at most 16")?;
        let comparison = self.choice("comparisonFunc", words::COMPARISONS, words::COMPARISON_LESS_EQUAL)?;
        let can_compare = comparison != words::COMPARISON_NONE || !words::is_comparison(filter);
        self.require(can_compare, "a comparison filter needs a 'comparisonFunc'")?;
        let state = [
            filter,
            self.choice("addressU", words::ADDRESS_MODES, words::ADDRESS_WRAP)?,
            self.choice("addressV", words::ADDRESS_MODES, words::ADDRESS_WRAP)?,
            self.choice("addressW", words::ADDRESS_MODES, words::ADDRESS_WRAP)?,
            bias.to_bits(),
            anisotropy,
            comparison,
            self.choice("borderColor", words::BORDER_COLORS, words::OPAQUE_WHITE)?,
            self.float("minLOD", 0.0)?.to_bits(),
            self.float("maxLOD", f32::MAX)?.to_bits(),
        ];
        Ok(StaticSampler { state, register: self.registers(Class::Sampler, 1)? })
    }
}
