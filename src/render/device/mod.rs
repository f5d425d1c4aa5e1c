//! The GPU itself, and short ways to make things on it. Each of those takes a label.

pub mod bindings;
mod buffers;
mod gpu;
pub mod pipelines;
pub mod shaders;
mod tables;
mod timer;

pub use self::buffers::{GrowableBuffer, Uniforms, padded};
pub use self::gpu::{Gpu, NO_ADAPTER, device_descriptor, instance_descriptor};
pub use self::timer::Timer;
pub(crate) use crate::gpu_layout::shader_struct;
