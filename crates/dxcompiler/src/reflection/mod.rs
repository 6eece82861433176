//! The reflection interfaces of `d3d12shader.h`, over what [`hlslc_container`] reads.
//!
//! Only a shader and a library count references. Their buffers, variables, types and functions are plain C++ objects,
//! which live as long as their owner. A look-up that fails gives an object too, whose `GetDesc` fails.

mod buffers;
mod library;
mod shader;

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use hlslc_container::reflection::Reflection;
use windows_core::{HRESULT, IUnknown};

pub use buffers::{Buffer, BufferNumbers, Type, TypeDescription, Variable, VariableNumbers};
pub use library::{Function, FunctionDescription, ID3D12LibraryReflection, LibraryNumbers};
pub use shader::{ID3D12ShaderReflection, ShaderDescription};

use crate::abi::{E_INVALIDARG, Narrow, Out, Outcome, S_OK, c_string};

pub(crate) fn object(reflection: Reflection) -> IUnknown {
    match reflection {
        Reflection::Shader(shader) => shader::Shader::new(*shader).into(),
        Reflection::Library(library) => library::Library::new(library).into(),
    }
}

/// The addresses of a plain C++ object's methods, in the order of the header. The object starts with a pointer to it.
#[repr(transparent)]
struct Methods<const COUNT: usize>([*const (); COUNT]);

// SAFETY: they are the addresses of functions.
unsafe impl<const COUNT: usize> Sync for Methods<COUNT> {}

/// A description that starts with a name, as most do.
#[repr(C)]
pub struct Description<T> {
    pub name: *const c_char,
    pub numbers: T,
}

/// A list whose items a caller may ask for by index or by name.
struct Named<T>(Vec<(CString, T)>);

impl<T> Named<T> {
    const EMPTY: Self = Self(Vec::new());

    fn new<U>(items: Vec<(String, U)>, convert: impl Fn(U) -> T) -> Self {
        Self(items.into_iter().map(|(name, item)| (c_string(&name), convert(item))).collect())
    }

    fn at(&self, index: u32) -> Option<&(CString, T)> {
        self.0.get(index as usize)
    }

    fn called(&self, name: Narrow) -> Option<&(CString, T)> {
        self.0.iter().find(|item| Some(&*item.0) == name.read())
    }
}

fn describe<T>(out: Out<T>, description: Outcome<T>) -> HRESULT {
    let written = description.and_then(|description| Ok(MaybeUninit::write(out.ok_or(E_INVALIDARG)?, description)));
    written.err().unwrap_or(S_OK)
}

fn describe_named<T: Copy>(out: Out<Description<T>>, item: Outcome<&(CString, T)>) -> HRESULT {
    describe(out, item.map(|(name, numbers)| Description { name: name.as_ptr(), numbers: *numbers }))
}
