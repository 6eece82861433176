//! Writes calls of a function, one for each scalar type that its template takes.

use super::shader::{dimensions, element};
use super::signature::{Parameter, Signature};

#[derive(Clone)]
pub struct Call {
    pub owner: String,
    pub name: String,
    /// The names of the parameters.
    pub parameters: Vec<String>,
    /// Declares the arguments, makes the call and uses its results.
    pub statement: String,
}

const FLOATS: [&str; 2] = ["float", "half"];
const INTEGERS: [&str; 6] = ["int", "uint", "int16_t", "uint16_t", "int64_t", "uint64_t"];
const SHAPES: [&str; 3] = ["", "3", "2x3"];

/// What a template parameter of a class may be, as a scalar or another name, and a shape.
fn choices(class: &str, function: &str) -> Vec<(&'static str, &'static str)> {
    let scalars: Vec<&str> = match class.trim_end_matches('s') {
        "Float" => FLOATS.into(),
        "Real" => [&FLOATS[..], &["double"]].concat(),
        "Integer" if function.starts_with("pack_") => INTEGERS[..4].into(),
        "Integer" | "StrictInteger" => INTEGERS.into(),
        "Signed" => vec!["int", "int16_t"],
        "Atomic" => vec!["int", "uint", "int64_t", "uint64_t"],
        "Numeric" => [&FLOATS[..], &["double"], &INTEGERS].concat(),
        "Any" => [&FLOATS[..], &["double", "bool"], &INTEGERS].concat(),
        "Word" => vec!["float", "int", "uint"],
        "Short" => vec!["half", "int16_t", "uint16_t"],
        "Record" => vec!["Record"],
        "int" => vec!["3", "2", "4"],
        "typename" => vec!["float3", "half", "int64_t2", "float2x3"],
        _ => panic!("the class {class} is unknown"),
    };
    let is_read_from_input = function.contains("Attribute");
    match class.ends_with('s') {
        true if is_read_from_input => vec![("float", "3")],
        true => (0..scalars.len().max(3)).map(|at| (scalars[at % scalars.len()], SHAPES[at % 3])).collect(),
        false => scalars.into_iter().map(|scalar| (scalar, "")).collect(),
    }
}

/// The arguments that cannot be just any value of their type.
fn special_argument(signature: &Signature, parameter: &Parameter, ty: &str) -> Option<String> {
    let argument = match (signature.name.as_str(), parameter.name.as_str()) {
        (_, "sampler" | "then" | "otherwise") if ty.starts_with("Sampler") => return Some(format!("the{ty}")),
        (_, "destination") => return Some(format!("shared_{ty}")),
        (_, "offset" | "offset2" | "offset3" | "offset4") if ty != "uint" => return Some(format!("({ty})1")),
        (_, "texture") if signature.owner.ends_with("Array") => "theTextureArray",
        (_, "texture") => "theTexture",
        (_, "scene") => "theScene",
        (_, "query") => "theQuery",
        (_, "hit") => "dx::HitObject::MakeNop()",
        (_, "alignment") => "8",
        ("Barrier", "memory") => "UAV_MEMORY",
        ("Barrier", "resource") => "Out",
        ("Barrier", "semantics") => "DEVICE_SCOPE",
        ("DispatchMesh", "payload") => "shared_Record",
        ("GetAttributeAtVertex", "input") => "flat",
        ("GetAttributeAtVertex", "vertex") => "1",
        ("LoadLocalRootTableConstant", _) => "4",
        (_, "input") => "varying",
        ("vk::ReadClock", _) => "vk::SubgroupScope",
        (name, _) if name.contains("execution_mode") => "1",
        _ => return None,
    };
    Some(argument.to_owned())
}

/// Spells out a type of the library's notation.
fn concrete_type(ty: &str, owner: &str, generics: &[(&str, (&str, &str))]) -> String {
    let generic = |name: &str| generics.iter().find(|generic| generic.0 == name).map(|generic| generic.1);
    if let Some((scalar, like)) = ty.strip_prefix("Like<").and_then(|rest| rest.strip_suffix('>')?.split_once(", ")) {
        return format!("{scalar}{}", generic(like).expect("it is a template parameter").1);
    }
    let (axes, layers) = dimensions(owner);
    let vector = |scalar: &str, length| if length == 1 { scalar.to_owned() } else { format!("{scalar}{length}") };
    let ty = ty.replace("Component<Element>", "float");
    let words = ty.split_inclusive(['<', '>', ',', ' ']).map(|piece| {
        let word = piece.trim_end_matches(['<', '>', ',', ' ']);
        let meaning = match word {
            "Element" => element(owner).to_owned(),
            "Location" => vector("float", axes + layers),
            "Gradient" => vector("float", axes),
            "Offset" => vector("int", axes),
            "SignedPosition" => vector("int", axes + layers),
            "MipPosition" => vector("int", axes + layers + 1),
            _ => generic(word).map_or(word.to_owned(), |(scalar, shape)| format!("{scalar}{shape}")),
        };
        meaning + &piece[word.len()..]
    });
    words.collect()
}

/// A statement that makes a value reach the output.
fn use_value(ty: &str, value: &str) -> String {
    match ty {
        "void" => format!("{value};"),
        "Record" => format!("put({value}.value);"),
        "dx::HitObject" => format!("put({value}.IsHit());"),
        "BuiltInTrianglePositions" => format!("put({value}.p2);"),
        "SamplerState" => format!("put(theTexture.SampleLevel({value}, 0, 0));"),
        "SamplerComparisonState" => format!("put(theTexture.SampleCmpLevelZero({value}, 0, 0));"),
        _ if ty.ends_with("_packed") => format!("put((uint){value});"),
        _ if ty.contains("Records<") => format!("{value}.OutputComplete();"),
        _ if ty.contains("NodeOutput") => format!("put({value}.IsValid());"),
        _ => format!("{ty} result = {value}; put(result);"),
    }
}

pub fn instances(signature: &Signature) -> Vec<Call> {
    let choices: Vec<_> = signature.generics.iter().map(|(class, _)| choices(class, &signature.name)).collect();
    let mut calls: Vec<Call> = Vec::new();
    for at in 0..choices.iter().map(Vec::len).max().unwrap_or(1) {
        // Each parameter starts at another of its choices, so that the sizes of a matrix differ.
        let generics = signature.generics.iter().zip(&choices).enumerate();
        let generics: Vec<_> =
            generics.map(|(skip, ((_, name), choices))| (&name[..], choices[(at + skip) % choices.len()])).collect();
        let statement = statement(signature, &generics);
        if calls.iter().all(|call| call.statement != statement) {
            let parameters = signature.parameters.iter().map(|parameter| parameter.name.clone()).collect();
            calls.push(Call { owner: signature.owner.clone(), name: signature.name.clone(), parameters, statement });
        }
    }
    calls
}

fn statement(signature: &Signature, generics: &[(&str, (&str, &str))]) -> String {
    let Signature { owner, name, parameters, .. } = signature;
    let concrete = |ty: &str| concrete_type(ty, owner, generics);
    let [mut before, mut after] = [String::new(), String::new()];
    let mut arguments = Vec::new();
    for (parameter, at) in parameters.iter().zip(0..) {
        let ty = concrete(&parameter.ty);
        arguments.push(special_argument(signature, parameter, &ty).unwrap_or_else(|| {
            before += &format!("{ty} a{at} = ({ty})Zero.Load({}); ", 4 * at);
            if parameter.name == "status" {
                after += &format!(" put(CheckAccessFullyMapped(a{at}));");
            } else if parameter.is_written {
                after += &format!(" {{ {} }}", use_value(&ty, &format!("a{at}")));
            }
            format!("a{at}")
        }));
    }
    let arguments = arguments.join(", ");
    // A type that no argument shows is given in angle brackets.
    let is_deduced = |generic: &str| parameters.iter().any(|parameter| parameter.ty.contains(generic));
    let explicit =
        generics.iter().find(|generic| !is_deduced(generic.0)).map(|generic| format!("<{}>", concrete(generic.0)));
    let call = match name.as_str() {
        "operator[]" => format!("object[{arguments}]"),
        _ => format!(
            "{}{name}{}({arguments})",
            if owner.is_empty() { "" } else { "object." },
            explicit.unwrap_or_default()
        ),
    };
    format!("{before}{}{after}", use_value(&concrete(&signature.result), &call))
}
