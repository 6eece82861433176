//! The sources and arguments in a PDB, or in a container with debug information.
//!
//! The two interfaces differ mostly in their strings: the first gives a `BSTR`, and the second a blob. The
//! second also asks for the PDBs of linked libraries and for the data of other toolchains, which DXC never writes.

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard};

use hlslc_container::DebugInfo;
use widestring::WideChar;
use windows_core::{HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::*;
use crate::blob::{self, IDxcBlob, IDxcBlobUtf8, IDxcBlobWide};
use crate::container::{container_in, parse};
use crate::includes::as_dxc_spells;
use crate::version::{IDxcVersionInfo, IDxcVersionInfo2, Recorded};

#[interface("e6c9647e-9d6a-4c3b-b94c-524b5a6c343d")]
pub unsafe trait IDxcPdbUtils: IUnknown {
    pub fn Load(&self, data: Ref<IDxcBlob>) -> HRESULT;
    pub fn GetSourceCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetSource(&self, index: u32, source: Out<Option<IDxcBlobUtf8>>) -> HRESULT;
    pub fn GetSourceName(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetFlagCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetFlag(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetArgCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetArg(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetArgPairCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetArgPair(&self, index: u32, name: Out<*mut WideChar>, value: Out<*mut WideChar>) -> HRESULT;
    pub fn GetDefineCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetDefine(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetTargetProfile(&self, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetEntryPoint(&self, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetMainFileName(&self, text: Out<*mut WideChar>) -> HRESULT;
    pub fn GetHash(&self, hash: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn GetName(&self, text: Out<*mut WideChar>) -> HRESULT;
    pub fn IsFullPDB(&self) -> i32;
    pub fn GetFullPDB(&self, pdb: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn GetVersionInfo(&self, version: Out<Option<IDxcVersionInfo>>) -> HRESULT;
    pub fn SetCompiler(&self, compiler: Ref<IUnknown>) -> HRESULT;
    pub fn CompileForFullPDB(&self, result: Out<Option<IUnknown>>) -> HRESULT;
    pub fn OverrideArgs(&self, pairs: *const c_void, count: u32) -> HRESULT;
    pub fn OverrideRootSignature(&self, text: Wide) -> HRESULT;
}

#[interface("4315d938-f369-4f93-95a2-252017cc3807")]
pub unsafe trait IDxcPdbUtils2: IUnknown {
    pub fn Load(&self, data: Ref<IDxcBlob>) -> HRESULT;
    pub fn GetSourceCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetSource(&self, index: u32, source: Out<Option<IDxcBlobUtf8>>) -> HRESULT;
    pub fn GetSourceName(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetLibraryPDBCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetLibraryPDB(&self, index: u32, pdb: Out<Option<IUnknown>>, name: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetFlagCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetFlag(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetArgCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetArg(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetArgPairCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetArgPair(&self, index: u32, name: Out<Option<IDxcBlobWide>>, value: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetDefineCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetDefine(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetTargetProfile(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetEntryPoint(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetMainFileName(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetHash(&self, hash: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn GetName(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetVersionInfo(&self, version: Out<Option<IDxcVersionInfo>>) -> HRESULT;
    pub fn GetCustomToolchainID(&self, id: Out<u32>) -> HRESULT;
    pub fn GetCustomToolchainData(&self, data: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn GetWholeDxil(&self, dxil: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn IsFullPDB(&self) -> i32;
    pub fn IsPDBRef(&self) -> i32;
}

#[implement(IDxcPdbUtils, IDxcPdbUtils2)]
#[derive(Default)]
pub(crate) struct PdbUtils(Mutex<State>);

#[derive(Default)]
struct State {
    info: DebugInfo,
    main_file: String,
    /// The whole command line.
    words: Vec<String>,
    /// The same without the profile, the entry point and the macros.
    flags: Vec<String>,
    defines: Vec<String>,
    hash: Option<IDxcBlob>,
    /// Whether it has the debug module.
    is_full: bool,
}

impl State {
    fn new(blob: &IDxcBlob) -> Outcome<Self> {
        let container = parse(blob)?;
        let mut state = Self {
            info: DebugInfo::of(&container).map_err(|_| E_FAIL)?,
            hash: container.part(b"HASH").map(blob::binary),
            is_full: container.part(b"ILDB").is_some(),
            ..Self::default()
        };
        for (name, _) in &mut state.info.sources {
            *name = as_dxc_spells(name);
        }
        state.main_file = state.info.sources.first().map(|source| source.0.clone()).unwrap_or_default();
        for (flag, value) in &state.info.arguments {
            let words =
                [format!("-{flag}"), value.clone()].into_iter().filter(|word| !matches!(word.as_str(), "" | "-"));
            state.words.extend(words.clone());
            match flag.as_str() {
                "D" => state.defines.push(value.clone()),
                "E" | "T" => {}
                _ => state.flags.extend(words),
            }
        }
        Ok(state)
    }

    fn version(&self) -> Outcome<IDxcVersionInfo> {
        let recorded = Recorded(self.info.compiler.clone().ok_or(E_FAIL)?);
        Ok((*IDxcVersionInfo2::from(recorded)).clone())
    }

    /// Whether any debug information is in a PDB elsewhere.
    fn is_reference(&self) -> bool {
        !self.is_full && self.info.sources.is_empty()
    }
}

impl PdbUtils {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    fn load(&self, data: Option<&IDxcBlob>) -> Outcome {
        *self.state() = State::default();
        *self.state() = State::new(&container_in(data.ok_or(E_POINTER)?)?)?;
        Ok(())
    }

    fn give_pair<T>(
        &self,
        index: u32,
        name: Out<T>,
        value: Out<T>,
        give_text: fn(Out<T>, Outcome<&String>) -> HRESULT,
    ) -> HRESULT {
        let state = self.state();
        let pair = item(&state.info.arguments, index);
        let status = give_text(name, pair.map(|pair| &pair.0));
        if status.is_ok() { give_text(value, pair.map(|pair| &pair.1)) } else { status }
    }
}

fn item<T>(list: &[T], index: u32) -> Outcome<&T> {
    list.get(index as usize).ok_or(E_INVALIDARG)
}

/// Here and below, an empty text is null.
fn give_basic(out: Out<*mut WideChar>, text: Outcome<&String>) -> HRESULT {
    give(out, || if text?.is_empty() { Ok(std::ptr::null_mut()) } else { basic_string(text?) })
}

fn give_wide(out: Out<Option<IDxcBlobWide>>, text: Outcome<&String>) -> HRESULT {
    give(out, || Ok(if text?.is_empty() { None } else { Some(blob::wide(text?)) }))
}

impl IDxcPdbUtils_Impl for PdbUtils_Impl {
    unsafe fn Load(&self, data: Ref<IDxcBlob>) -> HRESULT {
        guard(|| self.load(data.as_ref()))
    }

    unsafe fn GetSourceCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().info.sources.len() as u32))
    }

    unsafe fn GetSource(&self, index: u32, source: Out<Option<IDxcBlobUtf8>>) -> HRESULT {
        give_object(source, || Ok(blob::utf8(&item(&self.state().info.sources, index)?.1)))
    }

    unsafe fn GetSourceName(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, item(&self.state().info.sources, index).map(|source| &source.0))
    }

    unsafe fn GetFlagCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().flags.len() as u32))
    }

    unsafe fn GetFlag(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, item(&self.state().flags, index))
    }

    unsafe fn GetArgCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().words.len() as u32))
    }

    unsafe fn GetArg(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, item(&self.state().words, index))
    }

    unsafe fn GetArgPairCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().info.arguments.len() as u32))
    }

    unsafe fn GetArgPair(&self, index: u32, name: Out<*mut WideChar>, value: Out<*mut WideChar>) -> HRESULT {
        self.give_pair(index, name, value, give_basic)
    }

    unsafe fn GetDefineCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().defines.len() as u32))
    }

    unsafe fn GetDefine(&self, index: u32, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, item(&self.state().defines, index))
    }

    unsafe fn GetTargetProfile(&self, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, Ok(&self.state().info.profile))
    }

    unsafe fn GetEntryPoint(&self, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, Ok(&self.state().info.entry_point))
    }

    unsafe fn GetMainFileName(&self, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, Ok(&self.state().main_file))
    }

    unsafe fn GetHash(&self, hash: Out<Option<IDxcBlob>>) -> HRESULT {
        give(hash, || Ok(self.state().hash.clone()))
    }

    unsafe fn GetName(&self, text: Out<*mut WideChar>) -> HRESULT {
        give_basic(text, Ok(&self.state().info.pdb_name))
    }

    unsafe fn IsFullPDB(&self) -> i32 {
        self.state().is_full.into()
    }

    unsafe fn GetFullPDB(&self, pdb: Out<Option<IDxcBlob>>) -> HRESULT {
        give(pdb, || Err(E_NOTIMPL))
    }

    unsafe fn GetVersionInfo(&self, version: Out<Option<IDxcVersionInfo>>) -> HRESULT {
        give_object(version, || self.state().version())
    }

    unsafe fn CompileForFullPDB(&self, result: Out<Option<IUnknown>>) -> HRESULT {
        give(result, || Err(E_NOTIMPL))
    }

    not_implemented! {
        SetCompiler(Ref<IUnknown>);
        OverrideArgs(*const c_void, u32);
        OverrideRootSignature(Wide);
    }
}

impl IDxcPdbUtils2_Impl for PdbUtils_Impl {
    unsafe fn Load(&self, data: Ref<IDxcBlob>) -> HRESULT {
        guard(|| self.load(data.as_ref()))
    }

    unsafe fn GetSourceCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().info.sources.len() as u32))
    }

    unsafe fn GetSource(&self, index: u32, source: Out<Option<IDxcBlobUtf8>>) -> HRESULT {
        give_object(source, || Ok(blob::utf8(&item(&self.state().info.sources, index)?.1)))
    }

    unsafe fn GetSourceName(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, item(&self.state().info.sources, index).map(|source| &source.0))
    }

    unsafe fn GetLibraryPDBCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(0))
    }

    unsafe fn GetLibraryPDB(
        &self,
        _index: u32,
        pdb: Out<Option<IUnknown>>,
        _name: Out<Option<IDxcBlobWide>>,
    ) -> HRESULT {
        give(pdb, || Err(E_INVALIDARG))
    }

    unsafe fn GetFlagCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().flags.len() as u32))
    }

    unsafe fn GetFlag(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, item(&self.state().flags, index))
    }

    unsafe fn GetArgCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().words.len() as u32))
    }

    unsafe fn GetArg(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, item(&self.state().words, index))
    }

    unsafe fn GetArgPairCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().info.arguments.len() as u32))
    }

    unsafe fn GetArgPair(
        &self,
        index: u32,
        name: Out<Option<IDxcBlobWide>>,
        value: Out<Option<IDxcBlobWide>>,
    ) -> HRESULT {
        self.give_pair(index, name, value, give_wide)
    }

    unsafe fn GetDefineCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.state().defines.len() as u32))
    }

    unsafe fn GetDefine(&self, index: u32, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, item(&self.state().defines, index))
    }

    unsafe fn GetTargetProfile(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, Ok(&self.state().info.profile))
    }

    unsafe fn GetEntryPoint(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, Ok(&self.state().info.entry_point))
    }

    unsafe fn GetMainFileName(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, Ok(&self.state().main_file))
    }

    unsafe fn GetHash(&self, hash: Out<Option<IDxcBlob>>) -> HRESULT {
        give(hash, || Ok(self.state().hash.clone()))
    }

    unsafe fn GetName(&self, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_wide(text, Ok(&self.state().info.pdb_name))
    }

    unsafe fn GetVersionInfo(&self, version: Out<Option<IDxcVersionInfo>>) -> HRESULT {
        give_object(version, || self.state().version())
    }

    unsafe fn GetCustomToolchainID(&self, id: Out<u32>) -> HRESULT {
        give(id, || Ok(0))
    }

    unsafe fn GetCustomToolchainData(&self, data: Out<Option<IDxcBlob>>) -> HRESULT {
        give(data, || Ok(None))
    }

    unsafe fn GetWholeDxil(&self, dxil: Out<Option<IDxcBlob>>) -> HRESULT {
        give(dxil, || Ok(None))
    }

    unsafe fn IsFullPDB(&self) -> i32 {
        self.state().is_full.into()
    }

    unsafe fn IsPDBRef(&self) -> i32 {
        self.state().is_reference().into()
    }
}
