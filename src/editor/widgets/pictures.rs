use egui::{Rect, Response, Sense, Ui, Vec2, vec2};
use image::RgbImage;

use crate::editor::theme::ACCENT;

pub const CAPTION_HEIGHT: f32 = 18.0;

pub fn texture_of(context: &egui::Context, picture: &RgbImage) -> egui::TextureHandle {
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    context.load_texture("picture", egui::ColorImage::from_rgb(size, picture.as_raw()), egui::TextureOptions::LINEAR)
}

/// Pictures side by side, each over its caption.
pub fn picture_row(ui: &mut Ui, pictures: &[(&str, egui::TextureHandle)]) {
    let width = (ui.available_width() / pictures.len().max(1) as f32 - 10.0).clamp(60.0, 640.0);
    ui.horizontal(|ui| {
        for (caption, texture) in pictures {
            ui.vertical(|ui| {
                ui.add(
                    egui::Image::new(texture)
                        .fit_to_exact_size(vec2(width, width / texture.aspect_ratio()))
                        .alt_text(*caption),
                );
                ui.label(*caption);
            });
        }
    });
}

/// A thumbnail that can be clicked, over its caption.
pub fn tile(
    ui: &mut Ui,
    size: Vec2,
    caption: &str,
    label: &str,
    is_chosen: bool,
    paint: impl FnOnce(&Ui, Rect),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, label));
    if ui.is_rect_visible(rect) {
        let (picture, color) = (rect.with_max_y(rect.top() + size.y), ui.visuals().text_color());
        ui.painter().rect_filled(picture, 3.0, ui.visuals().extreme_bg_color);
        paint(ui, picture);
        if is_chosen || response.hovered() {
            ui.painter().rect_stroke(picture, 3.0, (2.5, ACCENT), egui::StrokeKind::Inside);
        }
        let mut text =
            egui::text::LayoutJob::simple_singleline(caption.to_owned(), egui::FontId::proportional(13.0), color);
        text.wrap = egui::text::TextWrapping::truncate_at_width(size.x);
        let galley = ui.painter().layout_job(text);
        ui.painter().galley(egui::Align2::CENTER_BOTTOM.align_size_within_rect(galley.size(), rect).min, galley, color);
    }
    response
}
