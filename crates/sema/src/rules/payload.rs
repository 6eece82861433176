//! The access qualifiers of ray payloads: whatever a stage reads, an earlier one writes, and the reverse.

use super::Rules;
use crate::*;

/// Each stage, and those whose writes it can see. The caller is both first and last.
const PRODUCERS: [(PayloadStages, PayloadStages); 4] = {
    let before_hit = PayloadStages::CALLER.union(PayloadStages::ANY_HIT);
    [
        (PayloadStages::ANY_HIT, before_hit),
        (PayloadStages::CLOSEST_HIT, before_hit),
        (PayloadStages::MISS, before_hit),
        (PayloadStages::CALLER, PayloadStages::all()),
    ]
};

pub(super) fn check(rules: &mut Rules) {
    let types = &rules.program.types;
    let is_payload =
        |ty| matches!(types[ty], Type::Struct(id) if types.structs[id].attributes.has(AttributeKind::RayPayload));
    for structure in types.structs.values() {
        let needs_qualifiers =
            rules.options.has_payload_qualifiers && structure.attributes.has(AttributeKind::RayPayload);
        for field in &structure.fields {
            let Annotations { payload_reads: reads, payload_writes: writes, .. } = field.annotations;
            if reads.is_none() && writes.is_none() {
                let is_covered = !needs_qualifiers || field.is_base || is_payload(field.ty);
                rules.require(is_covered, field.span, "each field of a ray payload", "needs access qualifiers");
                continue;
            }
            rules.require(
                !is_payload(field.ty),
                field.span,
                "a field that is itself a payload",
                "cannot have access qualifiers",
            );
            let (reads, writes) = (reads.unwrap_or_default(), writes.unwrap_or_default());
            let readers = PRODUCERS.iter().filter(|(reader, _)| reads.contains(*reader));
            let visible = readers.clone().fold(PayloadStages::empty(), |all, &(_, producers)| all | producers);
            rules.require(
                readers.clone().all(|&(_, producers)| writes.intersects(producers)),
                field.span,
                "this field",
                "is read by a stage before any writes it",
            );
            rules.require(
                visible.contains(writes),
                field.span,
                "this field",
                "is written by a stage after which none reads it",
            );
        }
    }
}
