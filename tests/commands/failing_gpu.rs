//! A GPU that is lost or runs out of memory, through a Vulkan loader of our own.

use std::process::Command;

use crate::window::{Desktop, Running, SCENE};
use crate::{PROGRAM, TestFolder, finish, in_project};

/// The program, with that loader.
fn on_failing_gpu(folder: &TestFolder, arguments: &[&str]) -> Command {
    let real = finish(&mut folder.command("cc", &["-print-file-name=libvulkan.so.1"]), 0);
    let (source, define) = (in_project("tests/commands/failing_vulkan.c"), format!("-DREAL_LOADER={:?}", real.trim()));
    let flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", &define, &source, "-o", "libvulkan.so.1", "-ldl"];
    finish(&mut folder.command("cc", &flags), 0);
    let mut command = folder.command(PROGRAM, arguments);
    command.env("LD_LIBRARY_PATH", folder.path(""));
    command
}

#[test]
fn the_window_reopens_with_its_work_and_its_history_when_the_device_is_lost() {
    let folder = TestFolder::new();
    folder.write("level.ron", SCENE);
    let desktop = Desktop::new(&folder);
    let mut editor = Running(on_failing_gpu(&folder, &["level.ron"]).env("DISPLAY", &desktop.display).spawn().unwrap());
    let environment = format!("/proc/{}/environ", editor.0.id());
    let has_lost = |times: u32| {
        std::fs::read_to_string(&environment).is_ok_and(|all| all.contains(&format!("GPU_LOSSES={times}")))
    };
    let title = |title: &str| desktop.xdotool(&format!("search --onlyvisible --name ^{title}.-.Stencilfoot$"));
    let focus = || desktop.xdotool("search --onlyvisible --name Stencilfoot windowfocus").is_some();
    editor.wait_until(|| title("level.ron").is_some() && focus());
    desktop.xdotool("mousemove 500 400 key t click 1");
    editor.wait_until(|| title("level.ron[*]").is_some());
    // The first submit to fail is the window's own, and then that of a new picture.
    for (times, nudge) in [(1, "mousemove_relative 0 1"), (2, "click 5")] {
        folder.write("lose", "");
        editor.wait_until(|| has_lost(times) || desktop.xdotool(nudge).is_none());
        editor.wait_until(|| has_lost(times) && title("level.ron[*]").is_some());
    }
    for (key, shown) in [("z", "level.ron"), ("y", "level.ron[*]"), ("s", "level.ron")] {
        editor
            .wait_until(|| focus() && desktop.xdotool(&format!("key ctrl+{key}")).is_some() && title(shown).is_some());
    }
    assert!(folder.read("level.ron").contains("Trail"));
    desktop.xdotool("key ctrl+q");
    assert!(editor.wait_for_end().success());
    assert_eq!(std::fs::read_dir(folder.path("data/stencilfoot/recovery")).unwrap().count(), 0);
}

#[test]
fn a_command_reports_a_lost_device_and_names_the_object_that_memory_cannot_hold() {
    let (folder, arguments) =
        (TestFolder::new(), ["render", "level.ron", "--size", "8x8", "--pass", "depth", "-o", "a.png"]);
    folder.write("level.ron", SCENE);
    folder.write("lose", "");
    assert!(finish(&mut on_failing_gpu(&folder, &arguments), 2).contains("was lost"));

    image::GrayImage::new(8192, 8192).save(folder.path("vast.png")).unwrap();
    folder.write("level.ron", SCENE.replace("ground: true", "material: (texture: \"vast.png\")"));
    let printed = finish(on_failing_gpu(&folder, &arguments).env("LARGEST_ALLOCATION", (300 << 20).to_string()), 2);
    assert!(printed.contains("\"floor\": the GPU cannot hold its texture: it is out of memory"), "{printed}");
}
