//! Hands the tokens of a large first header from one compilation to the next.
//!
//! Most shaders of a project open with the same header, and reach little of it. Copying all its tokens would cost more
//! than reading those that are reached, so a finished compilation leaves its array behind, cut back to that header.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlslc_source::Shift;

use crate::{Recording, Token};

const MAX_SPARES: usize = 8;

/// A recording whose tokens start a compilation's, as a replay has put them there.
pub struct Opening {
    pub recording: Arc<Recording>,
    pub(crate) shift: Shift,
    pub(crate) spares: Spares,
}

impl Opening {
    pub(crate) fn recycle(self, mut tokens: Vec<Token>) {
        tokens.truncate(self.recording.token_count());
        let mut spares = self.spares.lock();
        spares.truncate(MAX_SPARES - 1);
        spares.push_front(Spare { recording: self.recording, shift: self.shift, tokens });
    }
}

struct Spare {
    recording: Arc<Recording>,
    shift: Shift,
    tokens: Vec<Token>,
}

/// The arrays that no compilation is using, the newest first. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Spares(Arc<Mutex<VecDeque<Spare>>>);

impl Spares {
    /// The tokens of `recording`, moved by `shift`.
    pub fn take(&self, recording: &Arc<Recording>, shift: Shift) -> Option<Vec<Token>> {
        let mut spares = self.lock();
        let index = spares.iter().position(|spare| Arc::ptr_eq(&spare.recording, recording) && spare.shift == shift)?;
        spares.remove(index).map(|spare| spare.tokens)
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Spare>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
