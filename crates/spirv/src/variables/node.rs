//! Declares the input and the outputs of a work-graph node, as `SPV_AMDX_shader_enqueue` has them.
//!
//! Each port is a type of its own, an array of records whose decorations say where they go and how many there may be.
//! The input is a variable of its type. An output has none: allocating records gives a pointer to them.

use super::{Variables, require_if_narrow};
use crate::binary::{Id, string_words};
use crate::form::{Form, resource_in};
use crate::writer::Writer;
use hlslc_interface::layout::Rules;
use hlslc_ir::{MatrixOrder, Node, NodePort, TypeId};
use hlslc_source::Symbol;
use spirv::{Capability, Decoration, Op, StorageClass};

/// The ports of the current entry point.
#[derive(Default)]
pub struct Ports {
    /// A variable.
    pub input: Id,
    /// Types, in the order of the parameters.
    pub outputs: Vec<Id>,
}

/// The form of a record, or of an array of them. It is Direct3D's, whatever the options say of buffers.
pub fn record_form(ty: TypeId) -> Form {
    Form::stored(ty, Rules::Scalar, MatrixOrder::default())
}

/// The name of a node, as a constant.
pub fn node_name(writer: &mut Writer, name: Symbol) -> Id {
    let words = string_words(writer.names.name(name));
    writer.binary.intern(Op::ConstantStringAMDX, None, &words)
}

impl Variables<'_> {
    pub fn declare_ports(&mut self, writer: &mut Writer, node: &Node) {
        self.ports = Ports::default();
        if let Some(port) = &node.input {
            let ty = port_type(writer, port, &[]);
            self.ports.input = writer.binary.id();
            writer.binary.variable(self.ports.input, StorageClass::NodePayloadAMDX, ty, None);
            writer.binary.name(self.ports.input, &["in.var.", writer.names.name(port.id.0)].concat());
            self.interface.push((false, self.ports.input));
        }
        self.ports.outputs = vec![0; node.outputs.len()];
        // A decoration may only name what is declared before its target.
        let mut order: Vec<_> = node.outputs.iter().enumerate().collect();
        order.sort_by_key(|(_, port)| port.shares_records_with.is_some());
        for (index, port) in order {
            self.ports.outputs[index] = self.output_type(writer, node, port);
        }
    }

    fn output_type(&self, writer: &mut Writer, node: &Node, port: &NodePort) -> Id {
        let (name, base) = port.id;
        let mut decorations = vec![(Decoration::PayloadNodeNameAMDX, node_name(writer, name))];
        if base != 0 {
            decorations.push((Decoration::PayloadNodeBaseIndexAMDX, writer.binary.u32(base)));
        }
        if let Some(size) = port.array_size.filter(|&size| size != u32::MAX) {
            decorations.push((Decoration::PayloadNodeArraySizeAMDX, writer.binary.u32(size)));
        }
        let mut port = port.clone();
        if let Some(owner) = port.shares_records_with.map(|owner| owner as usize) {
            port.max_records = node.outputs[owner].max_records;
            match self.ports.outputs[owner] {
                0 => {
                    _ = writer
                        .fail_at(port.span, "on Vulkan, an output can only share the limit of one that has its own")
                }
                ty => decorations.push((Decoration::NodeSharesPayloadLimitsWithAMDX, ty)),
            }
        }
        let ty = port_type(writer, &port, &decorations);
        if port.allows_sparse_nodes {
            writer.binary.decorate(ty, Decoration::PayloadNodeSparseArrayAMDX, &[]);
        }
        ty
    }
}

/// A new type for a port, with `decorations` that take one id.
fn port_type(writer: &mut Writer, port: &NodePort, decorations: &[(Decoration, Id)]) -> Id {
    let record = record_type(writer, port);
    let most = (Decoration::NodeMaxPayloadsAMDX, writer.binary.u32(port.max_records.unwrap_or(1)));
    let ty = writer.binary.declare(Op::TypeNodePayloadArrayAMDX, None, &[record]);
    for &(decoration, operand) in decorations.iter().chain([&most]) {
        writer.binary.annotate(Op::DecorateId, &[ty, decoration as u32], &[operand]);
    }
    ty
}

fn record_type(writer: &mut Writer, port: &NodePort) -> Id {
    let types = &writer.module.types;
    let record = resource_in(types, port.ty).expect("a port is a resource").element;
    if record == TypeId::VOID {
        return writer.binary.intern(Op::TypeStruct, None, &[]);
    }
    let id = writer.form(record_form(record));
    require_if_narrow(writer, record, Capability::StorageBuffer16BitAccess);
    if port.tracks_sharing {
        writer.binary.decorate_once(id, Decoration::TrackFinishWritingAMDX);
    }
    if let Some((&member, outer)) = port.dispatch_grid.split_last() {
        let owner = outer.iter().fold(record_form(record), |form, &index| form.part(types, index));
        let words = [writer.form(owner), member, Decoration::PayloadDispatchIndirectAMDX as u32];
        writer.binary.annotate_once(Op::MemberDecorate, &words);
    }
    id
}
