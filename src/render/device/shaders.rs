//! Every shader, each put together from a shared start and its own file.

pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! shaders {
    ($($constant:ident: $start:literal, $file:literal $(, $more:literal)*;)*) => {
        $(pub const $constant: Shader = Shader {
            name: $file,
            source: concat!(
                shaders!(@text "lockstep"),
                shaders!(@text "frame/g_buffer"),
                shaders!(@text $start),
                shaders!(@text $file),
                $(shaders!(@text $more),)*
            ),
        };)*
        #[cfg(test)]
        pub const ALL: &[&Shader] = &[$(&$constant),*];
    };
    (@text $file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file, ".wgsl"))
    };
}

shaders! {
    SURFACES: "frame/raster", "surfaces/pieces", "surfaces/maps";
    TERRAIN: "frame/raster", "surfaces/pieces", "surfaces/terrain";
    HOLES: "frame/raster", "holes/stencil", "holes/interior";
    CROWDS: "frame/raster", "holes/crowds", "holes/interior";
    CULLING: "frame/raster", "holes/culling";
    SPLAT: "reliefs/relief", "reliefs/splat", "reliefs/layering";
    MARCH: "frame/raster", "reliefs/march";
    RESOLVE: "frame/raster", "frame/resolve";
    WINDOWS: "frame/raster", "portals/windows";
    LIGHT: "frame/screen", "light/shading";
    EDGES: "frame/screen", "lines/edges";
    JUMP_FLOOD: "frame/screen", "lines/jump_flood";
    OVERLAYS: "frame/screen", "overlays";
    FINISH: "frame/screen", "finish";
}
