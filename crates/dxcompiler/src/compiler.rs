//! The compiler's three interfaces, around one compilation.

use std::ffi::c_void;
use std::sync::LazyLock;

use hlslc::arguments::Encoding;
use hlslc::{Command, Emit, Output, SourceText, Target};
use hlslc_container::disassemble;
use widestring::{WideCString, WideChar};
use windows_core::{GUID, HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::{
    DXC_E_IR_VERIFICATION_FAILED, E_FAIL, E_INVALIDARG, Out, S_OK, Wide, give_as, give_object, offer, task_memory,
};
use crate::arguments::{self, Define, Pieces};
use crate::blob::{self, Buffer, IDxcBlob, IDxcBlobEncoding};
use crate::includes::{IDxcIncludeHandler, Resolver};
use crate::result::{IDxcOperationResult, IDxcResult, Results, kind};
use crate::version::{IDxcVersionInfo2, IDxcVersionInfo3, Versioned};

/// What a source without a name is called.
const DEFAULT_NAME: &str = "hlsl.hlsl";

/// Many programs make a compiler for each shader, so the work on headers is shared by the whole process. This keeps no
/// files: each compilation asks its handler for them, and a header is replayed only if the handler gives the same text.
static SHARED: LazyLock<hlslc::Compiler<NoFiles>> = LazyLock::new(|| hlslc::Compiler::new(hlslc::no_includes));

type NoFiles = fn(&str) -> Option<SourceText>;

#[interface("8c210bf3-011f-4422-8d70-6f9acb8db617")]
pub unsafe trait IDxcCompiler: IUnknown {
    pub fn Compile(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT;
    pub fn Preprocess(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT;
    pub fn Disassemble(&self, object: Ref<IDxcBlob>, text: Out<Option<IDxcBlobEncoding>>) -> HRESULT;
}

#[interface("a005a9d9-b8bb-4594-b5c9-0e633bec4d37")]
pub unsafe trait IDxcCompiler2: IDxcCompiler {
    pub fn CompileWithDebug(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
        pdb_name: Out<*mut WideChar>,
        pdb: Out<Option<IDxcBlob>>,
    ) -> HRESULT;
}

#[interface("228b4687-5a6a-4730-900c-9702b2203f54")]
pub unsafe trait IDxcCompiler3: IUnknown {
    pub fn Compile(
        &self,
        source: Option<&Buffer>,
        arguments: *const Wide,
        argument_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        iid: Option<&GUID>,
        result: Out<*mut c_void>,
    ) -> HRESULT;
    pub fn Disassemble(&self, object: Option<&Buffer>, iid: Option<&GUID>, result: Out<*mut c_void>) -> HRESULT;
}

#[implement(IDxcCompiler2, IDxcCompiler3, IDxcVersionInfo2, IDxcVersionInfo3)]
pub(crate) struct Compiler;

impl Versioned for Compiler_Impl {}

impl IDxcCompiler_Impl for Compiler_Impl {
    unsafe fn Compile(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT {
        // SAFETY: the arguments are the caller's.
        unsafe {
            self.CompileWithDebug(
                source,
                source_name,
                entry_point,
                profile,
                arguments,
                argument_count,
                defines,
                define_count,
                includes,
                result,
                None,
                None,
            )
        }
    }

    unsafe fn Preprocess(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT {
        let pieces = Pieces {
            source_name,
            entry_point: Wide::default(),
            profile: Wide::default(),
            arguments: (arguments, argument_count),
            defines: (defines, define_count),
        };
        give_object(result, || {
            // SAFETY: the caller's lists have those lengths.
            let mut words = unsafe { pieces.join() }?;
            words.splice(..0, ["-P", "-Fi", "preprocessed.hlsl"].map(str::to_owned));
            let source = source.as_ref().ok_or(E_INVALIDARG)?.text();
            Ok(compile(source, &words, includes.as_ref(), Debug::Apart).into_operation())
        })
    }

    unsafe fn Disassemble(&self, object: Ref<IDxcBlob>, text: Out<Option<IDxcBlobEncoding>>) -> HRESULT {
        give_object(text, || {
            let listing = disassemble(object.as_ref().ok_or(E_INVALIDARG)?.bytes());
            Ok((*blob::utf8(&listing.map_err(|_| DXC_E_IR_VERIFICATION_FAILED)?)).clone())
        })
    }
}

impl IDxcCompiler2_Impl for Compiler_Impl {
    unsafe fn CompileWithDebug(
        &self,
        source: Ref<IDxcBlob>,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        result: Out<Option<IDxcOperationResult>>,
        pdb_name: Out<*mut WideChar>,
        pdb: Out<Option<IDxcBlob>>,
    ) -> HRESULT {
        let pieces = Pieces {
            source_name,
            entry_point,
            profile,
            arguments: (arguments, argument_count),
            defines: (defines, define_count),
        };
        let pdb_name = pdb_name.map(|out| out.write(std::ptr::null_mut()));
        let debug = if pdb.is_some() { Debug::Apart } else { Debug::Embedded };
        let mut pdb_blob = None;
        let status = give_object(result, || {
            // SAFETY: the caller's lists have those lengths.
            let words = unsafe { pieces.join() }?;
            let results = compile(source.as_ref().ok_or(E_INVALIDARG)?.text(), &words, includes.as_ref(), debug);
            if let Some(output) = results.find(kind::PDB) {
                if let (Some(out), Some(name)) = (pdb_name, &output.name) {
                    *out = task_memory(WideCString::from_str_truncate(name).as_slice_with_nul())?;
                }
                pdb_blob = Some(output.blob.clone());
            }
            Ok(results.into_operation())
        });
        offer(pdb, pdb_blob);
        status
    }
}

impl IDxcCompiler3_Impl for Compiler_Impl {
    unsafe fn Compile(
        &self,
        source: Option<&Buffer>,
        arguments: *const Wide,
        argument_count: u32,
        includes: Ref<IDxcIncludeHandler>,
        iid: Option<&GUID>,
        result: Out<*mut c_void>,
    ) -> HRESULT {
        give_as(iid, result, || {
            // SAFETY: the caller has that many.
            let words = unsafe { arguments::read(arguments, argument_count) }?;
            let source = source.ok_or(E_INVALIDARG)?;
            let source = blob::decode(source.bytes()?, source.code_page);
            Ok(IDxcResult::from(compile(source, &words, includes.as_ref(), Debug::Apart)))
        })
    }

    unsafe fn Disassemble(&self, object: Option<&Buffer>, iid: Option<&GUID>, result: Out<*mut c_void>) -> HRESULT {
        give_as(iid, result, || {
            Ok(IDxcResult::from(match disassemble(object.ok_or(E_INVALIDARG)?.bytes()?) {
                Ok(listing) => {
                    let mut results = Results::new(S_OK, kind::DISASSEMBLY);
                    results.add(kind::DISASSEMBLY, &blob::utf8(&listing), None);
                    results
                }
                Err(error) => Results::of_object(Err((DXC_E_IR_VERIFICATION_FAILED, error.to_string()))),
            }))
        })
    }
}

/// Where the information of `-Zi` goes if no flag says. It is embedded when the caller cannot be given a PDB.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Debug {
    Embedded,
    Apart,
}

fn compile(source: SourceText, words: &[String], includes: Option<&IDxcIncludeHandler>, debug: Debug) -> Results {
    let mut command = match Command::parse_for_library(words) {
        Ok(command) => command,
        Err(message) => return Results::of_object(Err((E_INVALIDARG, message))),
    };
    let options = &mut command.options;
    options.listing = false;
    options.dxil.wants_reflection = options.target == Target::Dxil;
    if let Some(settings) = &mut options.dxil_debug {
        settings.is_embedded = command.embeds_debug.unwrap_or(debug == Debug::Embedded);
    }
    if command.files.wants_dependencies {
        options.emit = Emit::Preprocessed;
    }
    let name = command.input.as_deref().unwrap_or(DEFAULT_NAME);
    let output = SHARED.compile_with(name, source, options, &Resolver(includes), &mut |_| true);
    results_of(&command, name, &output)
}

fn results_of(command: &Command, name: &str, output: &Output) -> Results {
    let files = &command.files;
    let text = |text: &str| match command.encoding {
        Encoding::Utf8 => IDxcBlob::clone(&blob::utf8(text)),
        Encoding::Utf16 | Encoding::Utf32 => IDxcBlob::clone(&blob::wide(text)),
    };
    let preprocessed = Some(files.preprocessed_for(name));
    let (primary, contents, file) = match command.options.emit {
        _ if files.wants_dependencies => {
            let target = files.dependency_target.as_deref().or(files.object.as_deref()).unwrap_or(name);
            match hlslc_diagnostics::make_rule(target, &output.dependencies(), files.has_phony_headers) {
                Ok(rule) => (kind::TEXT, text(&rule), &files.object),
                Err(message) => return Results::of_object(Err((E_FAIL, message))),
            }
        }
        Emit::Object | Emit::RootSignature => {
            (kind::OBJECT, blob::binary(output.object.as_deref().unwrap_or_default()), &files.object)
        }
        Emit::Preprocessed => (kind::HLSL, text(output.text.as_deref().unwrap_or_default()), &preprocessed),
        Emit::Tokens | Emit::Ast | Emit::Ir | Emit::Analysis => {
            (kind::TEXT, text(output.text.as_deref().unwrap_or_default()), &files.object)
        }
    };
    let mut results = Results::new(if output.succeeded() { S_OK } else { E_FAIL }, primary);
    results.add(primary, &contents, file.as_ref());

    let mut messages: String = command.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    messages += &hlslc_diagnostics::render(&output.diagnostics, &output.sources, (&command.report).into());
    results.add(kind::ERRORS, &text(&messages), files.diagnostics.as_ref());
    let remarks = if command.report.show_includes { hlslc_diagnostics::include_tree(output) } else { String::new() };
    results.add(kind::REMARKS, &text(&remarks), None);
    if command.options.timings {
        results.add(kind::TIME_REPORT, &text(&hlslc_diagnostics::timings(output)), None);
    }

    let hash = output.hash.map(|hash| command.options.dxil.hash_record(hash));
    for (kind, bytes, name) in [
        (kind::PDB, output.pdb.as_ref().map(|pdb| &pdb.bytes), output.pdb.as_ref().map(|pdb| &pdb.name)),
        (kind::SHADER_HASH, hash.as_ref(), files.hash.as_ref()),
        (kind::REFLECTION, output.reflection.as_ref(), files.reflection.as_ref()),
        (kind::ROOT_SIGNATURE, output.root_signature.as_ref(), files.root_signature.as_ref()),
    ] {
        if let Some(bytes) = bytes {
            results.add(kind, &blob::binary(bytes), name);
        }
    }
    results
}
