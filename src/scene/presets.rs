use super::{Color, Edge, Halo, Kernel, Method, Shaping, Source, Style};

fn edge(source: Source, kernel: Kernel, min: f64, scale: f64) -> Edge {
    Edge { kernel, shape: Shaping::Linear { min, scale }, ..Edge::new(source) }
}

/// Ready-made looks, by name.
pub fn presets() -> Vec<(&'static str, Style)> {
    use Kernel::{Cross, Gaussian, Laplacian, Scharr, Sobel};
    use Source::{Depth, Mask, Normal};
    let lines = |color, edges: &[Edge]| Style { color: Color::hex(color), edges: edges.to_vec(), ..Style::new() };
    let on_paper = |paper, paper_opacity, style| Style { paper: Some(Color::hex(paper)), paper_opacity, ..style };
    let halo = |width, color, glow| Some(Halo { width, color: Color::hex(color), glow, behind_color: None });
    let clean = [edge(Depth, Sobel, 0.04, 20.0), edge(Normal, Scharr, 0.45, 2.5)];
    let thin = [edge(Depth, Laplacian, 0.02, 14.0), edge(Normal, Cross, 0.2, 1.1)];
    let bold = [
        Edge { width: 2.0, ..edge(Depth, Sobel, 0.05, 20.0) },
        edge(Normal, Sobel, 0.5, 8.0),
        edge(Source::Color, Sobel, 0.25, 8.0),
    ];
    let sketchy = [
        edge(Depth, Gaussian, 0.02, 20.0),
        Edge { method: Method::Difference, ..edge(Normal, Sobel, 0.04, 6.0) },
        edge(Source::Color, Sobel, 0.08, 3.0),
    ];
    // Ground gets no halo, and a whole level may be ground.
    let ridges = Edge { width: 2.0, ..edge(Depth, Sobel, 0.2, 10.0) };
    vec![
        ("clean ink", lines(0x1c1a24, &clean)),
        ("technical contour", on_paper(0xffffff, 1.0, lines(0x111111, &thin))),
        ("soft pencil", on_paper(0xf3ecdc, 0.72, Style { soften: 0.6, grain: 0.55, ..lines(0x26221f, &sketchy) })),
        ("comic", Style { halo: halo(2.5, 0x0c0a12, 0.0), ..lines(0x0c0a12, &bold) }),
        (
            "blueprint",
            on_paper(0x0c3d86, 0.97, lines(0xe4f1ff, &[thin[0], thin[1], edge(Source::Color, Cross, 0.1, 1.0)])),
        ),
        ("neon", on_paper(0x07030f, 0.992, Style { halo: halo(1.0, 0xff3fc8, 16.0), ..lines(0x2ff3ff, &thin) })),
        (
            "angle hue",
            on_paper(
                0x0e0e14,
                0.97,
                Style { angle_hue: true, ..lines(0xffffff, &[clean[0], edge(Normal, Scharr, 0.15, 8.0)]) },
            ),
        ),
        ("silhouette", Style { halo: halo(6.0, 0x14121c, 0.0), ..lines(0x14121c, &[ridges]) }),
        (
            "paper cut-out",
            Style {
                halo: halo(5.0, 0xffffff, 0.0),
                opacity: 0.95,
                ..lines(0xffffff, &[edge(Mask, Cross, 0.15, 10.0), ridges])
            },
        ),
    ]
}
