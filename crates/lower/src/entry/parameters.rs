//! Binds each parameter of an entry point to what its stage supplies or expects.

use super::node;
use super::signature::{Declared, Flattener, Signature};
use crate::body::{Body, passing};
use crate::error::Error;
use crate::value::{Place, Scatter};
use hlslc_ir::{
    Global, GlobalId, Mode, Modes, Node, NodeLaunch, Op, RayData, ResourceKind, Scalar, Shape, SignaturePoint, Stage,
    Storage, SystemValue, Topology, TypeId, Value, Values,
};
use hlslc_sema::{self as sema, Annotations, Argument, Attribute, AttributeKind, Passing, Qualifiers, Variable};
use hlslc_source::Span;
use std::rc::Rc;

/// What is known so far of how an entry point meets the pipeline.
pub struct Interface {
    pub stage: Stage,
    pub signature: Signature,
    pub modes: Modes,
    pub payloads: Vec<GlobalId>,
    pub node: Option<Box<Node>>,
}

impl Interface {
    pub fn new(stage: Stage, modes: Modes, node: Option<Box<Node>>) -> Self {
        Self { stage, signature: Signature::default(), modes, payloads: Vec::new(), node }
    }
}

pub struct Parameters<'p, 'a, 'c> {
    body: &'p mut Body<'a, 'c>,
    interface: &'p mut Interface,
    is_patch_phase: bool,
    /// Each `out` parameter's variable, and the outputs that get it in the end.
    results: Vec<(Value, Place)>,
}

impl<'p, 'a, 'c> Parameters<'p, 'a, 'c> {
    pub fn new(body: &'p mut Body<'a, 'c>, interface: &'p mut Interface, is_patch_phase: bool) -> Self {
        Self { body, interface, is_patch_phase, results: Vec::new() }
    }

    /// Calls the author's function between its inputs and its outputs.
    pub fn call(mut self, id: sema::FunctionId) {
        let program = self.body.context.program;
        let function = &program.functions[id];
        self.interface.signature.start_phase();
        let sema::Function { name, span, result, ref annotations, .. } = *function;
        let declared = Declared { name, span, ty: result, annotations };
        let output = (result != sema::TypeId::VOID).then(|| self.output(declared));
        let places: Vec<_> =
            function.parameters.iter().map(|&id| self.bind(function, &program.variables[id])).collect();
        let streams = self.body.context.root.streams.len() as u32;
        if streams > 0 {
            self.interface.modes.insert(Mode::Streams(streams), span);
        }
        if self.interface.stage == Stage::Hull && !self.is_patch_phase {
            self.control_point();
        }
        if self.body.context.has_failed() {
            return;
        }
        let result = self.body.call_entry(id, places);
        if let Some(output) = output {
            self.store(output, result);
        }
        for (variable, output) in std::mem::take(&mut self.results) {
            let value = self.body.emit.load(variable);
            self.store(output, value);
        }
        if let Some(planes) = annotations.attributes.get(AttributeKind::ClipPlanes) {
            self.clip(span, planes);
        }
    }

    /// Puts out the position's distance from each of the planes of `[clipplanes]`.
    fn clip(&mut self, span: Span, planes: &Attribute) {
        let address = self
            .find(&self.interface.signature.outputs, SystemValue::Position)
            .map(|it| self.body.emit.module.address(it));
        let function = &self.body.emit.function;
        let mut stores = function.insts.keys().rev().filter_map(|id| function.operands_if(Op::Store, id.into()));
        let Some(&[_, position]) = stores.find(|operands| Some(operands[0]) == address) else {
            return self
                .body
                .context
                .fail(span, Error::Rule("a shader with 'clipplanes'", "must put out an SV_Position"));
        };
        let position = self.body.emit.convert(position, Scalar::F32);
        for (index, &argument) in planes.arguments.iter().enumerate() {
            let Argument::Expr(plane) = argument else { continue };
            let plane = self.body.value(plane);
            let distance = self.body.emit.emit(Op::Dot, TypeId::F32, &[position, plane]);
            let name = self.body.context.names.intern(&format!("{}{index}", SystemValue::ClipDistance.name()));
            let annotations = &Annotations { semantic: Some((name, span)), ..Annotations::default() };
            let output = self.output(Declared { name, span, ty: sema::TypeId::FLOAT, annotations });
            self.store(output, distance);
        }
    }

    fn find(&self, globals: &[GlobalId], value: SystemValue) -> Option<GlobalId> {
        globals.iter().copied().find(|&global| match &self.body.emit.module.globals[global].storage {
            Storage::Input(variable) | Storage::Output(variable) => variable.system_value == Some(value),
            _ => false,
        })
    }

    fn store(&mut self, mut output: Place, value: Value) {
        if self.interface.stage == Stage::Hull && !self.is_patch_phase {
            let point = self.control_point().load(&mut self.body.emit);
            output = output.element(&mut self.body.emit, point);
        }
        output.store(&mut self.body.emit, value);
    }

    /// A hull shader's `SV_OutputControlPointID`, which the author need not have declared.
    fn control_point(&mut self) -> Place {
        if let Some(input) = self.find(&self.interface.signature.inputs, SystemValue::OutputControlPointID) {
            return Place::Pointer(self.body.emit.module.address(input));
        }
        let name = self.body.context.names.intern(SystemValue::OutputControlPointID.name());
        let span = self.body.emit.span;
        let annotations = &Annotations { semantic: Some((name, span)), ..Annotations::default() };
        let input =
            self.flattener(SignaturePoint::HullIn).single(Declared { name, span, ty: sema::TypeId::UINT, annotations });
        self.place(&input)
    }

    fn flattener(&mut self, point: SignaturePoint) -> Flattener<'_, 'c> {
        Flattener::new(self.body.context, self.body.emit.module, &mut self.interface.signature, point)
    }

    fn place(&mut self, scatter: &Rc<Scatter>) -> Place {
        scatter.place(&mut self.body.emit, Values::new())
    }

    fn output(&mut self, declared: Declared) -> Place {
        let point = match self.interface.stage {
            Stage::Vertex => SignaturePoint::VertexOut,
            Stage::Domain => SignaturePoint::DomainOut,
            Stage::Pixel => SignaturePoint::PixelOut,
            Stage::Hull if self.is_patch_phase => SignaturePoint::PatchConstantOut,
            Stage::Hull => {
                let count = self.interface.modes.iter().find_map(|mode| match *mode {
                    Mode::OutputVertices(count) => Some(count),
                    _ => None,
                });
                let points = self.flattener(SignaturePoint::HullPointOut).arrayed(declared, count.unwrap_or(1).max(1));
                return self.place(&points);
            }
            stage => unreachable!("the checker allows no outputs in {stage:?}"),
        };
        let outputs = self.flattener(point).single(declared);
        self.place(&outputs)
    }

    fn bind(&mut self, function: &sema::Function, parameter: &Variable) -> Place {
        if let Some(port) = self.interface.node.as_mut().and_then(|it| node::bind(self.body, it, function, parameter)) {
            return port;
        }
        let Variable { name, span, ty, ref annotations, .. } = *parameter;
        let declared = Declared { name, span, ty, annotations };
        let passing = passing(parameter);
        let point =
            match (self.interface.stage, self.body.context.program.types[ty], annotations.qualifiers.primitive()) {
                (_, sema::Type::Object(object), _) if object.kind.shape() == Shape::Patch => {
                    return self.patch(declared, object);
                }
                (_, sema::Type::Object(object), _) if object.kind.shape() == Shape::Stream => {
                    return self.stream(declared, object);
                }
                (Stage::Geometry, _, Some((topology, _))) => return self.primitive(declared, topology),
                (Stage::Mesh, ..) if passing != Passing::In || annotations.qualifiers.contains(Qualifiers::PAYLOAD) => {
                    return self.mesh_data(declared);
                }
                (Stage::Vertex, ..) => SignaturePoint::VertexIn,
                (Stage::Hull, ..) if self.is_patch_phase => SignaturePoint::PatchConstantIn,
                (Stage::Hull, ..) => SignaturePoint::HullIn,
                (Stage::Domain, ..) => SignaturePoint::DomainIn,
                (Stage::Geometry, ..) => SignaturePoint::GeometryIn,
                (Stage::Pixel, ..) => SignaturePoint::PixelIn,
                (Stage::Mesh, ..) => SignaturePoint::MeshIn,
                (Stage::Compute | Stage::Amplification | Stage::Node, ..) => {
                    match self.interface.node.as_ref().map(|node| node.launch) {
                        Some(NodeLaunch::Coalescing) => SignaturePoint::CoalescingIn,
                        Some(NodeLaunch::Thread) => SignaturePoint::ThreadIn,
                        Some(NodeLaunch::Broadcasting) | None => SignaturePoint::ComputeIn,
                    }
                }
                (Stage::RayGeneration | Stage::Intersection | Stage::AnyHit, ..)
                | (Stage::ClosestHit | Stage::Miss | Stage::Callable, ..) => return self.ray_data(declared, passing),
            };
        let input = (passing != Passing::Out).then(|| {
            let inputs = self.flattener(point).single(declared);
            self.place(&inputs)
        });
        if let (Passing::In, Some(input)) = (passing, &input) {
            return input.clone();
        }
        let output = self.output(declared);
        let ty = self.body.ty(ty);
        let variable = self.body.emit.variable(ty);
        if let Some(input) = input.filter(|_| !self.body.context.has_failed()) {
            let value = input.load(&mut self.body.emit);
            self.body.emit.store(variable, value);
        }
        self.results.push((variable, output));
        Place::Pointer(variable)
    }

    fn patch(&mut self, declared: Declared, patch: sema::Object) -> Place {
        let point = match (self.interface.stage, patch.kind) {
            (Stage::Hull, ResourceKind::InputPatch) => SignaturePoint::HullPointIn,
            (Stage::Hull, _) => SignaturePoint::HullPointOut,
            (Stage::Geometry, _) => SignaturePoint::GeometryVertexIn,
            _ => SignaturePoint::DomainPointIn,
        };
        // The patch-constant phase sees the control points of the phase before it.
        let input_points = Mode::InputControlPoints(patch.parameter);
        let is_second_view = point == SignaturePoint::HullPointOut || self.interface.modes.contains(&input_points);
        if point != SignaturePoint::HullPointOut {
            self.interface.modes.insert(input_points, declared.span);
        }
        let mut flattener = self.flattener(point);
        flattener.is_second_view = is_second_view;
        let points = flattener.arrayed(Declared { ty: patch.element, ..declared }, patch.parameter);
        self.place(&points)
    }

    /// The element and the length of a parameter that the checker requires to be an array.
    fn element_of<'d>(&self, array: Declared<'d>) -> (Declared<'d>, u32) {
        match self.body.context.program.types[array.ty] {
            sema::Type::Array(ty, Some(count)) => (Declared { ty, ..array }, count),
            other => unreachable!("{other:?} is not an array"),
        }
    }

    fn primitive(&mut self, declared: Declared, topology: Topology) -> Place {
        self.interface.modes.insert(Mode::InputTopology(topology), declared.span);
        let (vertex, count) = self.element_of(declared);
        let vertices = self.flattener(SignaturePoint::GeometryVertexIn).arrayed(vertex, count);
        self.place(&vertices)
    }

    fn stream(&mut self, declared: Declared, stream: sema::Object) -> Place {
        let number = self.body.context.root.streams.len() as u32;
        let topology = match stream.kind {
            ResourceKind::PointStream => Topology::Point,
            ResourceKind::LineStream => Topology::Line,
            _ => Topology::Triangle,
        };
        self.interface.modes.insert(Mode::OutputTopology(topology), declared.span);
        let mut flattener = self.flattener(SignaturePoint::GeometryOut);
        flattener.stream = number;
        let outputs = flattener.single(Declared { ty: stream.element, ..declared });
        let vertex_type = self.body.ty(stream.element);
        self.body.context.root.streams.push((vertex_type, outputs));
        let number = self.body.emit.u32(number);
        Place::Pointer(self.body.emit.spill(number))
    }

    fn payload(&mut self, declared: Declared, storage: Storage) -> Place {
        let Declared { name, span, annotations, .. } = declared;
        let ty = self.body.ty(declared.ty);
        let global = self.body.emit.module.globals.push(Global { name, span, ty, order: annotations.order, storage });
        self.interface.payloads.push(global);
        Place::Pointer(self.body.emit.module.address(global))
    }

    fn mesh_data(&mut self, declared: Declared) -> Place {
        let qualifiers = declared.annotations.qualifiers;
        if qualifiers.contains(Qualifiers::PAYLOAD) {
            return self.payload(declared, Storage::MeshPayload);
        }
        let (element, count) = self.element_of(declared);
        let is_vertices = qualifiers.contains(Qualifiers::VERTICES);
        self.interface.modes.insert(
            if is_vertices { Mode::OutputVertices(count) } else { Mode::OutputPrimitives(count) },
            declared.span,
        );
        if qualifiers.contains(Qualifiers::INDICES) {
            self.interface.modes.insert(Mode::OutputIndices, declared.span);
            return self.payload(declared, Storage::PrimitiveIndices);
        }
        let point = if is_vertices { SignaturePoint::MeshVertexOut } else { SignaturePoint::MeshPrimitiveOut };
        let outputs = self.flattener(point).arrayed(element, count);
        self.place(&outputs)
    }

    fn ray_data(&mut self, declared: Declared, passing: Passing) -> Place {
        let kind = match (self.interface.stage, passing) {
            (Stage::Callable, _) => RayData::IncomingCallable,
            (_, Passing::In) => RayData::HitAttributes,
            _ => RayData::IncomingPayload,
        };
        self.payload(declared, Storage::Ray(kind))
    }
}
