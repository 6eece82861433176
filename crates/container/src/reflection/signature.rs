//! A shader's inputs and outputs, with one parameter for each row of an element.

use crate::Result;
use crate::budget::Budget;
use crate::entry::Element;

/// The `D3D_NAME` of each of DXIL's kinds of semantic. Tessellation factors depend on the domain too.
const SYSTEM_VALUES: [u32; 31] =
    [0, 6, 8, 1, 4, 5, 2, 3, 0, 0, 7, 0, 10, 9, 66, 70, 64, 65, 68, 67, 69, 0, 0, 0, 0, 0, 0, 0, 23, 24, 25];
const EDGE_FACTOR: u32 = 25;
const INSIDE_FACTOR: u32 = 26;
/// By the domain: none, lines, triangles and quads.
const EDGE_FACTORS: [u32; 4] = [0, 15, 13, 11];
const INSIDE_FACTORS: [u32; 4] = [0, 0, 14, 12];

const ALL_COMPONENTS: u8 = 0xf;

/// The numbers of `D3D12_SIGNATURE_PARAMETER_DESC`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Parameter {
    pub semantic_index: u32,
    pub register: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub mask: u8,
    /// The components that an input reads, or that an output never writes.
    pub usage_mask: u8,
    pub stream: u32,
    pub least_precision: u32,
}

/// What the parameters of one signature have in common.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub is_input: bool,
    pub domain: u32,
    /// Without a record, every component counts as used.
    pub records_usage: bool,
}

impl Signature {
    pub fn read<'a>(
        self,
        elements: impl Iterator<Item = Element<'a>>,
        budget: &Budget,
    ) -> Result<Vec<(String, Parameter)>> {
        let mut parameters = Vec::new();
        for element in elements {
            let first = self.first_row(element);
            for (index, row) in element.semantic_indices.operands().zip(0..) {
                let mut name = budget.name(Some(element.semantic))?;
                if element.system_value != 0 {
                    name.make_ascii_uppercase();
                }
                let register = first.register.wrapping_add(row);
                parameters.push((name, Parameter { semantic_index: index.number(), register, ..first }));
            }
        }
        Ok(parameters)
    }

    fn first_row(self, element: Element) -> Parameter {
        let register = element.register;
        let column = if register == u32::MAX { 0 } else { element.first_column % 4 };
        let mask = ((1 << element.columns.min(4)) - 1) << column & ALL_COMPONENTS;
        let used = if self.records_usage { (element.used_columns as u8) << column } else { mask };
        let (component_type, least_precision) = component(element.component);
        let system_value = match element.system_value {
            EDGE_FACTOR => EDGE_FACTORS.get(self.domain as usize),
            INSIDE_FACTOR => INSIDE_FACTORS.get(self.domain as usize),
            kind => SYSTEM_VALUES.get(kind as usize),
        };
        Parameter {
            semantic_index: 0,
            register,
            system_value: system_value.copied().unwrap_or(0),
            component_type,
            mask,
            usage_mask: if self.is_input { used } else { !used & ALL_COMPONENTS },
            stream: element.stream,
            least_precision,
        }
    }
}

/// The `D3D_REGISTER_COMPONENT_TYPE` and the `D3D_MIN_PRECISION` of one of DXIL's component types.
fn component(component: u32) -> (u32, u32) {
    const UNSIGNED: u32 = 1;
    const SIGNED: u32 = 2;
    const FLOAT: u32 = 3;
    match component {
        1 | 5 => (UNSIGNED, 0),
        2 => (SIGNED, 4),
        3 => (UNSIGNED, 5),
        4 => (SIGNED, 0),
        8 => (FLOAT, 1),
        9 => (FLOAT, 0),
        _ => (0, 0),
    }
}
