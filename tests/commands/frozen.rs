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

/// How many pixels differ in each picture that fails. A changed fact would be listed too, and fails the test.
fn differing_pixels(version: &str) -> Vec<u32> {
    let folder = TestFolder::new();
    let printed = folder.run(&["snapshot", &scene_with_the_same_answers(&folder, version)], 1);
    let causes = printed.lines().filter(|line| line.starts_with(' ')).map(str::trim);
    causes
        .map(|cause| cause.split_once(" pixels differ").and_then(|(count, _)| count.parse().ok()).expect(cause))
        .collect()
}

#[test]
fn version_one_gives_the_same_answers_and_facts() {
    // Version 1's mip levels were not averages, and its lines filled small prints in, so those differ.
    assert!(matches!(differing_pixels("v1")[..], [..3000, ..3000]));
}

#[test]
fn version_two_gives_the_same_answers_facts_and_pictures() {
    // In one picture, a halo reached out of the window that it is seen through.
    assert!(matches!(differing_pixels("v2")[..], [..130]));
}
