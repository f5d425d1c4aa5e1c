//! The source's own layout, as docs/architecture.md draws it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::in_project;

/// Each module's path and text, without the tests, which may import anything.
fn modules() -> BTreeMap<Vec<String>, String> {
    let source = in_project("src");
    let module = |file: &Path| {
        let parts = file.strip_prefix(&source).unwrap().with_extension("");
        let path: Vec<String> =
            parts.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(file).unwrap();
        (path, text.split("#[cfg(test)]\nmod tests").next().unwrap().to_owned())
    };
    let files = walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    files
        .map(|file| module(file.path()))
        .filter(|(path, _)| !path.iter().any(|part| part.starts_with("test")))
        .collect()
}

/// What a module names through `crate::` and `super::`, each as a whole path.
fn imports(module: &[String], text: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    for (prefix, base) in [("crate::", &module[..0]), ("super::", &module[..module.len() - 1])] {
        // A macro's `$crate` is no import of the module that declares it.
        for rest in text.replace("$crate", "").split(prefix).skip(1) {
            let (path, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap());
            let group = rest.strip_prefix('{').map_or("", |group| group.split_once('}').unwrap().0);
            for last in group.split(',').map(str::trim).filter(|last| group.is_empty() || !last.is_empty()) {
                let parts = path.split("::").chain([last]).filter(|part| !["", "self"].contains(part));
                found.push(base.iter().cloned().chain(parts.map(str::to_owned)).collect());
            }
        }
    }
    found
}

/// Each module with one that it may import. A line such as `world/ a/ ◄ b/, c.rs` lets `b` and `c` import `a`.
fn drawn_order() -> BTreeSet<(String, String)> {
    let docs = std::fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let mut allowed = BTreeSet::new();
    for line in docs.lines().filter(|line| line.starts_with("src/")) {
        let (folder, chain) = line.split_once(' ').unwrap();
        let module =
            |name: &str| format!("{}{}", &folder[4..], name.trim().trim_end_matches(".rs").trim_end_matches('/'));
        let steps = Vec::from_iter(chain.split('◄').map(|step| Vec::from_iter(step.split(',').map(module))));
        for (lower, upper) in steps.iter().zip(&steps[1..]) {
            allowed.extend(upper.iter().flat_map(|from| lower.iter().map(move |to| (from.clone(), to.clone()))));
        }
    }
    loop {
        let onwards = |(from, via): &(String, String)| {
            Vec::from_iter(allowed.iter().filter(|(start, _)| start == via).map(|(_, to)| (from.clone(), to.clone())))
        };
        let further = BTreeSet::from_iter(allowed.iter().flat_map(onwards));
        if further.is_subset(&allowed) {
            return allowed;
        }
        allowed.extend(further);
    }
}

#[test]
fn imports_keep_to_the_order_that_the_docs_draw() {
    let modules = modules();
    let mut edges = BTreeSet::new();
    for (module, text) in &modules {
        for import in imports(module, text) {
            let shared = module.iter().zip(&import).take_while(|(a, b)| a == b).count();
            let has_rooms = ["world", "render", "export", "editor"].contains(&module[0].as_str());
            if shared > usize::from(has_rooms) || shared == module.len() {
                continue;
            }
            match import.get(..=shared).filter(|target| modules.contains_key(*target)) {
                Some(target) => _ = edges.insert((module[..=shared].join("/"), target.join("/"))),
                // The crate's root has only the public types.
                None => assert!(shared == 0, "{module:?} imports {import:?} from a module that holds it"),
            }
        }
    }
    assert!(edges.contains(&("world/trails".to_owned(), "world/relief".to_owned())));
    let allowed = drawn_order();
    assert!(allowed.iter().all(|(from, to)| from != to), "the drawing has a circle");
    let against = Vec::from_iter(edges.difference(&allowed));
    assert!(against.is_empty(), "these imports go against the drawing: {against:#?}");
}

#[test]
fn the_editors_model_knows_no_egui_and_no_gpu_object_lacks_a_label() {
    for (module, text) in modules() {
        let in_model = module.starts_with(&["editor".to_owned(), "model".to_owned()]);
        assert!(!(in_model && text.contains("egui::")), "{module:?}");
        for descriptor in
            text.replace("InstanceDescriptor", "").split("Descriptor {").skip(1).filter(|_| module[0] == "render")
        {
            let start: String = descriptor.chars().take(400).collect();
            let needs_none = start.contains("..descriptor");
            assert!(needs_none || start.contains("label: Some"), "{module:?}: {start}");
        }
    }
}
