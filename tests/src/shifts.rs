//! What is added to a register's number to give its Vulkan binding in an execution test.

pub const B: u32 = 0;
pub const T: u32 = 100;
pub const U: u32 = 200;
pub const S: u32 = 300;
/// For the counter of a `u` register.
pub const COUNTER: u32 = 400;
