//! Files that a released version wrote. They are never edited: a later version must still read them the same way.

use serde_json::Value;

use crate::{TestFolder, in_project};

/// Later versions may add fields.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            for (name, old) in fields.iter() {
                assert_holds(&new[name], old, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, old) in items.iter().enumerate() {
                assert_holds(&new[index], old, &format!("{place}[{index}]"));
            }
        }
        Value::Number(old) => {
            assert!((new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-4, "{place}: {new}, was {old}")
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

/// Compares the commands' answers with those in `tests/frozen/VERSION`, and gives the scene there.
fn scene_with_the_same_answers(folder: &TestFolder, version: &str) -> String {
    let scene = in_project(&format!("tests/frozen/{version}/every-field.ron"));
    for command in [&["check"][..], &["place"], &["portals", "--camera", "tour"]] {
        let old = std::fs::read(in_project(&format!("tests/frozen/{version}/{}.json", command[0]))).unwrap();
        assert_holds(&folder.json(&[command, &[&scene]].concat()), &serde_json::from_slice(&old).unwrap(), command[0]);
    }
    scene
}

/// Its stored facts must still hold. CHANGELOG.md says how its pictures have changed on purpose, and `tests/today` has
/// them as they now are.
fn assert_reads_the_same(version: &str) {
    let folder = TestFolder::new();
    folder.write("every-field.ron", std::fs::read(scene_with_the_same_answers(&folder, version)).unwrap());
    for (place, extension) in
        [(format!("frozen/{version}/snapshots/every-field"), "ron"), (format!("today/{version}"), "png")]
    {
        for name in ["plan", "tour@1.5s"].map(|camera| format!("{camera}.{extension}")) {
            let bytes = std::fs::read(in_project(&format!("tests/{place}/{name}"))).unwrap();
            folder.write(&format!("snapshots/every-field/{name}"), bytes);
        }
    }
    folder.run(&["snapshot", "every-field.ron"], 0);
}

#[test]
fn version_one_gives_the_same_answers_and_facts() {
    assert_reads_the_same("v1");
}

#[test]
fn version_two_gives_the_same_answers_and_facts() {
    assert_reads_the_same("v2");
}

#[test]
fn version_three_gives_the_same_answers_and_facts() {
    assert_reads_the_same("v3");
}
