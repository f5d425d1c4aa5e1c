//! Asks where a level is going, and shows what its prints will cost there.

use egui::Ui;

use super::answer::{Reply, buttons};
use crate::editor::job::Job;
use crate::editor::model::{Workspace, detached};
use crate::editor::widgets::drag;
use crate::export::{Estimate, Format, Holes, Options, estimate};
use crate::files;
use crate::scene::{Export, fields};

#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Godot,
    OtherEngine,
    Modeller,
    OwnTools,
}

/// It is kept from one export to the next.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ExportChoice {
    destination: Destination,
    options: Options,
}

#[derive(Default)]
pub struct ExportPrompt {
    job: Option<Job<Estimate>>,
    /// What was last sent to be estimated, and the words for its result.
    asked: Option<ExportChoice>,
    cost: Option<String>,
}

impl Destination {
    const ALL: [Self; 4] = [Self::Godot, Self::OtherEngine, Self::Modeller, Self::OwnTools];

    fn label(self) -> &'static str {
        match self {
            Self::Godot => "Godot",
            Self::OtherEngine => "Unity, Unreal, Bevy or the web",
            Self::Modeller => "Blender, or a film",
            Self::OwnTools => "My own loader, decals or terrain",
        }
    }

    fn format(self) -> Format {
        match self {
            Self::Godot => Format::Godot,
            Self::OtherEngine | Self::Modeller => Format::Gltf,
            Self::OwnTools => Format::Baked,
        }
    }

    /// The first suits it best.
    fn modes(self) -> &'static [Holes] {
        match self {
            Self::Godot => &[Holes::Auto, Holes::Live, Holes::Decals, Holes::Carved, Holes::Stencil],
            Self::OtherEngine => &[Holes::Decals, Holes::Carved, Holes::Stencil],
            Self::Modeller => &[Holes::Carved, Holes::Decals, Holes::Stencil],
            Self::OwnTools => &[Holes::Auto, Holes::Decals],
        }
    }
}

/// Its name, and what it gives.
fn describe(holes: Holes, format: Format) -> (&'static str, &'static str) {
    match (holes, format) {
        (Holes::Auto, Format::Baked) => {
            ("Data", "Every print's transform, the tracks and the portals, with no geometry.")
        }
        (Holes::Decals, Format::Baked) => {
            ("Data and atlas", "The same, with colour, normal, surface and height pictures, and each print's cell.")
        }
        (Holes::Auto, _) => (
            "Automatic",
            "Soft prints and tracks are live, or decals on the Compatibility renderer. Hard prints are carved, except on a reference.",
        ),
        (Holes::Live, _) => ("Live", "Godot draws every print on its own ground, with no triangles."),
        (Holes::Decals, _) => ("Decals", "A few textured triangles lie on the untouched ground. They need no code."),
        (Holes::Carved, _) => ("Carved", "The prints are real geometry, cut into a copy of the ground."),
        (Holes::Stencil, _) => {
            ("Stencil", "The ground is untouched, and each print is a node that the engine draws as a hole.")
        }
    }
}

fn in_words(Estimate { triangles, bytes }: Estimate) -> String {
    let triangles = match triangles {
        ..0.5 => "no triangles".to_owned(),
        ..1e3 => format!("about {triangles:.0} triangles"),
        ..1e6 => format!("about {:.0},000 triangles", triangles / 1e3),
        _ => format!("about {:.1} million triangles", triangles / 1e6),
    };
    let size = match bytes / 1e6 {
        ..0.1 => "under 0.1".to_owned(),
        megabytes @ ..10.0 => format!("about {megabytes:.1}"),
        megabytes => format!("about {megabytes:.0}"),
    };
    format!("Prints and tracks add {triangles} and {size} MB.")
}

impl ExportPrompt {
    /// Gives the extension.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, choice: &mut ExportChoice) -> Reply<&'static str> {
        ui.heading("Where is the level going?");
        for destination in Destination::ALL {
            if ui.radio_value(&mut choice.destination, destination, destination.label()).changed() {
                choice.options.holes = destination.modes()[0];
                *choice = ExportChoice::remembered(destination, &workspace.scene().exports).unwrap_or(*choice);
            }
        }
        ui.separator();
        show_options(ui, choice);
        ui.separator();
        self.keep_estimate(ui.ctx(), workspace, *choice);
        ui.strong(self.cost.as_deref().unwrap_or("Counting the triangles…"));
        let kinds: &[(&str, &'static str)] = match choice.destination.format() {
            Format::Godot => &[("Godot scene…", "tscn")],
            Format::Gltf => &[("GLB…", "glb"), ("glTF…", "gltf")],
            Format::Baked => &[("JSON…", "json"), ("RON…", "ron")],
        };
        let labels = Vec::from_iter(kinds.iter().map(|(label, _)| *label).chain(["Cancel"]));
        buttons(ui, &labels)
            .map_or(Reply::Waiting, |index| kinds.get(index).map_or(Reply::Cancelled, |file| Reply::Chosen(file.1)))
    }

    /// One at a time, so that dragging a number starts no crowd of them.
    fn keep_estimate(&mut self, context: &egui::Context, workspace: &Workspace, choice: ExportChoice) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.cost = Some(result.map_or_else(|error| format!("That cannot be exported: {error}."), in_words));
        }
        if self.asked == Some(choice) {
            return;
        }
        self.cost = None;
        if self.job.is_none() {
            let build = detached::world(workspace);
            self.asked = Some(choice);
            self.job =
                Some(Job::start(context, move |_| estimate(&build().0, choice.destination.format(), choice.options)));
        }
    }
}

fn show_options(ui: &mut Ui, ExportChoice { destination, options }: &mut ExportChoice) {
    let format = destination.format();
    ui.horizontal(|ui| {
        ui.label("Prints");
        for &holes in destination.modes() {
            ui.selectable_value(&mut options.holes, holes, describe(holes, format).0);
        }
    });
    ui.weak(describe(options.holes, format).1);
    let number = |ui: &mut Ui, name: &str, tip: &str, value: &mut f64, field| {
        let label = ui.label(name);
        ui.add(drag(ui, value, field)).labelled_by(label.id).on_hover_text(tip);
    };
    ui.horizontal(|ui| match options.holes {
        Holes::Decals => {
            number(
                ui,
                "Texel",
                "The ground that one texel spans. More gives smaller files.",
                &mut options.texel,
                fields::TEXEL,
            );
            if format == Format::Baked {
                ui.checkbox(&mut options.flip_green, "Flip the normals' green, for Unreal");
            }
        }
        Holes::Carved | Holes::Stencil => {
            let tip = "How far soft prints and tracks may stray from the picture. More gives fewer triangles.";
            number(ui, "Tolerance", tip, &mut options.tolerance, fields::TOLERANCE);
            if options.holes == Holes::Stencil && format == Format::Gltf {
                ui.checkbox(&mut options.instanced, "GPU instancing (Godot and Bevy ignore it)");
            }
        }
        Holes::Auto | Holes::Live => {}
    });
}

fn format_of(extension: &str) -> Format {
    match extension {
        "tscn" => Format::Godot,
        "glb" | "gltf" => Format::Gltf,
        _ => Format::Baked,
    }
}

impl ExportChoice {
    fn of(export: &Export) -> Self {
        let destination = match format_of(&files::extension(&export.file)) {
            Format::Godot => Destination::Godot,
            Format::Gltf if matches!(export.holes, Holes::Auto | Holes::Carved) => Destination::Modeller,
            Format::Gltf => Destination::OtherEngine,
            Format::Baked => Destination::OwnTools,
        };
        Self { destination, options: export.into() }
    }

    fn remembered(destination: Destination, exports: &[Export]) -> Option<Self> {
        exports.iter().map(Self::of).rfind(|choice| choice.destination == destination)
    }

    /// Starts from what a scene remembers, so that the same export again changes nothing.
    pub fn recall(&mut self, exports: &[Export]) {
        *self = Self::remembered(self.destination, exports).or(exports.last().map(Self::of)).unwrap_or(*self);
    }

    /// For a file that was named after it. `None` unless that is of the destination's kind.
    pub fn options_for(self, extension: &str) -> Option<Options> {
        let (format, options) = (format_of(extension), self.options);
        (format == self.destination.format()).then_some(Options {
            instanced: options.instanced && options.holes == Holes::Stencil && format == Format::Gltf,
            flip_green: options.flip_green && options.holes == Holes::Decals && format == Format::Baked,
            ..options
        })
    }
}
