//! A world and a viewpoint into a texture. This knows nothing of egui. `renderer.rs` calls the passes in order.

mod canvas;
mod device;
mod finish;
mod frame;
mod holes;
mod light;
mod lines;
mod overlays;
mod portals;
mod redraw;
mod reliefs;
mod renderer;
mod screen_inputs;
mod state_colors;
mod surfaces;

pub use self::canvas::Canvas;
pub use self::device::{Gpu, NO_ADAPTER, device_descriptor, instance_descriptor};
pub use self::frame::{HoleMode, Overlay, Pass, SAMPLES, Shot};
pub use self::lines::kernels;
pub use self::overlays::POP_COLORS;
pub use self::renderer::Renderer;
pub use self::state_colors::{STATES, state_color};

#[cfg(test)]
mod tests;
