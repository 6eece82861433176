//! A cursor is a unit's main file or a declaration in it. What is inside a function has none.

use std::ffi::c_char;
use std::sync::Arc;

use hlslc_ide::{Kind, Symbol};
use widestring::WideChar;
use windows_core::{HRESULT, IUnknown, Interface, implement, interface};

use super::location::{Extent, IDxcSourceLocation, IDxcSourceRange, Location};
use super::{File, Unused};
use crate::abi::*;

#[interface("1467b985-288d-4d2a-80c1-ef89c42c40bc")]
pub unsafe trait IDxcCursor: IUnknown {
    pub fn GetExtent(&self, range: Out<Option<IDxcSourceRange>>) -> HRESULT;
    pub fn GetLocation(&self, location: Out<Option<IDxcSourceLocation>>) -> HRESULT;
    pub fn GetKind(&self, kind: Out<u32>) -> HRESULT;
    pub fn GetKindFlags(&self, flags: Out<u32>) -> HRESULT;
    pub fn GetSemanticParent(&self, parent: Unused) -> HRESULT;
    pub fn GetLexicalParent(&self, parent: Unused) -> HRESULT;
    pub fn GetCursorType(&self, ty: Out<Option<IDxcType>>) -> HRESULT;
    pub fn GetNumArguments(&self, count: Unused) -> HRESULT;
    pub fn GetArgumentAt(&self, index: i32, argument: Unused) -> HRESULT;
    pub fn GetReferencedCursor(&self, cursor: Unused) -> HRESULT;
    pub fn GetDefinitionCursor(&self, cursor: Unused) -> HRESULT;
    pub fn FindReferencesInFile(
        &self,
        file: Unused,
        skipped: u32,
        most: u32,
        count: Unused,
        cursors: Unused,
    ) -> HRESULT;
    pub fn GetSpelling(&self, name: Out<*mut c_char>) -> HRESULT;
    pub fn IsEqualTo(&self, other: Unused, is_equal: Unused) -> HRESULT;
    pub fn IsNull(&self, is_null: Out<Bool>) -> HRESULT;
    pub fn IsDefinition(&self, is_definition: Unused) -> HRESULT;
    pub fn GetDisplayName(&self, name: Out<*mut WideChar>) -> HRESULT;
    pub fn GetQualifiedName(&self, has_template_arguments: Bool, name: Out<*mut WideChar>) -> HRESULT;
    pub fn GetFormattedName(&self, formatting: u32, name: Out<*mut WideChar>) -> HRESULT;
    pub fn GetChildren(&self, skipped: u32, most: u32, count: Out<u32>, cursors: Out<*mut IDxcCursor>) -> HRESULT;
    pub fn GetSnappedChild(&self, location: Unused, cursor: Unused) -> HRESULT;
}

#[interface("2ec912fd-b144-4a15-ad0d-1c5439c81e46")]
pub unsafe trait IDxcType: IUnknown {
    pub fn GetSpelling(&self, name: Out<*mut c_char>) -> HRESULT;
    pub fn IsEqualTo(&self, other: Unused, is_equal: Unused) -> HRESULT;
    pub fn GetKind(&self, kind: Unused) -> HRESULT;
}

/// `DxcCursorKind`.
pub mod kind {
    pub const OTHER_DECLARATION: u32 = 1;
    pub const STRUCT: u32 = 2;
    pub const ENUM: u32 = 5;
    pub const FIELD: u32 = 6;
    pub const ENUMERATOR: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const VARIABLE: u32 = 9;
    pub const TYPEDEF: u32 = 20;
    pub const METHOD: u32 = 21;
    pub const NAMESPACE: u32 = 22;
    pub const TRANSLATION_UNIT: u32 = 300;
}

#[implement(IDxcCursor)]
pub(super) struct Cursor {
    file: Arc<File>,
    /// The index of the declaration among its siblings, after those of the declarations around it.
    path: Vec<usize>,
}

impl Cursor {
    pub fn of_file(file: &Arc<File>) -> Self {
        Self { file: file.clone(), path: Vec::new() }
    }

    /// The declarations around it, the outermost first, and then its own.
    fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.path.iter().scan(&self.file.symbols, |siblings, &index| {
            let symbol = &siblings[index];
            *siblings = &symbol.children;
            Some(symbol)
        })
    }

    /// `None` for the file.
    fn symbol(&self) -> Option<&Symbol> {
        self.symbols().last()
    }

    fn name(&self) -> &str {
        self.symbol().map_or(&self.file.name, |symbol| &symbol.name)
    }

    /// Empty unless it is a function.
    fn parameter_list(&self) -> String {
        let function = self.symbol().filter(|symbol| matches!(symbol.kind, Kind::Function | Kind::Method));
        function.map(|function| format!("({})", function.parameter_types.join(", "))).unwrap_or_default()
    }

    fn qualified_name(&self) -> String {
        let scopes = self.symbols().take(self.path.len().saturating_sub(1));
        let scopes = scopes.filter(|scope| matches!(scope.kind, Kind::Namespace | Kind::Struct));
        scopes.map(|scope| format!("{}::", scope.name)).collect::<String>() + self.name()
    }
}

impl IDxcCursor_Impl for Cursor_Impl {
    unsafe fn GetExtent(&self, range: Out<Option<IDxcSourceRange>>) -> HRESULT {
        let bytes = self.symbol().map_or(0..self.file.text.len(), |symbol| symbol.range.clone());
        give_object(range, || Ok(Extent(self.file.clone(), bytes).into()))
    }

    unsafe fn GetLocation(&self, location: Out<Option<IDxcSourceLocation>>) -> HRESULT {
        let offset = self.symbol().map_or(0, |symbol| symbol.name_range.start);
        give_object(location, || Ok(Location(self.file.clone(), offset).into()))
    }

    unsafe fn GetKind(&self, kind: Out<u32>) -> HRESULT {
        give(kind, || {
            Ok(match self.symbol().map(|symbol| symbol.kind) {
                None => kind::TRANSLATION_UNIT,
                Some(Kind::Struct) => kind::STRUCT,
                Some(Kind::Enum) => kind::ENUM,
                Some(Kind::Field) => kind::FIELD,
                Some(Kind::Enumerator) => kind::ENUMERATOR,
                Some(Kind::Function) => kind::FUNCTION,
                Some(Kind::Variable | Kind::Constant) => kind::VARIABLE,
                Some(Kind::Type) => kind::TYPEDEF,
                Some(Kind::Method) => kind::METHOD,
                Some(Kind::Namespace) => kind::NAMESPACE,
                Some(_) => kind::OTHER_DECLARATION,
            })
        })
    }

    unsafe fn GetKindFlags(&self, flags: Out<u32>) -> HRESULT {
        const DECLARATION: u32 = 0x1;
        const TRANSLATION_UNIT: u32 = 0x40;
        give(flags, || Ok(if self.path.is_empty() { TRANSLATION_UNIT } else { DECLARATION }))
    }

    unsafe fn GetCursorType(&self, ty: Out<Option<IDxcType>>) -> HRESULT {
        give_object(ty, || {
            let name = match self.symbol() {
                Some(Symbol { kind: Kind::Struct | Kind::Enum | Kind::Type, .. }) => self.qualified_name(),
                Some(Symbol { kind: Kind::Function | Kind::Method, name, detail: Some(signature), .. }) => {
                    let result = signature.split_once(&format!("{name}(")).map_or("", |(result, _)| result);
                    format!("{result}{}", self.parameter_list())
                }
                symbol => symbol.and_then(|symbol| symbol.detail.clone()).unwrap_or_default(),
            };
            Ok(TypeName(name).into())
        })
    }

    unsafe fn GetSpelling(&self, name: Out<*mut c_char>) -> HRESULT {
        give(name, || task_string(self.name()))
    }

    unsafe fn IsNull(&self, is_null: Out<Bool>) -> HRESULT {
        give(is_null, || Ok(false.into()))
    }

    unsafe fn GetDisplayName(&self, name: Out<*mut WideChar>) -> HRESULT {
        give(name, || basic_string(&(self.name().to_owned() + &self.parameter_list())))
    }

    unsafe fn GetQualifiedName(&self, _has_template_arguments: Bool, name: Out<*mut WideChar>) -> HRESULT {
        give(name, || basic_string(&self.qualified_name()))
    }

    unsafe fn GetFormattedName(&self, _formatting: u32, name: Out<*mut WideChar>) -> HRESULT {
        give(name, || {
            basic_string(&match self.symbol() {
                Some(Symbol { kind: Kind::Function | Kind::Method, detail: Some(signature), .. }) => signature.clone(),
                Some(Symbol { detail: Some(ty), name, .. }) => format!("{ty} {name}"),
                _ => self.name().to_owned(),
            })
        })
    }

    unsafe fn GetChildren(&self, skipped: u32, most: u32, count: Out<u32>, cursors: Out<*mut IDxcCursor>) -> HRESULT {
        give(cursors, || {
            let count = count.ok_or(E_POINTER)?;
            let symbols = self.symbol().map_or(&self.file.symbols, |symbol| &symbol.children);
            let indices = (0..symbols.len()).filter(|&index| symbols[index].kind != Kind::Macro);
            let child = |index| Cursor { file: self.file.clone(), path: [&self.path[..], &[index]].concat() };
            let children = indices.skip(skipped as usize).take(most as usize).map(child);
            let pointers: Vec<_> = children.map(|child| IDxcCursor::from(child).into_raw()).collect();
            count.write(pointers.len() as u32);
            Ok(task_memory(&pointers)?.cast())
        })
    }

    not_implemented! {
        GetSemanticParent(Unused);
        GetLexicalParent(Unused);
        GetNumArguments(Unused);
        GetArgumentAt(i32, Unused);
        GetReferencedCursor(Unused);
        GetDefinitionCursor(Unused);
        FindReferencesInFile(Unused, u32, u32, Unused, Unused);
        IsEqualTo(Unused, Unused);
        IsDefinition(Unused);
        GetSnappedChild(Unused, Unused);
    }
}

#[implement(IDxcType)]
struct TypeName(String);

impl IDxcType_Impl for TypeName_Impl {
    unsafe fn GetSpelling(&self, name: Out<*mut c_char>) -> HRESULT {
        give(name, || task_string(&self.0))
    }

    not_implemented! {
        IsEqualTo(Unused, Unused);
        GetKind(Unused);
    }
}
