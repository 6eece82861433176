//! The table of flags.

use hlslc_ir::RegisterClass;

use super::values::*;
use super::{Action, Flag, Form, Query};
use crate::spirv::BufferLayout;
use crate::{ControlFlow, Emit, LanguageVersion, MatrixOrder, Target};

/// A row is the name, the form if not `Separate`, the values, the help, and what to do.
/// A flag that is `noted` changes how others are read, so the parser looks for it among all the arguments.
macro_rules! flags {
    (|$c:ident, $v:ident| $($name:literal $($form:ident)? [$($values:literal)?] $help:literal => $action:tt)*) => {
        &[$(Flag {
            name: $name,
            values: concat!($($values)?),
            help: $help,
            form: [$(Form::$form,)? Form::Separate][0],
            action: flags!(@action $c $v $action),
        }),*]
    };
    (@action $c:ident $v:ident ignore) => { Action::Ignore };
    (@action $c:ident $v:ident noted) => { Action::Apply(|_, _| Ok(())) };
    (@action $c:ident $v:ident reject) => { Action::Reject };
    (@action $c:ident $v:ident { $body:expr }) => {
        Action::Apply(|$c, #[allow(unused_variables)] $v| {
            $body;
            Ok(())
        })
    };
}

/// Every flag of DXC, and hlslc's own, which start with a second dash.
pub static FLAGS: &[Flag] = flags! { |c, v|
    // What to compile.
    "T" JoinedOrSeparate ["<profile>"] "Stage and shader model, such as ps_6_6, lib_6_3 or rootsig_1_1" => { profile(c, v[0])? }
    "E" JoinedOrSeparate ["<name>"] "Entry point (main)" => { c.options.entry_point = entry_point(v[0])? }
    "spirv" [] "Write SPIR-V instead of DXIL" => { c.options.target = Target::Spirv }
    "D" JoinedOrSeparate ["<name[=value]>"] "Define a macro" => { c.options.defines.push(v[0].into()) }
    "I" JoinedOrSeparate ["<folder>"] "Look for included files here too" => { c.options.include_dirs.push(v[0].into()) }
    "HV" ["<version>"] "Language version: 2016, 2017, 2018, 2021 (the default) or 202x" =>
        { c.options.language = LanguageVersion::from_name(v[0]).ok_or("expected 2016, 2017, 2018, 2021 or 202x")? }
    "Gec" [] "Allow writes to uniforms and the semantics of Direct3D 9; the default language is 2016" =>
        { c.options.is_backward_compatible = true }
    "enable-16bit-types" [] "Make half and the minimum-precision types 16 bits wide" => { c.options.has_16_bit_types = true }
    "Zpr" [] "Store matrices by rows" => { c.options.matrix_order = MatrixOrder::RowMajor }
    "Zpc" [] "Store matrices by columns (the default)" => { c.options.matrix_order = MatrixOrder::ColumnMajor }
    "default-linkage" ["<linkage>"] "Whether a library's functions are internal or external unless marked" =>
        { c.options.exports_by_default = Some(choice(v[0], &[("internal", false), ("external", true)])?) }
    "exports" ["<names>"] "Export only these from a library: a;b;new_name,another=c" => { c.options.exports.push(v[0].into()) }
    "export-shaders-only" [] "Export only a library's shaders" => { c.options.exports_shaders_only = true }
    "enable-payload-qualifiers" [] "Check the access qualifiers of ray payloads (the default from 6.7)" =>
        { c.options.payload_qualifiers = Some(true) }
    "disable-payload-qualifiers" [] "Ignore them" => { c.options.payload_qualifiers = Some(false) }
    "ignore-line-directives" [] "Ignore #line" => { c.options.ignore_line_directives = true }
    "flegacy-macro-expansion" [] "Expand the operands of ## before pasting, as FXC does" =>
        { c.options.legacy_macro_expansion = true }

    // Where the results go.
    "Fo" JoinedOrSeparate ["<file>"] "Write the object" => { c.files.object = Some(v[0].into()) }
    "Fc" JoinedOrSeparate ["<file>"] "Write the object as assembly" => { c.files.listing = Some(v[0].into()) }
    "Fh" JoinedOrSeparate ["<file>"] "Write the object as a C array" => { c.files.header = Some(v[0].into()) }
    "Vn" JoinedOrSeparate ["<name>"] "Name of that array (g_ and the entry point)" =>
        { c.files.header_variable = Some(v[0].into()) }
    "Fe" JoinedOrSeparate ["<file>"] "Write errors and warnings" => { c.files.diagnostics = Some(v[0].into()) }
    "Fre" ["<file>"] "Write the reflection data" =>
        { (c.files.reflection, c.options.dxil.wants_reflection) = (Some(v[0].into()), true) }
    "Frs" ["<file>"] "Write the root signature" => { c.files.root_signature = Some(v[0].into()) }
    "Fsh" ["<file>"] "Write the shader's hash" => { c.files.hash = Some(v[0].into()) }
    "-reflect" ["<file>"] "Write the bindings and layouts as JSON" =>
        { (c.files.interface, c.options.describe) = (Some(v[0].into()), true) }
    "P" [] "Only preprocess, to the input's name with the extension .i" => { c.options.emit = Emit::Preprocessed }
    "Po" [] "The same as -P" => { c.options.emit = Emit::Preprocessed }
    "Fi" JoinedOrSeparate ["<file>"] "Where -P writes" => { c.files.preprocessed = Some(v[0].into()) }
    "encoding" ["<name>"] "Write listings, headers, messages and preprocessed text to files as utf8 (the default), utf16, utf32 or wide" =>
        { c.encoding = encoding(v[0])? }
    "M" [] "Print a make rule for the included files" => { c.files.wants_dependencies = true }
    "MD" [] "Write that rule beside the object, with the extension .d" =>
        { (c.files.wants_dependencies, c.files.dependencies) = (true, c.files.dependencies.take().or(Some(String::new()))) }
    "MF" JoinedOrSeparate ["<file>"] "Write that rule" =>
        { (c.files.wants_dependencies, c.files.dependencies) = (true, Some(v[0].into())) }
    "MT" ["<target>"] "Name that rule's target" => { c.files.dependency_target = Some(v[0].into()) }
    "MP" [] "Add an empty rule for each header, so that Make copes when one is deleted" => { c.files.has_phony_headers = true }
    "H" [] "List the included files" => { c.report.show_includes = true }
    "Vi" [] "The same as -H" => { c.report.show_includes = true }
    "-emit" ["<stage>"] "Print tokens, ast or ir, and stop" =>
        { c.options.emit = choice(v[0], &[("tokens", Emit::Tokens), ("ast", Emit::Ast), ("ir", Emit::Ir)])? }
    "ast-dump" [] "The same as --emit ast" => { c.options.emit = Emit::Ast }
    "-timings" [] "Print how long each stage took" => { c.options.timings = true }
    "ftime-report" [] "The same as --timings" => { c.options.timings = true }
    "Qunused-arguments" [] "Only warn of an argument that is not known" => noted
    "help" [] "Print this text" => { c.query = Some(Query::Help) }
    "?" [] "The same as -help" => { c.query = Some(Query::Help) }
    "version" [] "Print the version" => { c.query = Some(Query::Version) }

    // Optimisation.
    "Od" [] "Do not optimise" => { c.options.optimize = false }
    "O0" [] "The same as -Od" => { c.options.optimize = false }
    "O1" [] "The same as -O3" => { c.options.optimize = true }
    "O2" [] "The same as -O3" => { c.options.optimize = true }
    "O3" [] "Optimise (the default)" => { c.options.optimize = true }
    "Gis" [] "Keep to IEEE arithmetic, as if every value were precise" => { c.options.ieee_strict = true }
    "ffinite-math-only" [] "Assume that no float is NaN or infinite" => { c.options.spirv.finite_math_only = true }
    "fno-finite-math-only" [] "Do not assume that" => { c.options.spirv.finite_math_only = false }
    "denorm" JoinedOrSeparate ["<mode>"] "Denormal floats: any (the default), preserve or ftz" => { denormals(c, v[0])? }
    "Zi" [] "Add debug information" => { debug(c)? }
    "Zs" [] "Make a slim PDB for DXIL, with the sources and arguments from which a debugger rebuilds the rest" => { slim_debug(c) }
    "Fd" JoinedOrSeparate ["<file>"] "Write the PDB; in a folder that ends in a slash, it is named for the hash" =>
        { c.files.pdb = Some(v[0].into()) }
    "Zss" [] "Make the hash, and so the PDB's name, cover the source too" => { c.options.dxil.hashes_source = true }
    "Zsb" [] "Make it cover the code alone (the default), and name a PDB even without -Zi" => { c.options.dxil.names_pdb = true }
    "Qpdb_in_private" [] "Keep the PDB in the object, as its private data" => { c.options.dxil.keeps_pdb_in_private = true }
    "Qembed_debug" [] "Keep debug information in the object, as -Zi does without -Fd" => { c.embeds_debug = Some(true) }
    "Qstrip_debug" [] "Keep it out" => { c.embeds_debug.get_or_insert(false) }

    // Diagnostics.
    "W" Joined ["<name>"] "Turn a warning on; also -Wno-name, -Werror=name and -Wno-error=name" => { warning(c, v[0]) }
    "WX" [] "Treat warnings as errors" => { c.options.warnings.as_errors = true }
    "no-warnings" [] "Show no warnings" => { c.options.warnings.silent = true }
    "ferror-limit=" Joined ["<count>"] "Show at most this many errors, or all for 0 (the default)" =>
        { c.report.error_limit = number(v[0])? }
    "fdiagnostics-format=" Joined ["<format>"] "Write diagnostics as clang (the default), msvc, json or sarif" =>
        { c.report.format = diagnostics_format(v[0])? }
    "fdiagnostics-color" [] "Draw diagnostics as for a terminal" => { c.report.color = Some(true) }
    "fdiagnostics-color=" Joined ["<when>"] "Do so always, never or auto (the default)" =>
        { c.report.color = choice(v[0], &[("always", Some(true)), ("never", Some(false)), ("auto", None)])? }
    "fdiagnostics-show-option" [] "Name each warning's flag and each error's code (the default)" => { c.report.show_groups = true }
    "fno-diagnostics-show-option" [] "Do not name them" => { c.report.show_groups = false }

    // Direct3D.
    "rootsig-define" ["<macro>"] "Take the root signature from a macro" => { c.options.root_signature_macro = Some(v[0].into()) }
    "force-rootsig-ver" JoinedOrSeparate ["<version>"] "Root signature version: rootsig_1_0 or rootsig_1_1 (the default)" =>
        { c.options.dxil.root_signature_1_0 = is_root_signature_1_0(v[0])? }
    "auto-binding-space" ["<space>"] "Space, or descriptor set, of resources that have no register" =>
        { (c.options.dxil.auto_binding_space, c.options.spirv.bindings.default_space) = (Some(number(v[0])?), number(v[0])?) }
    "flegacy-resource-reservation" [] "Unused resources keep their registers from others" =>
        { c.options.dxil.reserves_unused_registers = true }
    "all-resources-bound" [] "Promise that every resource is bound" => { c.options.dxil.all_resources_bound = true }
    "res-may-alias" [] "Resources may overlap" => { c.options.dxil.resources_may_alias = true }
    "Gfa" [] "Mark each if that has no attribute as [flatten]" => { c.options.control_flow = Some(ControlFlow::Avoid) }
    "Gfp" [] "Mark each as [branch]" => { c.options.control_flow = Some(ControlFlow::Prefer) }
    "pack-optimized" [] "Pack signatures tightly" =>
        { (c.options.dxil.packs_optimally, c.options.spirv.locations.pack) = (true, true) }
    "pack-prefix-stable" [] "Pack signatures in order (the default)" => { c.options.dxil.packs_optimally = false }
    "Qstrip_reflect" [] "Leave the reflection data out of the object" => { c.options.dxil.strips_reflection = true }
    "Qkeep_reflect_in_dxil" [] "Keep it in spite of -Qstrip_reflect" => noted
    "Qstrip_rootsignature" [] "Leave the root signature out of the object" => { c.options.dxil.strips_root_signature = true }
    "Vd" [] "Do not sign the container, or check inline SPIR-V" =>
        { skip_validation(&mut c.options) }

    // Editing a container.
    "dumpbin" [] "The input is a DXIL container, to disassemble or to edit" => { c.files.edits.reads_container = true }
    "extractrootsignature" [] "Write only the root signature to the object file" => { c.files.edits.extracts_root_signature = true }
    "setrootsignature" JoinedOrSeparate ["<file>"] "Give the shader the root signature in that container" =>
        { c.files.edits.new_root_signature = Some(v[0].into()) }
    "verifyrootsignature" JoinedOrSeparate ["<file>"] "Check the shader against the root signature in that container" =>
        { c.files.edits.root_signature_to_verify = Some(v[0].into()) }
    "setlinkversion" JoinedOrSeparate ["<file>"] "Give a library the compiler version of that one, so that DXC links the two" =>
        { c.files.edits.link_version = Some(v[0].into()) }
    "setprivate" JoinedOrSeparate ["<file>"] "Add that file as private data" => { c.files.edits.new_private_data = Some(v[0].into()) }
    "getprivate" JoinedOrSeparate ["<file>"] "Write the private data" => { c.files.edits.private_data = Some(v[0].into()) }
    "Qstrip_priv" [] "Remove the private data" => { c.strips_private_data = true }

    // Vulkan.
    "fspv-target-env=" Joined ["<env>"] "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5" =>
        { c.options.spirv.target_env = target_env(v[0])? }
    "fvk-use-dx-layout" [] "Lay out buffers as Direct3D does" => { c.options.spirv.layout = BufferLayout::Direct3d }
    "fvk-use-gl-layout" [] "Lay out buffers by strict std140 and std430" => { c.options.spirv.layout = BufferLayout::OpenGl }
    "fvk-use-scalar-layout" [] "Align members to their scalars" => { c.options.spirv.layout = BufferLayout::Scalar }
    "fvk-b-shift" ["<shift> <space>"] "Add to the bindings of b registers in a space, or in all" =>
        { shift(c, RegisterClass::ConstantBuffer, v)? }
    "fvk-t-shift" ["<shift> <space>"] "The same for t registers" => { shift(c, RegisterClass::ShaderResource, v)? }
    "fvk-u-shift" ["<shift> <space>"] "The same for u registers" => { shift(c, RegisterClass::UnorderedAccess, v)? }
    "fvk-s-shift" ["<shift> <space>"] "The same for s registers" => { shift(c, RegisterClass::Sampler, v)? }
    "fvk-auto-shift-bindings" [] "Shift resources that have no register too" => { c.options.spirv.bindings.auto_shift = true }
    "fvk-bind-register" ["<register> <space> <binding> <set>"] "Place the resource at a register" => { bind_register(c, v)? }
    "vkbr" ["<register> <space> <binding> <set>"] "The same as -fvk-bind-register" => { bind_register(c, v)? }
    "fvk-bind-globals" ["<binding> <set>"] "Place $Globals" => { c.options.spirv.bindings.globals = Some(slot(v)?) }
    "fvk-bind-resource-heap" ["<binding> <set>"] "Place ResourceDescriptorHeap" =>
        { c.options.spirv.bindings.resource_heap = Some(slot(v)?) }
    "fvk-bind-sampler-heap" ["<binding> <set>"] "Place SamplerDescriptorHeap" =>
        { c.options.spirv.bindings.sampler_heap = Some(slot(v)?) }
    "fvk-bind-counter-heap" ["<binding> <set>"] "Place the counters of the heap's buffers" =>
        { c.options.spirv.bindings.counter_heap = Some(slot(v)?) }
    "fspv-use-descriptor-heap" [] "Reach the descriptor heaps through SPV_EXT_descriptor_heap" =>
        { c.options.spirv.bindings.has_native_heaps = true }
    "fspv-use-emulated-heap" [] "Bind the descriptor heaps as arrays (the default)" =>
        { c.options.spirv.bindings.has_native_heaps = false }
    "fvk-stage-io-order=" Joined ["<order>"] "Assign locations by decl (the default) or alpha" =>
        { c.options.spirv.locations.alphabetical = choice(v[0], &[("decl", false), ("alpha", true)])? }
    "fvk-invert-y" [] "Negate SV_Position.y on output" => { c.options.spirv.invert_y = true }
    "fvk-use-dx-position-w" [] "Invert SV_Position.w on input to a pixel shader" => { c.options.spirv.invert_w = true }
    "fvk-support-nonzero-base-instance" [] "Count SV_InstanceID from the draw's first instance" =>
        { c.options.spirv.subtract_base_instance = true }
    "fvk-support-nonzero-base-vertex" [] "Count SV_VertexID from the draw's first vertex" =>
        { c.options.spirv.subtract_base_vertex = true }
    "fspv-extension=" Joined ["<name>"] "Allow only the extensions so named; KHR is all of Khronos's" =>
        { c.options.spirv.extensions.push(v[0].into()) }
    "fspv-debug=" Joined ["<kind>"] "Add file, source, line, tool, rich or vulkan[-with-source] information" =>
        { spirv_debug(c, v[0])? }
    "fspv-entrypoint-name=" Joined ["<name>"] "Name of the entry point in the module" =>
        { c.options.spirv.entry_point_name = Some(v[0].into()) }
    "fspv-reflect" [] "Add semantics and HLSL types for reflection" => { c.options.spirv.reflect = true }
    "fspv-flatten-resource-arrays" [] "Give each element of a resource array its own binding" =>
        { c.options.spirv.bindings.flatten_arrays = true }
    "fspv-preserve-bindings" [] "Keep unused resources" => { c.options.spirv.preserve_bindings = true }
    "fspv-preserve-interface" [] "Keep unused inputs and outputs" => { c.options.spirv.preserve_interface = true }
    "fspv-enable-maximal-reconvergence" [] "Ask for maximal reconvergence" => { c.options.spirv.maximal_reconvergence = true }
    "fspv-use-vulkan-memory-model" [] "Use the Vulkan memory model" => { c.options.spirv.vulkan_memory_model = true }
    "fspv-use-unknown-image-format" [] "Give storage images the format Unknown" => { c.options.spirv.unknown_image_format = true }
    "fspv-use-legacy-buffer-matrix-order" [] "Read matrices from raw buffers by rows" =>
        { c.options.spirv.legacy_buffer_matrix_order = true }
    "fcgl" [] "With -spirv, the same as -Od; the module is still legal" => { c.options.optimize = false }
    "fspv-max-id" ["<hex>"] "Largest id that the module may use" => { c.options.spirv.max_id = Some(hexadecimal(v[0])?) }

    // Flags that cannot change what a shader computes or how it is bound.
    "nologo" [] "there is no banner" => ignore
    "v" [] "there is nothing more to say" => ignore
    "verbose" [] "there is nothing more to say" => ignore
    "preserve-intermediate-values" [] "-Od with debug information keeps the value of every variable" => ignore
    "Cc" [] "listings have one style" => ignore
    "Ni" [] "listings have one style" => ignore
    "No" [] "listings have one style" => ignore
    "Lx" [] "listings have one style" => ignore
    "Ges" [] "the language is always strict" => ignore
    "Qsource_in_debug_module" [] "debug information always has the source" => ignore
    "Qstrip_reflect_from_dxil" [] "reflection data always has a part of its own" => ignore
    "validator-version" ["<version>"] "hlslc signs the container itself, in the form of validator 1.9" => ignore
    "no-legacy-cbuf-layout" [] "DXC ignores it too" => ignore
    "not_use_legacy_cbuf_load" [] "DXC ignores it too" => ignore
    "enable-lifetime-markers" [] "it tunes LLVM" => ignore
    "disable-lifetime-markers" [] "it tunes LLVM" => ignore
    "force-zero-store-lifetimes" [] "it tunes LLVM" => ignore
    "fnew-inlining-behavior" [] "it tunes LLVM" => ignore
    "fdisable-loc-tracking" [] "it tunes LLVM" => ignore
    "disable-exception-handling" [] "it tunes LLVM" => ignore
    "memdep-block-scan-limit" ["<count>"] "it tunes LLVM" => ignore
    "opt-enable" ["<pass>"] "it tunes LLVM" => ignore
    "opt-disable" ["<pass>"] "it tunes LLVM" => ignore
    "opt-select" ["<pass> <variant>"] "it tunes LLVM" => ignore
    "fspv-reduce-load-size" [] "only the members that are used are ever loaded" => ignore
    "fspv-fix-func-call-arguments" [] "the arguments of calls are always valid" => ignore

    "precise-output" ["<semantic>"] "declare the output precise in the source" => reject
    "import-binding-table" JoinedOrSeparate ["<file>"] "give the registers in the source" => reject
    "binding-table-define" ["<macro>"] "give the registers in the source" => reject
    "Oconfig=" Joined ["<passes>"] "run spirv-opt on the output" => reject
    "metal" [] "the targets are SPIR-V and DXIL" => reject
    "Odump" [] "the passes are fixed" => reject
    "ftime-trace" Joined [] "use --timings" => reject
    "verify" Joined [] "it is for DXC's own tests" => reject
    "link" [] "hlslc reads source only" => reject
    "recompile" [] "hlslc reads source only" => reject
};

fn skip_validation(options: &mut crate::Options) {
    options.dxil.skips_signing = true;
    options.spirv.trusts_inline = true;
}
