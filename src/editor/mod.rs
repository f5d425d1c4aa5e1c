//! The window. It edits the scene and nothing else; all that it shows follows from that.

mod actions;
mod app;
mod dialogs;
mod flows;
mod inspector;
mod job;
mod model;
mod panels;
mod pop_watch;
mod preview;
mod reopen;
mod theme;
mod tools;
mod viewport;
mod widgets;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};

use self::app::{Editor, Startup};
pub use self::model::{AnchorDrag, Workspace, edits::duplicate};
use self::model::{Document, EXAMPLES};
use crate::{Error, render};

const APP_ID: &str = "stencilfoot";
const NO_DISPLAY: &str = if cfg!(target_os = "linux") {
    "The editor needs a desktop (X11 or Wayland) and its libraries: on Debian and Ubuntu, \
    `sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`. With no screen, install `xvfb` and start \
    it with `xvfb-run`. The other commands need no display: see --help"
} else {
    "The other commands need no window: see --help"
};

fn wgpu_setup() -> WgpuSetup {
    WgpuSetup::CreateNew(WgpuSetupCreateNew {
        instance_descriptor: render::instance_descriptor(),
        device_descriptor: Arc::new(render::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    })
}

/// `give_up` ends the program, where no error can be returned.
pub fn run(scene: Option<&Path>, give_up: fn(Error) -> !) -> Result<(), Error> {
    let (handed_over, started) = (reopen::handed_over().transpose()?, Instant::now());
    let is_reopened = handed_over.is_some();
    let opened = || scene.map_or_else(|| Ok(Document::example(EXAMPLES[0].1)), Document::open);
    let on_gpu_loss = Box::new(move |document: &Document| {
        let Err(error) = reopen::reopen(document, started);
        give_up(Error::new(format!("{error}. Any unsaved work will be offered at the next start")))
    });
    let (document, recovery_folder) =
        (handed_over.map_or_else(opened, Ok)?, eframe::storage_dir(APP_ID).map(|folder| folder.join("recovery")));
    open_window(Startup { document, recovery_folder, has_system_dialogs: true, is_reopened, on_gpu_loss })
}

fn suit_desktop(_builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    // That menu's Quit ends the program at once. Without it, Cmd+Q reaches the editor, which asks about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_builder, false);
    // The windowing library takes no dropped files on Wayland, but does through XWayland.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(_builder);
    }
}

fn open_window(startup: Startup) -> Result<(), Error> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(
            eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/stencilfoot.png")).map_err(Error::new)?,
        )
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([900.0, 540.0]);
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.event_loop_builder = Some(Box::new(suit_desktop));
    options.wgpu_options.wgpu_setup = wgpu_setup();
    let start =
        || eframe::run_native("Stencilfoot", options, Box::new(|context| Ok(Box::new(Editor::new(context, startup)?))));
    // The windowing library panics where one of its system libraries is missing.
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(start)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(eframe::Error::Wgpu(cause))) => Err(Error::new(format!("{} ({cause})", render::NO_ADAPTER))),
        Ok(Err(eframe::Error::AppCreation(cause))) => Err(Error::new(cause)),
        Ok(Err(cause)) => Err(Error::new(format!("no window could be opened: {cause}\n{NO_DISPLAY}"))),
        Err(_) => Err(Error::new(format!(
            "the window failed; any unsaved work will be offered at the next start. {NO_DISPLAY}"
        ))),
    }
}

#[cfg(test)]
mod tests;
