use egui::{Button, Ui};

use crate::editor::actions::{Action, Requests};
use crate::editor::model::media;
use crate::editor::model::{Record, Recording, Workspace};
use crate::editor::tools::{Settings, Tool};
use crate::editor::viewport::NavigationMode;
use crate::editor::widgets::drag;
use crate::scene::fields::Field;
use crate::scene::{VEHICLES, WALKERS};

/// What leaves new prints, and in what.
fn new_prints(ui: &mut Ui, workspace: &Workspace, tool: Tool, settings: &mut Settings) {
    let maker = settings.maker.filter(|_| tool != Tool::Hole);
    let list = |id: &str, shown: &str, width: f32| {
        egui::ComboBox::from_id_salt(id).selected_text(shown).width(width).height(480.0).truncate()
    };
    let makers = list("new prefab", maker.unwrap_or(&settings.prefab), 80.0).show_ui(ui, |ui| {
        for name in workspace.scene().prefab_names() {
            if ui.selectable_label(maker.is_none() && settings.prefab == name, name).clicked() {
                (settings.prefab, settings.maker) = (name.to_owned(), None);
            }
        }
        let groups = [
            ("Gaits", WALKERS.map(|walker| walker.name).to_vec()),
            ("Tracks", VEHICLES.map(|vehicle| vehicle.name).to_vec()),
        ];
        for (title, names) in groups.into_iter().take(match tool {
            Tool::Path => 2,
            Tool::Hole => 0,
            _ => 1,
        }) {
            ui.separator();
            ui.weak(title);
            for name in names {
                ui.selectable_value(&mut settings.maker, Some(name), name);
            }
        }
    });
    makers.response.accessible_name("New prints").on_hover_text("What leaves new trails, tracks and holes");
    let chosen = settings.medium_in(&workspace.world);
    let media = list("new medium", chosen.as_deref().unwrap_or("hard"), 60.0).show_ui(ui, |ui| {
        for medium in media::choices(&workspace.world).map(Some).chain([None]) {
            if ui.selectable_label(medium == chosen.as_deref(), medium.unwrap_or("hard")).clicked() {
                settings.medium = medium.map(str::to_owned);
            }
        }
    });
    media.response.accessible_name("Medium of new prints").on_hover_text("What they are pressed into");
}

fn tool_settings(ui: &mut Ui, workspace: &Workspace, tool: Tool, settings: &mut Settings) {
    if let Some(piece) = settings.piece.as_mut().filter(|_| tool == Tool::Place) {
        let turn = drag(ui, &mut piece.turn, &Field::unnamed("°", -360.0, 360.0, 1.0));
        ui.add(turn).accessible_name("Turn").on_hover_text("Turn the piece (R)");
        ui.toggle_value(&mut piece.is_ground, "Ground").on_hover_text("Trails land on it, and holes cut it");
    } else if matches!(tool, Tool::Path | Tool::Hole) {
        new_prints(ui, workspace, tool, settings);
    } else {
        ui.toggle_value(&mut settings.is_local, "Local").on_hover_text("Use the node's own axes, not the world's");
    }
    ui.toggle_value(&mut settings.snaps, "Snap").on_hover_text("Holding Ctrl does the opposite");
    if settings.snaps {
        let step = match tool {
            Tool::Rotate => drag(ui, &mut settings.snapping.degrees, &Field::unnamed("°", 0.1, 180.0, 0.2)),
            Tool::Scale => drag(ui, &mut settings.snapping.factor, &Field::unnamed("×", 0.01, 10.0, 0.01)),
            Tool::Move | Tool::Path | Tool::Hole | Tool::Portal | Tool::Place => {
                drag(ui, &mut settings.snapping.metres, &Field::unnamed(" m", 0.001, 1000.0, 0.01))
            }
        };
        ui.add(step).accessible_name("Snap step");
    }
}

pub fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    tool: Tool,
    current: &Settings,
    mode: NavigationMode,
    recording: &Recording,
) -> Requests {
    let (mut requests, mut settings) = (Requests::default(), current.clone());
    let mut toggle = |ui: &mut Ui, label: &str, tip: &str, is_on: bool, action: Action| {
        let key = action.shortcut_text(ui.ctx());
        if ui
            .add(Button::selectable(is_on, label))
            .on_hover_text(if key.is_empty() { tip.to_owned() } else { format!("{tip} ({key})") })
            .clicked()
        {
            requests.act(action);
        }
    };
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        if mode == NavigationMode::Walk {
            // Nothing here may come or go at a crossing, or the picture would change its size.
            toggle(ui, "Walk", "Stop walking", true, Action::ToggleNavigation(NavigationMode::Walk));
            ui.separator();
            for (label, tip, record) in [
                ("Record rail", "Keep this walk as a camera's rail, for pops and snapshots (R)", Record::Rail),
                ("Leave trail", "Lay prints behind you (T)", Record::Trail),
            ] {
                toggle(ui, label, tip, recording.is_on(record), Action::ToggleRecording(record));
            }
            return new_prints(ui, workspace, Tool::Move, &mut settings);
        }
        for each in Tool::ALL {
            let (label, tip) = each.words();
            toggle(ui, label, tip, each == tool, Action::UseTool(each));
        }
        ui.separator();
        tool_settings(ui, workspace, tool, &mut settings);
        ui.separator();
        toggle(
            ui,
            "Fly",
            "Fly with WASD, Q and E",
            mode == NavigationMode::Fly,
            Action::ToggleNavigation(NavigationMode::Fly),
        );
        toggle(
            ui,
            "Walk",
            "Walk through the level and its portals, with their rule live",
            false,
            Action::ToggleNavigation(NavigationMode::Walk),
        );
        if workspace.entered.is_some() {
            toggle(ui, "Leave portal", "Back to the outside", true, Action::Enter(None));
        }
    });
    ui.add_space(1.0);
    if settings != *current {
        requests.act(Action::SetToolSettings(settings.into()));
    }
    requests
}
