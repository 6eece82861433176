//! Numbers the stage variables that are not built-ins.
//!
//! Either all of them have a `vk::location`, or none has. Then `SV_Target` takes its index, and each of the others takes
//! the first free run of locations: one for a vector, and one for each element of an array or row of a matrix. So
//! `float2 a; float3x3 b; float2 c;` are at 0, 1 and 4. With `-pack-optimized`, `c` takes the spare components beside `a`.

use super::{Direction, LocationOptions};
use hlslc_ir::{GlobalId, Module, Rate, Stage, StageVariable, SystemValue, Type, TypeId, Types};
use hlslc_source::{Diagnostic, Interner, Span};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub number: u32,
    /// The first of the location's four components that the variable takes.
    pub component: u32,
}

#[derive(Clone, Copy)]
struct Varying<'a> {
    global: GlobalId,
    span: Span,
    variable: &'a StageVariable,
    extent: Extent,
}

#[derive(Clone, Copy)]
struct Extent {
    locations: u32,
    /// In each location.
    components: u32,
    is_wide: bool,
}

fn extent(types: &Types, ty: TypeId) -> Extent {
    let count = types.element_count(ty).unwrap_or(1);
    let vector = |length: u32| {
        let is_wide =
            types.scalar_of(ty).is_some_and(|scalar| scalar.bits() == 64) || types.address_target(ty).is_some();
        let words = length << u32::from(is_wide);
        Extent { locations: words.div_ceil(4), components: words.min(4), is_wide }
    };
    match types[ty] {
        Type::Matrix { columns: 2.., .. } | Type::Array(..) => {
            let element = extent(types, types.element(ty, 0));
            Extent { locations: element.locations.saturating_mul(count), ..element }
        }
        _ => vector(count),
    }
}

/// The locations in use, each run with its blend index and owner.
#[derive(Default)]
struct Taken(Vec<(Range<u32>, u32, Span)>);

impl Taken {
    fn clash(&self, run: &Range<u32>, index: u32) -> Option<&(Range<u32>, u32, Span)> {
        self.0
            .iter()
            .find(|(other, other_index, _)| *other_index == index && other.start < run.end && run.start < other.end)
    }

    fn take(&mut self, varying: &Varying, number: u32) -> Result<Location, Diagnostic> {
        let run = number..number.saturating_add(varying.extent.locations);
        let index = varying.variable.blend_index;
        if let Some((other, _, span)) = self.clash(&run, index.unwrap_or(0)) {
            let error = Diagnostic::error(varying.span, format!("location {} is taken", number.max(other.start)));
            return Err(error.with_note(*span, "taken by this variable"));
        }
        self.0.push((run, index.unwrap_or(0), varying.span));
        Ok(Location { number, component: 0 })
    }

    fn take_free(&mut self, varying: &Varying) -> Result<Location, Diagnostic> {
        let mut number = 0u32;
        while let Some((other, ..)) = self.clash(&(number..number.saturating_add(varying.extent.locations)), 0) {
            number = other.end;
        }
        self.take(varying, number)
    }
}

/// Places `globals`: all the inputs or all the outputs of an entry point that are not built-ins, in declaration order.
pub fn assign_locations(
    module: &Module,
    globals: &[GlobalId],
    stage: Stage,
    direction: Direction,
    options: LocationOptions,
    names: &Interner,
) -> Result<Vec<(GlobalId, Location)>, Diagnostic> {
    let varyings: Vec<_> = globals.iter().map(|&global| varying(module, global)).collect();
    let explicit = varyings.iter().find(|varying| varying.variable.location.is_some());
    let mut taken = Taken::default();
    let mut placed = Vec::with_capacity(varyings.len());
    let mut open = Vec::new();
    for varying in &varyings {
        let variable = varying.variable;
        let is_first_target = stage == Stage::Pixel && direction == Direction::Output && variable.location == Some(0);
        if variable.blend_index.is_some_and(|index| index > 1 || !is_first_target) {
            let message = "a vk::index must be 0 or 1, on a pixel shader's output with vk::location(0)";
            return Err(Diagnostic::error(varying.span, message));
        }
        match (variable.location, explicit) {
            (Some(number), _) => placed.push((varying.global, taken.take(varying, number)?)),
            (None, Some(other)) => {
                let role = if direction == Direction::Input { "input" } else { "output" };
                let message = format!("this {role} needs a vk::location, since another {role} has one");
                return Err(Diagnostic::error(varying.span, message).with_note(other.span, "location given here"));
            }
            (None, None) if variable.system_value == Some(SystemValue::Target) => {
                placed.push((varying.global, taken.take(varying, variable.semantic_index)?));
            }
            (None, None) => open.push(varying),
        }
    }
    let faces_application =
        matches!((stage, direction), (Stage::Vertex, Direction::Input) | (Stage::Pixel, Direction::Output));
    let packs = options.pack && !options.alphabetical && !faces_application;
    // A hull and a domain shader may declare patch constants and control points in different orders.
    let joins_tessellation =
        matches!((stage, direction), (Stage::Hull, Direction::Output) | (Stage::Domain, Direction::Input));
    if packs {
        open.sort_by_key(|varying| varying.variable.rate != Rate::PerPatch);
    } else if options.alphabetical || joins_tessellation {
        open.sort_by_cached_key(|varying| varying.variable.spelling(names));
    }
    let mut packer = Packer::default();
    for varying in open {
        let shared = if packs { packer.share(varying) } else { None };
        let location = shared.map_or_else(|| taken.take_free(varying), Ok)?;
        if packs && shared.is_none() {
            packer.add(varying, location.number);
        }
        placed.push((varying.global, location));
    }
    Ok(placed)
}

fn varying(module: &Module, global: GlobalId) -> Varying<'_> {
    let extent = extent(&module.types, module.stage_type(global));
    Varying { global, span: module.globals[global].span, variable: module.stage_variable(global), extent }
}

/// Each location that has been handed out, with how many of its components are in use.
#[derive(Default)]
struct Packer(Vec<Location>);

impl Packer {
    /// More than any device has; it keeps an absurd array from filling memory.
    const MOST_LOCATIONS: usize = 1024;

    fn add(&mut self, varying: &Varying, first: u32) {
        let numbers = (first..first.saturating_add(varying.extent.locations)).take(Self::MOST_LOCATIONS);
        self.0.extend(numbers.map(|number| Location { number, component: varying.extent.components }));
    }

    /// The first spare components that `varying` fits in.
    fn share(&mut self, varying: &Varying) -> Option<Location> {
        let Extent { locations, components, is_wide } = varying.extent;
        let fits = |run: &[Location]| run.iter().all(|used| used.component + components <= 4);
        let start = self.0.windows(locations.max(1) as usize).position(fits)?;
        let run = &mut self.0[start..start + locations as usize];
        let component = if is_wide { 2 } else { run.iter().map(|used| used.component).max()? };
        for used in run.iter_mut() {
            used.component = component + components;
        }
        Some(Location { number: run.first()?.number, component })
    }
}
