//! A copy of the add-on's test level, and a stand-in for the Godot that would read it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::import::gltf::unpack;
use crate::import::godot::copy_name;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/godot/tests");

/// A folder with a project in `game/`, and the level's copy.
pub struct TestGame {
    pub folder: tempfile::TempDir,
}

impl TestGame {
    /// As a scene in the folder names it.
    pub const LEVEL: &str = "game/tests/stages/garden.tscn";

    pub fn new() -> Self {
        let game = Self { folder: tempfile::tempdir().unwrap() };
        fs::create_dir_all(game.path("game/tests/stages")).unwrap();
        fs::write(game.path("game/project.godot"), "config_version=5").unwrap();
        for name in ["garden.tscn", "hut.tscn", "restless.gd"] {
            fs::copy(format!("{TESTS}/stages/{name}"), game.path("game/tests/stages").join(name)).unwrap();
        }
        fs::copy(format!("{TESTS}/scenes/{}", copy_name("../stages/garden.tscn")), game.copy()).unwrap();
        game
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn copy(&self) -> PathBuf {
        self.path(copy_name(Self::LEVEL))
    }

    /// As if somebody had saved a scene that the level uses.
    pub fn save_hut(&self) {
        let hut = self.path("game/tests/stages/hut.tscn");
        fs::write(&hut, fs::read_to_string(&hut).unwrap() + "\n; saved\n").unwrap();
    }

    /// A program that notes its arguments in `godot.calls`, and then runs those shell commands.
    #[cfg(unix)]
    pub fn program(&self, commands: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;

        let program = self.path("godot");
        fs::write(&program, format!("#!/bin/sh\necho \"$@\" >> \"$0.calls\"\n{commands}\n")).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        program
    }

    /// One that reads the level as the real one did.
    #[cfg(unix)]
    pub fn godot(&self) -> PathBuf {
        let (mut json, binary) = unpack(&fs::read(self.copy()).unwrap()).unwrap();
        json["extras"]["uses"] = json["extras"]["uses"].as_object().unwrap().keys().cloned().collect();
        fs::write(self.path("godot.json"), json.to_string()).unwrap();
        fs::write(self.path("godot.bin"), binary.unwrap()).unwrap();
        self.program(r#"for last; do :; done; case "$*" in *read_level*) cp "$0.json" "$last/copy.json"; cp "$0.bin" "$last/copy.bin";; esac"#)
    }

    pub fn calls(&self) -> String {
        fs::read_to_string(self.path("godot.calls")).unwrap_or_default()
    }
}
