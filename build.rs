//! Notices new files in the folders that are embedded, and gives the Windows program its icon, its version and its manifest.

fn main() -> std::io::Result<()> {
    for embedded in ["packaging", "assets", "godot/addons", "godot/reader"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    #[cfg(feature = "cli")]
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        // Nodes nest deeply, and Windows gives the main thread an eighth of the stack that other systems do.
        let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|tools| tools == "msvc");
        println!("cargo::rustc-link-arg-bins={}8388608", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
        winresource::WindowsResource::new()
            .set_icon("packaging/stencilfoot.ico")
            .set_manifest_file("packaging/stencilfoot.manifest")
            .set("ProductName", "Stencilfoot")
            .set("FileDescription", "Stencilfoot")
            .compile()?;
    }
    Ok(())
}
