//! Shaders and the data that they read, checked with no GPU.

use std::collections::BTreeSet;
use std::mem::offset_of;

use wgpu::naga::{self, Handle, Module, Type, TypeInner};

use crate::gpu_layout::Layout;
use crate::render::device::shaders;
use crate::render::holes::INSTANCES;
use crate::render::surfaces::{ATTRIBUTES, MAP_ATTRIBUTES, POSITIONS};
use crate::world::Instance;

// The world, which knows no shaders, declares this one.
inventory::submit! {
    Layout {
        name: "Instance",
        size: size_of::<Instance>(),
        fields: &[
            ("axes", offset_of!(Instance, axes), 36),
            ("position", offset_of!(Instance, position), 12),
            ("depth", offset_of!(Instance, depth), 4),
            ("cell", offset_of!(Instance, cell), 12),
        ],
    }
}

/// Written by shaders alone, or by the add-on's scripts.
const GPU_ONLY: [&str; 5] = ["HoleBlocks", "Care", "Group", "Ground", "Job"];

/// The Godot add-on's.
const LIVE: shaders::Shader = shaders::Shader {
    name: "reliefs/live",
    source: concat!(
        include_str!("../../../shaders/reliefs/relief.wgsl"),
        include_str!("../../../shaders/reliefs/layering.wgsl"),
        include_str!("../../../shaders/reliefs/live.wgsl"),
    ),
};

fn parsed(shader: &shaders::Shader) -> Module {
    naga::front::wgsl::parse_str(shader.source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(shader.source)))
}

/// DirectX and Metal cannot run everywhere, but what they would be given can be made anywhere.
#[test]
fn every_shader_is_valid_and_translates_to_hlsl_and_msl() {
    use ::naga::back::{hlsl, msl, pipeline_constants};

    for shader in shaders::ALL {
        let (module, capabilities) = (parsed(shader), naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32);
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), capabilities).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(shader.source)));
        for entry in &module.entry_points {
            // With the constants' defaults, and with all of them on.
            for is_all_on in [false, true] {
                let set = module.overrides.iter().filter(|(_, constant)| is_all_on || constant.init.is_none());
                let names = set.filter_map(|(_, constant)| constant.name.clone());
                let (point, place) =
                    (Some((entry.stage, entry.name.as_str())), format!("{}: {}", shader.name, entry.name));
                let (module, info) = pipeline_constants::process_overrides(
                    &module,
                    &info,
                    point,
                    &names.map(|name| (name, 1.0)).collect(),
                )
                .expect(&place);
                let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
                let written =
                    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(&place);
                assert!(text.contains(written.entry_point_names[0].as_ref().expect(&place)));
                let options = msl::Options { lang_version: (2, 4), ..Default::default() };
                let (text, written) = msl::write_string(&module, &info, &options, &Default::default()).expect(&place);
                assert!(text.contains(written.entry_point_names[0].as_ref().expect(&place)));
            }
        }
    }
}

/// The functions that pick a part of a vector or a matrix variable by a number that is not constant, to write to it.
fn indexed_writes(module: &Module) -> Vec<String> {
    fn stored(block: &naga::Block) -> Vec<Handle<naga::Expression>> {
        let within = |statement: &naga::Statement| match statement {
            naga::Statement::Store { pointer, .. } => vec![*pointer],
            naga::Statement::Block(inner) => stored(inner),
            naga::Statement::If { accept, reject, .. } => [stored(accept), stored(reject)].concat(),
            naga::Statement::Loop { body, continuing, .. } => [stored(body), stored(continuing)].concat(),
            naga::Statement::Switch { cases, .. } => cases.iter().flat_map(|case| stored(&case.body)).collect(),
            _ => Vec::new(),
        };
        block.iter().flat_map(within).collect()
    }
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all());
    let info = validator.validate(module).unwrap();
    let plain = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries =
        module.entry_points.iter().enumerate().map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
    let writes_by_index = |&(function, info): &(&naga::Function, &naga::valid::FunctionInfo)| {
        let base_of = |pointer: &Handle<naga::Expression>| match function.expressions[*pointer] {
            naga::Expression::Access { base, .. } | naga::Expression::AccessIndex { base, .. } => Some(base),
            _ => None,
        };
        let is_indexed_part = |pointer: Handle<naga::Expression>| {
            let naga::Expression::Access { base, .. } = function.expressions[pointer] else { return false };
            let whole = info[base].ty.inner_with(&module.types).pointer_base_type().unwrap();
            matches!(whole.inner_with(&module.types), TypeInner::Vector { .. } | TypeInner::Matrix { .. })
        };
        stored(&function.body)
            .into_iter()
            .flat_map(|pointer| std::iter::successors(Some(pointer), base_of))
            .any(is_indexed_part)
    };
    plain.chain(entries).filter(writes_by_index).filter_map(|(function, _)| function.name.clone()).collect()
}

/// DirectX's older compiler may refuse those, and the Windows program has no other.
#[test]
fn no_shader_writes_a_component_by_index() {
    let source = "fn put(at: i32) -> vec2f { var pair = vec2f(); if at > 0 { pair[at] += 1.0; } return pair; }";
    assert_eq!(indexed_writes(&naga::front::wgsl::parse_str(source).unwrap()), ["put"]);
    for shader in shaders::ALL.iter().copied().chain([&LIVE]) {
        assert_eq!(indexed_writes(&parsed(shader)), [""; 0], "{}", shader.name);
    }
}

/// Compares the struct that a buffer holds, if it holds one, and those inside it. Gives their names.
fn compare(module: &Module, held: Handle<Type>) -> Vec<&'static str> {
    let Type { name, inner } = &module.types[held];
    let (members, span) = match inner {
        TypeInner::Array { base, .. } => return compare(module, *base),
        TypeInner::Struct { members, span } => (members, *span as usize),
        _ => return Vec::new(),
    };
    let Some(name) = name.as_deref().filter(|name| !GPU_ONLY.contains(name)) else { return Vec::new() };
    let rust = inventory::iter::<Layout>().find(|layout| layout.name == name);
    let rust = rust.unwrap_or_else(|| panic!("no `shader_struct!` is declared as {name}"));
    let field = |member: &naga::StructMember| {
        let size = module.types[member.ty].inner.size(module.to_ctx());
        (member.name.clone().unwrap(), member.offset as usize, size as usize)
    };
    let in_rust = rust.fields.iter().filter(|(name, ..)| !name.starts_with("padding"));
    let in_rust: Vec<_> = in_rust.map(|&(name, offset, size)| (name.to_owned(), offset, size)).collect();
    assert_eq!((rust.size, in_rust), (span, members.iter().map(field).collect()), "{name}: Rust, then WGSL");
    members.iter().flat_map(|member| compare(module, member.ty)).chain([rust.name]).collect()
}

#[test]
fn rust_and_wgsl_lay_out_every_shared_struct_alike() {
    let mut compared = BTreeSet::new();
    for module in shaders::ALL.iter().copied().chain([&LIVE]).map(parsed) {
        compared.extend(module.global_variables.iter().flat_map(|(_, global)| compare(&module, global.ty)));
        let from_tables = module.functions.iter().filter(|(_, function)| {
            function.name.as_deref().is_some_and(|name| ["prism_at", "listing_at", "splat_at"].contains(&name))
        });
        let items = from_tables.filter_map(|(_, function)| function.result.as_ref());
        compared.extend(items.flat_map(|item| compare(&module, item.ty)));
    }
    assert_eq!(compared, inventory::iter::<Layout>().map(|layout| layout.name).collect());

    // wgpu itself holds vertex formats against the shaders, but not against the structs that fill the buffers.
    for buffer in [POSITIONS, ATTRIBUTES, MAP_ATTRIBUTES, INSTANCES].into_iter().flatten() {
        assert_eq!(buffer.attributes.iter().map(|attribute| attribute.format.size()).sum::<u64>(), buffer.array_stride);
    }
}
