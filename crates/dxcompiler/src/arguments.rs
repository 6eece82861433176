//! Lists of arguments.

use std::sync::Mutex;

use widestring::{WideCString, WideChar};
use windows_core::{HRESULT, IUnknown, implement, interface};

use crate::abi::{E_INVALIDARG, Narrow, Outcome, Wide, guard, items, lock};

#[interface("73effe2a-70dc-45f8-9690-eff64c02429d")]
pub unsafe trait IDxcCompilerArgs: IUnknown {
    pub fn GetArguments(&self) -> *const *const WideChar;
    pub fn GetCount(&self) -> u32;
    pub fn AddArguments(&self, arguments: *const Wide, count: u32) -> HRESULT;
    pub fn AddArgumentsUTF8(&self, arguments: *const Narrow, count: u32) -> HRESULT;
    pub fn AddDefines(&self, defines: *const Define, count: u32) -> HRESULT;
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define<'a> {
    pub name: Wide<'a>,
    pub value: Wide<'a>,
}

/// `start` is null or points to `count` strings.
pub(crate) unsafe fn read(start: *const Wide, count: u32) -> Outcome<Vec<String>> {
    // SAFETY: as above.
    unsafe { items(start, count as usize) }?.iter().map(|word| word.read().ok_or(E_INVALIDARG)).collect()
}

/// `-D` and a definition for each. `start` is null or points to `count` of them.
unsafe fn read_defines(start: *const Define, count: u32) -> Outcome<Vec<String>> {
    let mut words = Vec::new();
    // SAFETY: as above.
    for Define { name, value } in unsafe { items(start, count as usize) }? {
        let value = value.read().map(|value| format!("={value}"));
        words.extend(["-D".to_owned(), name.read().ok_or(E_INVALIDARG)? + &value.unwrap_or_default()]);
    }
    Ok(words)
}

/// A command line, as `BuildArguments` and the older compilers take it.
pub(crate) struct Pieces<'a> {
    pub source_name: Wide<'a>,
    pub entry_point: Wide<'a>,
    pub profile: Wide<'a>,
    pub arguments: (*const Wide<'a>, u32),
    pub defines: (*const Define<'a>, u32),
}

impl Pieces<'_> {
    /// The entry point and the profile replace any among the arguments. Each list is null or has its length.
    pub unsafe fn join(self) -> Outcome<Vec<String>> {
        let mut words = Vec::from_iter(self.source_name.read());
        let mut replaced = Vec::new();
        for (letter, value) in [('E', self.entry_point), ('T', self.profile)] {
            if let Some(value) = value.read().filter(|value| !value.is_empty()) {
                words.extend([format!("-{letter}"), value]);
                replaced.push(letter);
            }
        }
        // SAFETY: as above.
        let mut arguments = unsafe { read(self.arguments.0, self.arguments.1) }?.into_iter();
        while let Some(argument) = arguments.next() {
            match argument.strip_prefix(['-', '/']).and_then(|flag| flag.strip_prefix(&replaced[..])) {
                Some("") => _ = arguments.next(),
                Some(value) if !value.contains('/') => {}
                _ => words.push(argument),
            }
        }
        // SAFETY: as above.
        words.extend(unsafe { read_defines(self.defines.0, self.defines.1) }?);
        Ok(words)
    }
}

#[implement(IDxcCompilerArgs)]
#[derive(Default)]
pub(crate) struct Arguments(Mutex<List>);

#[derive(Default)]
struct List {
    words: Vec<WideCString>,
    /// To each of the words.
    pointers: Vec<*const WideChar>,
}

// SAFETY: the pointers lead to the words, which it owns.
unsafe impl Send for List {}

impl Arguments {
    pub fn extend(&self, words: Vec<String>) {
        let list = &mut *lock(&self.0);
        for word in words {
            list.pointers.push(list.words.push_mut(WideCString::from_str_truncate(word)).as_ptr());
        }
    }
}

impl IDxcCompilerArgs_Impl for Arguments_Impl {
    unsafe fn GetArguments(&self) -> *const *const WideChar {
        lock(&self.0).pointers.as_ptr()
    }

    unsafe fn GetCount(&self) -> u32 {
        lock(&self.0).pointers.len() as u32
    }

    unsafe fn AddArguments(&self, arguments: *const Wide, count: u32) -> HRESULT {
        // SAFETY: the caller has that many.
        guard(|| unsafe { read(arguments, count) }.map(|words| self.extend(words)))
    }

    unsafe fn AddArgumentsUTF8(&self, arguments: *const Narrow, count: u32) -> HRESULT {
        guard(|| {
            let text = |word: &Narrow| Ok(word.read().ok_or(E_INVALIDARG)?.to_string_lossy().into_owned());
            // SAFETY: the caller has that many.
            self.extend(unsafe { items(arguments, count as usize) }?.iter().map(text).collect::<Outcome<_>>()?);
            Ok(())
        })
    }

    unsafe fn AddDefines(&self, defines: *const Define, count: u32) -> HRESULT {
        // SAFETY: the caller has that many.
        guard(|| unsafe { read_defines(defines, count) }.map(|words| self.extend(words)))
    }
}
