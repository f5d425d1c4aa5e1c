//! The file's field names in a message, as the inspector labels them.

use crate::scene::{Problem, fields};

/// Those whose label is not their name with a capital and spaces.
const RENAMED: [(&str, &str); 18] = [
    ("on", "Only on"),
    ("surfaces", "Made of"),
    ("inks", "Ink"),
    ("alpha_cutoff", "Cut out"),
    ("toe_out", "Toe-out"),
    ("age_end", "Age at end"),
    ("tint.fade", "Tint share"),
    ("jitter.position", "Wander"),
    ("jitter.angle", "Angle"),
    ("jitter.scale", "Size"),
    ("jitter.depth", "Depth"),
    ("sun_azimuth", "Sun direction"),
    ("sun_elevation", "Sun height"),
    ("look_at", "Target"),
    ("fov", "Field of view"),
    ("ortho", "Orthographic"),
    ("snapshot_times", "Snapshots at"),
    ("window", "Outline"),
];
/// The fields that messages name and that are no numbers.
const OTHERS: [&str; 12] =
    ["ground", "medium", "ink", "prefab", "hind_prefab", "hides", "link", "style", "part", "parts", "name", "kernel"];

fn label_of(name: &str) -> Option<String> {
    if let Some((_, label)) = RENAMED.iter().find(|(known, _)| *known == name) {
        return Some((*label).to_owned());
    }
    let is_field = OTHERS.contains(&name) || fields::ALL.iter().any(|field| field.name == name);
    is_field.then(|| name[..1].to_uppercase() + &name[1..].replace('_', " "))
}

/// The user's own names, which stand in quotation marks, are left as they are.
pub fn labelled(problem: Problem) -> Problem {
    let relabelled = |text: &str| -> String {
        let word = |(index, part): (usize, &str)| match index % 2 {
            0 => part.to_owned(),
            _ => label_of(part).map_or(format!("`{part}`"), |label| format!("“{label}”")),
        };
        if text.matches('`').count() % 2 == 1 {
            text.to_owned()
        } else {
            text.split('`').enumerate().map(word).collect()
        }
    };
    let part = |(index, part): (usize, &str)| if index % 2 == 0 { relabelled(part) } else { part.to_owned() };
    Problem { message: Vec::from_iter(problem.message.split('"').enumerate().map(part)).join("\""), ..problem }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Culprit;

    #[test]
    fn fields_get_their_labels_and_a_users_names_stay() {
        let problem = Culprit::Scene.warning("`on`: no layer \"`below`\" within `max_slope`; run `pack`");
        assert_eq!(labelled(problem).message, "“Only on”: no layer \"`below`\" within “Max slope”; run `pack`");
    }
}
