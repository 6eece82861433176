//! How the command ends.

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Succeeded = 0,
    Failed = 1,
    /// After a fault of hlslc itself.
    Crashed = 70,
}
