//! Redirects the loads and stores of stage variables that have an [`Adapter`].

use super::stage_types::{Adapter, AdapterMap};
use super::{Outcome, Subject, convert, gather, scatter, step};
use crate::path::{Path, Root};
use hlslc_ir::{Builder, GlobalId, Interpolation, Op, Scalar, Type, TypeId, Types, Value, Values};
use smallvec::SmallVec;

pub(super) struct Adapters {
    adapters: AdapterMap,
    pub read_per_vertex: Vec<GlobalId>,
}

impl Adapters {
    pub fn new(adapters: AdapterMap) -> Self {
        Self { adapters, read_per_vertex: Vec::new() }
    }

    pub fn adapts(&self, global: GlobalId) -> bool {
        self.adapters[global].is_some()
    }

    /// A load or a store.
    pub fn access(&self, builder: &mut Builder, subject: &Subject, global: GlobalId, indices: &[Value]) -> Value {
        let site = Site { global, indices: indices.into() };
        if subject.op == Op::Load {
            return self.load(builder, &site);
        }
        self.store(builder, &site, subject.operands[1]);
        Value::ABSENT
    }

    /// An op that reads a pixel input somewhere else than at the pixel.
    pub fn evaluate(&mut self, builder: &mut Builder, subject: &Subject) -> Outcome {
        let path = Path::of(builder.module, &builder.function, subject.operands[0]);
        let Root::Global(global) = path.root else { return Err("only a pixel shader's input can be evaluated") };
        if subject.op == Op::AttributeAtVertex
            && !builder.module.stage_variable(global).interpolation.contains(Interpolation::FLAT)
        {
            return Err("only a 'nointerpolation' input can be read at a vertex");
        }
        let target = match (subject.op, self.adapters[global]) {
            (Op::AttributeAtVertex, None) => global,
            (Op::AttributeAtVertex, Some(Adapter::Converted { target })) => target,
            (_, None) => return Ok(None),
            (_, Some(_)) => return Err("Vulkan cannot evaluate this input at another place"),
        };
        self.read_per_vertex.push(target);
        let pointer = Site { global: target, indices: path.indices }.pointer(builder);
        let value = builder.emit(subject.op, builder.pointee(pointer), &[pointer, subject.operands[1]]);
        Ok(builder.module.types.scalar_of(subject.ty).map(|scalar| convert(builder, value, scalar)))
    }

    fn load(&self, builder: &mut Builder, site: &Site) -> Value {
        let ty = site.pointee(builder);
        let Some(adapter) = self.adapters[site.global] else {
            let pointer = site.pointer(builder);
            return load_component(builder, pointer).unwrap_or_else(|| builder.load(pointer));
        };
        if splits(adapter, &builder.module.types, ty) {
            return gather(builder, ty, |builder, index| {
                let part = site.part(builder, index);
                self.load(builder, &part)
            });
        }
        if let Some(target) = site.redirect(builder, adapter) {
            let value = self.load(builder, &target);
            return convert_to(builder, value, ty);
        }
        let pointer = site.pointer(builder);
        let value = builder.load(pointer);
        let Adapter::Relative { base } = adapter else { return site.invert(builder, adapter, value) };
        let base = self.load(builder, &Site { global: base, indices: SmallVec::new() });
        let base = convert_to(builder, base, ty);
        builder.apply(Op::Subtract, &[value, base])
    }

    fn store(&self, builder: &mut Builder, site: &Site, value: Value) {
        let adapter = self.adapters[site.global];
        if adapter.is_some_and(|adapter| splits(adapter, &builder.module.types, builder.type_of(value))) {
            return scatter(builder, value, |builder, index, value| {
                let part = site.part(builder, index);
                self.store(builder, &part, value);
            });
        }
        if let Some(target) = adapter.and_then(|adapter| site.redirect(builder, adapter)) {
            let value = convert_to(builder, value, target.pointee(builder));
            return self.store(builder, &target, value);
        }
        let value = adapter.map_or(value, |adapter| site.invert(builder, adapter, value));
        let pointer = site.pointer(builder);
        builder.store(pointer, value);
    }
}

/// `value` with the components of `ty`. Each is a scalar, a vector or a device address.
fn convert_to(builder: &mut Builder, value: Value, ty: TypeId) -> Value {
    let types = &builder.module.types;
    match types.scalar_of(builder.type_of(value)).and(types.scalar_of(ty)) {
        Some(scalar) => convert(builder, value, scalar),
        None => builder.emit(Op::CastAddress, ty, &[value]),
    }
}

/// Loads a component of an input through its vector, since that one load serves all the components.
pub(super) fn load_component(builder: &mut Builder, pointer: Value) -> Option<Value> {
    let &[vector, component] = builder.function.operands_if(Op::Access, pointer)? else { return None };
    let Type::Vector(scalar, _) = builder.module.types[builder.pointee(vector)] else { return None };
    let vector = builder.load(vector);
    Some(builder.emit(Op::ExtractDynamic, TypeId::scalar(scalar), &[vector, component]))
}

/// Whether a value of type `ty` must be taken apart before `adapter` applies.
fn splits(adapter: Adapter, types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Scalar(_) => false,
        Type::Struct(_) if types.address_target(ty).is_some() => false,
        Type::Vector(..) => matches!(adapter, Adapter::Flattened { .. }),
        _ => true,
    }
}

/// A part of a stage variable.
struct Site {
    global: GlobalId,
    indices: Values,
}

impl Site {
    fn part(&self, builder: &mut Builder, index: u32) -> Self {
        Self { global: self.global, indices: self.indices.iter().copied().chain([builder.u32(index)]).collect() }
    }

    fn pointee(&self, builder: &Builder) -> TypeId {
        self.indices.iter().fold(builder.module.globals[self.global].ty, |ty, _| builder.module.types.element(ty, 0))
    }

    fn pointer(&self, builder: &mut Builder) -> Value {
        self.indices.iter().fold(builder.module.address(self.global), |pointer, &index| builder.access(pointer, index))
    }

    /// The same part of the global that stands in for this one, if there is such a global.
    fn redirect(&self, builder: &mut Builder, adapter: Adapter) -> Option<Self> {
        let (target, first, is_arrayed) = match adapter {
            Adapter::Converted { target } => return Some(Self { global: target, indices: self.indices.clone() }),
            Adapter::Flattened { target, first, is_arrayed } => (target, first, is_arrayed),
            Adapter::InvertedY | Adapter::InvertedW | Adapter::Relative { .. } => return None,
        };
        let (outer, inner) = self.indices.split_at(is_arrayed.into());
        let mut ty = Self { global: self.global, indices: outer.into() }.pointee(builder);
        let mut position = builder.u32(first);
        for &index in inner {
            ty = builder.module.types.element(ty, 0);
            position = step(builder, position, index, builder.module.types.scalar_count(ty));
        }
        let mut site = Self { global: target, indices: outer.into() };
        site.indices.extend(builder.module.types.element_count(site.pointee(builder)).map(|_| position));
        Some(site)
    }

    /// Inverts the y or w in `value`, which is a position or one component of it.
    fn invert(&self, builder: &mut Builder, adapter: Adapter, value: Value) -> Value {
        let is_y = matches!(adapter, Adapter::InvertedY);
        let component = if is_y { 1 } else { 3 };
        let inverse = |builder: &mut Builder, value| {
            if is_y {
                return builder.apply(Op::Negate, &[value]);
            }
            let one = builder.module.constants.scalar(Scalar::F32, 1f32.to_bits().into());
            builder.apply(Op::Divide, &[one, value])
        };
        let ty = builder.type_of(value);
        let Some(&index) = self.indices.last().filter(|_| ty == TypeId::F32) else {
            let old = builder.extract(value, component);
            let new = inverse(builder, old);
            return builder.emit_with(Op::Insert, ty, component, &[value, new]);
        };
        let compared = [convert(builder, index, Scalar::U32), builder.u32(component)];
        let is_it = builder.apply_as(Op::Equal, Scalar::Bool, &compared);
        let new = inverse(builder, value);
        builder.select(is_it, new, value)
    }
}
