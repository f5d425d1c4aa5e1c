//! The Godot add-on's compute shaders are ours, translated to SPIR-V.

use base64::prelude::{BASE64_STANDARD, Engine};
use naga::back::{pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::in_project;

fn resource(source: &str, entry: &str) -> String {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let point = Some((naga::ShaderStage::Compute, entry));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, point, &Default::default()).unwrap();
    let mut module = module.into_owned();
    // Godot calls no other.
    module.entry_points[0].name = "main".to_owned();
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        bounds_check_policies: BoundsCheckPolicies { index: BoundsCheckPolicy::Unchecked, ..Default::default() },
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).unwrap();
    let bytes = BASE64_STANDARD.encode(Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)));
    format!(
        "[gd_resource type=\"RDShaderSPIRV\" format=4]\n\n; Generated from `{entry}` in shaders/reliefs/live.wgsl.\n\n\
         [resource]\nbytecode_compute = PackedByteArray(\"{bytes}\")\n"
    )
}

#[test]
fn the_addons_kernels_are_made_from_todays_shaders() {
    let read = |path: &str| std::fs::read_to_string(in_project(path)).unwrap();
    let source = ["relief", "layering", "live"].map(|name| read(&format!("shaders/reliefs/{name}.wgsl"))).concat();
    for entry in ["prepare", "bin", "splat"] {
        let file = format!("godot/addons/stencilfoot/ground/kernels/{entry}.tres");
        let wanted = resource(&source, entry);
        if std::env::var_os("STENCILFOOT_UPDATE").is_some() {
            std::fs::write(in_project(&file), &wanted).unwrap();
        }
        assert!(read(&file) == wanted, "{file} is stale; run this with STENCILFOOT_UPDATE=1");
    }
}
