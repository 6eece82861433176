//! HLSL's intrinsics, resource methods, built-in structs and constants, declared in HLSL.
//!
//! The files in `hlsl/` are cut into declarations and indexed by name when the crate is built, so nothing is
//! parsed until a shader names it. The README describes their notation.

mod hash;
pub mod headers;

/// A run of [`TEXT`] or of [`DECLARATIONS`]. The tables hold no pointers, which would be relocated at start-up.
#[derive(Clone, Copy)]
struct Run(u32, u32);

impl Run {
    fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.1 as usize
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

struct Entry {
    name: Run,
    /// Empty unless the name is a method's.
    owner: Run,
    is_type: bool,
    documentation: Run,
    declarations: Run,
}

const TEXT: &str = include_str!(concat!(env!("OUT_DIR"), "/text.hlsl"));

// `ENTRIES`, `DECLARATIONS`, and `SLOTS`: a hash table of entry numbers and tags, where a collision takes the next free slot.
include!(concat!(env!("OUT_DIR"), "/index.rs"));

fn find(owner: &str, name: &str) -> Option<&'static Entry> {
    let (first, wanted) = hash::of(owner, name);
    let slots = (first..).map(|slot| SLOTS[slot % SLOTS.len()]);
    let entries = slots.map_while(|(number, tag)| Some((ENTRIES.get(usize::from(number))?, tag)));
    let mut likely = entries.filter_map(|(entry, tag)| (tag == wanted).then_some(entry));
    likely.find(|entry| entry.name.text() == name && entry.owner.text() == owner)
}

/// The text of each declaration of `name`, which includes its namespace: overloads, a type or a constant.
pub fn declarations(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    methods("", name)
}

/// The overloads of a method of the object type `owner`, each written as a free function without `this`.
pub fn methods(owner: &str, name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let declarations = find(owner, name).map_or(&[][..], |entry| &DECLARATIONS[entry.declarations.range()]);
    declarations.iter().map(|declaration| declaration.text())
}

/// The name of the op that a declaration is an alias of.
pub fn alias(declaration: &str) -> Option<&str> {
    Some(declaration.split_once("alias(__builtin_hlsl_")?.1.split_once(')')?.0)
}

/// A function's declaration up to the end of its parameters, on one line and without attributes.
pub fn head(declaration: &str) -> String {
    let pieces =
        declaration.split("[[").map(|piece| piece.split_once("]]").map_or(piece, |(_, after)| after.trim_start()));
    let text: String = pieces.collect();
    let head = text.split_inclusive(')').next().unwrap_or_default();
    head.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `name`, without any namespace, is a struct or a typedef.
pub fn is_type(name: &str) -> bool {
    // The parser asks about every name in a shader. This small table stays in the cache, and rules out nearly all.
    let lengths = name.bytes().next().map_or(0, |first| TYPE_LENGTHS[usize::from(first) % TYPE_LENGTHS.len()]);
    lengths >> (name.len() % 32) & 1 != 0 && find("", name).is_some_and(|entry| entry.is_type)
}

/// By the first letter of a type's name, a bit for each length that such a name has. Both wrap around.
static TYPE_LENGTHS: [u32; 64] = {
    let mut lengths = [0; 64];
    let mut index = 0;
    while index < ENTRIES.len() {
        let Entry { name: Run(start, end), is_type, .. } = ENTRIES[index];
        if is_type {
            lengths[TEXT.as_bytes()[start as usize] as usize % lengths.len()] |= 1 << ((end - start) % 32);
        }
        index += 1;
    }
    lengths
};

/// The doc comment of a name. `owner` is empty unless it is a method's.
pub fn documentation(owner: &str, name: &str) -> Option<&'static str> {
    find(owner, name).map(|entry| entry.documentation.text()).filter(|text| !text.is_empty())
}

/// The names that a shader can use: the methods of `owner`, or if that is empty all the others.
pub fn names(owner: &str) -> impl Iterator<Item = &'static str> {
    let entries = ENTRIES.iter().filter(move |entry| entry.owner.text() == owner);
    let declared = entries.filter(|entry| !entry.declarations.range().is_empty());
    declared.map(|entry| entry.name.text()).filter(|name| !name.starts_with("__"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_names_the_same_declaration() {
        let by_name: Vec<_> = declarations("GroupMemoryBarrier").collect();
        assert_eq!(by_name.len(), 1);
        assert_eq!(by_name, declarations("__builtin_hlsl_group_memory_barrier").collect::<Vec<_>>());
    }

    #[test]
    fn optional_parameters_make_overloads() {
        assert_eq!(methods("Texture2D", "Sample").count(), 4);
    }

    #[test]
    fn a_cube_takes_no_offset() {
        assert_eq!(methods("TextureCube", "Sample").count(), 3);
        assert!(methods("TextureCube", "GatherRed").all(|text| !text.contains("offset")));
    }

    #[test]
    fn a_sampled_texture_takes_no_sampler() {
        assert_eq!(methods("vk::SampledTexture2D", "GatherRed").count(), 5);
        assert!(methods("vk::SampledTexture2D", "GatherRed").all(|text| !text.contains("sampler")));
    }

    #[test]
    fn types_are_told_from_functions() {
        assert!(is_type("RayDesc") && !is_type("sin") && !is_type("Nothing"));
    }

    #[test]
    fn every_function_is_documented() {
        let is_function = |name: &&str| declarations(name).any(|text| text.contains('('));
        let missing: Vec<_> = names("").filter(is_function).filter(|name| documentation("", name).is_none()).collect();
        assert_eq!(missing, [""; 0]);
    }
}
