//! Rows of labelled fields, which remember which of them was changed.

use egui::emath::Numeric;
use egui::{Align, DragValue, Layout, Response, Ui, vec2};
use glam::{DVec2, DVec3};

use super::color::color_field;
use super::text::text_field;
use crate::editor::theme::AXES;
use crate::scene::Color;
use crate::scene::fields::{self, Field};

const LABEL_WIDTH: f32 = 92.0;

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    /// The label of the field that the user changed in this frame.
    pub changed: Option<String>,
}

/// A drag keeps to the field's usual range, and typing may use all of its valid one.
pub fn drag<'v, T: Numeric>(ui: &Ui, value: &'v mut T, field: &Field) -> DragValue<'v> {
    let (now, is_dragging) = (value.to_f64(), ui.input(|input| input.pointer.is_decidedly_dragging()));
    let range =
        if is_dragging { field.usual.start().min(now)..=field.usual.end().max(now) } else { field.valid.clone() };
    DragValue::new(value)
        .suffix(field.unit)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(field.step)
        .max_decimals(if T::INTEGRAL { 0 } else { 4 })
        .update_while_editing(false)
}

impl<'a> Form<'a> {
    pub fn new(ui: &'a mut Ui) -> Self {
        Self { ui, changed: None }
    }

    pub fn mark(&mut self, label: &str) {
        self.changed = Some(label.to_lowercase());
    }

    /// `widgets` gives the response that the label is for.
    pub fn row(&mut self, label: &str, tip: &str, widgets: impl FnOnce(&mut Ui) -> Response) -> Response {
        let row = self.ui.push_id(label, |ui| {
            ui.horizontal(|ui| {
                let cell =
                    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 18.0), Layout::left_to_right(Align::Center), |ui| {
                        ui.set_min_width(LABEL_WIDTH);
                        ui.add(egui::Label::new(label).truncate()).on_hover_text(tip)
                    });
                widgets(ui).labelled_by(cell.inner.id).on_hover_text(tip)
            })
        });
        if row.inner.inner.changed() {
            self.mark(label);
        }
        row.inner.inner
    }

    pub fn section(&mut self, title: &str, is_open: bool, body: impl FnOnce(&mut Form)) {
        let header = egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(is_open);
        let shown = header.show_unindented(self.ui, |ui| {
            let mut inner = Form::new(ui);
            inner.scope(title, body);
            inner.changed
        });
        self.changed = shown.body_returned.flatten().or(self.changed.take());
        self.ui.separator();
    }

    /// Keeps the ids of repeated rows apart.
    pub fn scope(&mut self, id: &str, body: impl FnOnce(&mut Form)) {
        let shown = self.ui.push_id(id, |ui| {
            let mut inner = Form::new(ui);
            body(&mut inner);
            inner.changed
        });
        self.changed = shown.inner.or(self.changed.take());
    }

    pub fn note(&mut self, color: egui::Color32, text: impl Into<String>) {
        self.ui.add(egui::Label::new(egui::RichText::new(text).color(color)).wrap());
    }

    pub fn number(&mut self, label: &str, tip: &str, value: &mut impl Numeric, field: &Field) {
        self.row(label, tip, |ui| ui.add_sized([86.0, 18.0], drag(ui, value, field)));
    }

    /// It spans the field's usual range, and takes any valid number that is typed.
    pub fn slider(&mut self, label: &str, tip: &str, value: &mut f64, field: &Field) {
        self.row(label, tip, |ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(40.0);
            let slider = egui::Slider::from_get_set(field.usual.clone(), |new| {
                if let Some(new) = new.filter(|new| !new.is_nan()) {
                    *value = new.clamp(*field.valid.start(), *field.valid.end());
                }
                *value
            });
            let mut response = ui.add(slider.suffix(field.unit).clamping(egui::SliderClamping::Never).max_decimals(2));
            // egui's slider knows only drags, and misses a tap that begins and ends within one frame.
            let rail = response.rect.with_max_x(response.rect.left() + ui.spacing().slider_width);
            let tap = ui.input(|input| {
                let is_tap = input.pointer.primary_pressed() && input.pointer.primary_released();
                input.pointer.interact_pos().filter(|_| is_tap)
            });
            if let Some(at) = tap.filter(|_| ui.is_enabled() && ui.rect_contains_pointer(rail)) {
                let share = egui::remap_clamp(at.x, rail.x_range().shrink(rail.height() / 2.5), 0.0..=1.0);
                *value = (egui::lerp(field.usual.clone(), f64::from(share)) / field.step).round() * field.step;
                *value = ((*value * 1e6).round() / 1e6).clamp(*field.usual.start(), *field.usual.end());
                response.mark_changed();
            }
            response
        });
    }

    /// `axes` tints each field.
    pub fn numbers<const N: usize>(
        &mut self,
        label: &str,
        tip: &str,
        values: [&mut f64; N],
        axes: Option<[usize; N]>,
        field: &Field,
    ) {
        self.row(label, tip, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let width = ((ui.available_width() - 3.0 * N as f32) / N as f32).clamp(40.0, 86.0);
            let mut one = |(index, value): (usize, &mut f64)| {
                let response = ui.add_sized([width, 18.0], drag(ui, value, field).max_decimals(3).clip_text(true));
                let underline =
                    [response.rect.left_bottom() + vec2(2.0, 0.0), response.rect.right_bottom() - vec2(2.0, 0.0)];
                if let Some(axes) = axes {
                    ui.painter().line_segment(underline, (1.0, AXES[axes[index]].gamma_multiply(0.7)));
                }
                response
            };
            values.into_iter().enumerate().map(&mut one).reduce(|all, one| all | one).expect("a row has fields")
        });
    }

    pub fn vector(&mut self, label: &str, tip: &str, DVec3 { x, y, z }: &mut DVec3, field: &Field) {
        self.numbers(label, tip, [x, y, z], Some([0, 1, 2]), field);
    }

    pub fn pair(&mut self, label: &str, tip: &str, DVec2 { x, y }: &mut DVec2, field: &Field) {
        self.numbers(label, tip, [x, y], None, field);
    }

    pub fn toggle(&mut self, label: &str, tip: &str, value: &mut bool) {
        self.row(label, tip, |ui| ui.checkbox(value, ""));
    }

    pub fn color(&mut self, label: &str, tip: &str, value: &mut Color) {
        self.row(label, tip, |ui| color_field(ui, value));
    }

    /// A tick box for a field that may be absent. Gives the value while it is there.
    pub fn optional<'v, T>(
        &mut self,
        label: &str,
        tip: &str,
        value: &'v mut Option<T>,
        default: T,
    ) -> Option<&'v mut T> {
        let mut is_set = value.is_some();
        self.toggle(label, tip, &mut is_set);
        if is_set != value.is_some() {
            *value = is_set.then_some(default);
        }
        value.as_mut()
    }

    /// The same, with the field beside its box.
    pub fn optional_row<T>(
        &mut self,
        label: &str,
        tip: &str,
        value: &mut Option<T>,
        default: T,
        field: impl FnOnce(&mut Ui, &mut T) -> Response,
    ) {
        self.row(label, tip, |ui| {
            let mut is_set = value.is_some();
            let mut response = ui.checkbox(&mut is_set, "");
            if response.changed() {
                *value = is_set.then_some(default);
            }
            if value.as_mut().is_some_and(|value| field(ui, value).on_hover_text(tip).changed()) {
                response.mark_changed();
            }
            response
        });
    }

    pub fn optional_number(&mut self, label: &str, tip: &str, value: &mut Option<f64>, default: f64, field: &Field) {
        self.optional_row(label, tip, value, default, |ui, value| ui.add(drag(ui, value, field)));
    }

    pub fn optional_color(&mut self, label: &str, tip: &str, value: &mut Option<Color>, default: u32) {
        self.optional_row(label, tip, value, Color::hex(default), color_field);
    }

    /// `options` is called only while the list is open.
    pub fn pick<T, I: IntoIterator<Item = (T, String)>>(
        &mut self,
        label: &str,
        tip: &str,
        value: &mut T,
        shown: &str,
        options: impl FnOnce() -> I,
    ) {
        self.row(label, tip, |ui| {
            let list = egui::ComboBox::from_id_salt("list")
                .selected_text(shown)
                .width(ui.available_width().min(176.0))
                .height(320.0)
                .truncate();
            let picked = list.show_ui(ui, |ui| {
                options()
                    .into_iter()
                    .filter(|(_, name)| ui.selectable_label(name == shown, name).clicked() && name != shown)
                    .last()
            });
            let mut response = picked.response;
            if let Some((option, _)) = picked.inner.flatten() {
                *value = option;
                response.mark_changed();
            }
            response
        });
    }

    /// A button for each option, so that one click picks it.
    pub fn buttons<'n, T: PartialEq>(
        &mut self,
        label: &str,
        tip: &str,
        value: &mut T,
        options: impl IntoIterator<Item = (T, &'n str)>,
    ) {
        self.row(label, tip, |ui| {
            let row = ui.horizontal_wrapped(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 4.0);
                let clicked =
                    options.into_iter().filter(|(option, name)| ui.selectable_label(option == value, *name).clicked());
                clicked.last().map(|(option, _)| option)
            });
            let mut response = row.response;
            if let Some(option) = row.inner.filter(|option| option != value) {
                *value = option;
                response.mark_changed();
            }
            response
        });
    }

    /// Between variants. The one that is set keeps its fields.
    pub fn variant<T: Clone>(&mut self, label: &str, tip: &str, value: &mut T, options: &[(T, &str)]) {
        let current =
            options.iter().find(|(option, _)| std::mem::discriminant(option) == std::mem::discriminant(value));
        self.pick(label, tip, value, current.map_or("", |(_, name)| name), || {
            options.iter().map(|(option, name)| (option.clone(), (*name).to_owned()))
        });
    }

    /// One of `names`, or none, which is shown as `nothing`.
    pub fn name<'n, I: Iterator<Item = &'n str>>(
        &mut self,
        label: &str,
        tip: &str,
        value: &mut Option<String>,
        nothing: &str,
        names: impl FnOnce() -> I,
    ) {
        let shown = value.clone().unwrap_or_else(|| format!("({nothing})"));
        let options = || {
            [(None, format!("({nothing})"))]
                .into_iter()
                .chain(names().map(|name| (Some(name.to_owned()), name.to_owned())))
        };
        self.pick(label, tip, value, &shown, options);
    }

    /// A tick box for each of `names`.
    pub fn ticks(&mut self, label: &str, tip: &str, ticked: &mut Vec<String>, names: &[String]) {
        let mut has_changed = false;
        self.row(label, tip, |ui| {
            let list = ui.vertical(|ui| {
                for name in names {
                    let mut is_ticked = ticked.contains(name);
                    if ui.checkbox(&mut is_ticked, name).changed() {
                        ticked.retain(|other| other != name);
                        ticked.extend(is_ticked.then(|| name.clone()));
                        has_changed = true;
                    }
                }
            });
            list.response
        });
        if has_changed {
            self.mark(label);
        }
    }

    pub fn text(&mut self, label: &str, tip: &str, current: &str) -> Option<String> {
        let (mut result, id) = (None, self.ui.scope_id().with((label, current)));
        let changed = self.changed.take();
        self.row(label, tip, |ui| {
            let (response, text) = text_field(ui, id, current, ui.available_width() - 8.0);
            result = text;
            response
        });
        self.changed = changed;
        result
    }

    /// A path that can be typed. True if the user asks to browse for one.
    pub fn file(&mut self, label: &str, tip: &str, path: &mut String) -> bool {
        let (mut typed, mut wants_dialog, id) = (None, false, self.ui.scope_id().with((label, &*path)));
        let changed = self.changed.take();
        self.row(label, tip, |ui| {
            let (response, text) = text_field(ui, id, path, ui.available_width() - 42.0);
            (typed, wants_dialog) = (text, ui.button("…").on_hover_text("Choose another file").clicked());
            response
        });
        self.changed = changed;
        if let Some(text) = typed {
            *path = text.trim().replace('\\', "/");
            self.mark(label);
        }
        wants_dialog
    }

    /// The corners of a polygon.
    pub fn points(&mut self, label: &str, points: &mut Vec<DVec2>) {
        const MOST_SHOWN: usize = 200;
        self.section(&format!("{label} ({})", points.len()), false, |form| {
            let mut action = None;
            let can_remove = points.len() > 3;
            for (index, point) in points.iter_mut().enumerate().take(MOST_SHOWN) {
                form.row(&format!("Point {}", index + 1), "Its two coordinates.", |ui| {
                    let both =
                        ui.add(drag(ui, &mut point.x, fields::POINTS)) | ui.add(drag(ui, &mut point.y, fields::POINTS));
                    let buttons = [
                        ui.small_button("+").on_hover_text("Add a point after this one"),
                        ui.add_enabled(can_remove, egui::Button::new("×").small()),
                    ];
                    action = buttons.iter().position(Response::clicked).map(|button| (index, button == 0)).or(action);
                    both
                });
            }
            match action {
                Some((index, true)) => {
                    points.insert(index + 1, points[index].midpoint(points[(index + 1) % points.len()]))
                }
                Some((index, false)) => _ = points.remove(index),
                None => return,
            }
            form.mark("points");
        });
    }
}
