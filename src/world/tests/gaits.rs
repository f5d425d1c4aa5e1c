//! Pace, stops, limping and settling.

use super::{FLOOR, Print, Side, assert_near, walk, world_of};

/// Along +X.
fn paced(anchors: &[(f64, &str)], settings: &str) -> Vec<(f64, Print)> {
    let anchors: String = anchors.iter().map(|(x, more)| format!("(position: ({x}, 0, 0), {more}),")).collect();
    let world =
        world_of(&format!(r#"nodes: [{FLOOR}, (name: "walk", kind: Trail(anchors: [{anchors}], {settings}))]"#));
    world.trails[0].prints().map(|(distance, print)| (distance, *print)).collect()
}

#[test]
fn samples_lie_where_the_integral_of_one_over_the_stride_is_whole() {
    let prints = paced(&[(0.0, "pace: 0.5"), (6.0, "pace: 2"), (10.0, "pace: 2"), (15.0, "")], "offset: 0.3");
    let pace = |x: f64| if x < 6.0 { 0.5 + x / 4.0 } else { (4.0 - x / 5.0).min(2.0) };
    let steps_to = |end: f64| {
        (0..20_000)
            .map(|i| (end - 0.3) / 20_000.0 / (0.7 * pace(0.3 + (end - 0.3) * (f64::from(i) + 0.5) / 20_000.0)))
            .sum::<f64>()
    };
    assert_eq!(prints.len(), steps_to(15.0) as usize + 1);
    for (step, (distance, print)) in prints.iter().enumerate() {
        assert!((steps_to(*distance) - step as f64).abs() < 1e-4, "step {step} at {distance}");
        assert!((f64::from(print.pace) - pace(*distance)).abs() < 1e-4 && (print.position.x - distance).abs() < 1e-4);
    }
    let fitted = paced(&[(0.0, ""), (9.0, "pace: 3")], "fit: true");
    assert!((fitted[fitted.len() - 1].0 - 9.0).abs() < 1e-4);
}

#[test]
fn a_stop_is_a_pin_with_the_other_foot_beside_the_first() {
    let path = |middle| [(0.0, ""), (4.4, middle), (9.0, "")];
    let mut stopped = paced(&path("stop: true"), "");
    let (distance, beside) = stopped.remove(stopped.iter().position(|(_, print)| print.beside).unwrap());
    let places = |prints: &[(f64, Print)]| Vec::from_iter(prints.iter().map(|(_, print)| (print.side, print.position)));
    assert_eq!(places(&stopped), places(&paced(&path("pin: true"), "")));
    assert!((distance - 4.4).abs() < 1e-4 && beside.side == Side::Right);
    assert_near(beside.position, [4.4, 0.0, 0.1]);

    let standing_at = |x: f64, anchors: &[(f64, &str)], settings| {
        paced(anchors, settings).iter().filter(|(distance, _)| (distance - x).abs() < 1e-3).count()
    };
    assert_eq!(standing_at(4.4, &path("stop: true"), "gait: Single"), 1);
    assert_eq!(standing_at(4.4, &path("stop: true"), "gait: Quadruped"), 4);
    assert_eq!([0.0, 5.0].map(|x| standing_at(x, &[(0.0, "stop: true"), (5.0, "stop: true")], "")), [2, 2]);
}

#[test]
fn a_limp_shortens_and_lightens_the_right_step() {
    let prints = walk("spacing: 1, limp: 0.3");
    assert_near(prints[1].position, [0.1, 0.0, -0.7]);
    assert_near(prints[2].position, [-0.1, 0.0, -2.0]);
    assert_eq!([prints[1].depth, prints[2].depth], [0.7, 1.0]);
}

#[test]
fn a_settled_print_keeps_to_one_tread_and_stays_put_where_none_is_long_enough() {
    let climb = |tread: f64, settle: bool| {
        let step = |k: u32| {
            let (x, y) = (tread * (f64::from(k) + 0.5), 0.18 * f64::from(k + 1));
            format!(
                r#"(name: "{k}", position: ({x}, {}, 0), kind: Object(shape: Box(size: ({tread}, {y}, 2)), ground: true)),"#,
                y / 2.0
            )
        };
        let anchors = format!("[(position: (0.1, 0.3, 0)), (position: ({}, 2.3, 0))]", 11.5 * tread);
        let stairs: String = (0..12).map(step).collect();
        let world = world_of(&format!(
            r#"nodes: [{stairs} (name: "walk", kind: Trail(anchors: {anchors}, spacing: 0.57, settle: {settle}))]"#
        ));
        Vec::from_iter(world.trails[0].prints().map(|(distance, print)| (distance, print.position.x)))
    };
    let hangs = |(_, x): &(f64, f64)| ((x - 0.154) / 0.36).floor() != ((x + 0.154) / 0.36).floor();
    let (loose, settled) = (climb(0.36, false), climb(0.36, true));
    assert!(loose.iter().any(hangs) && !settled.iter().any(hangs));
    assert!(loose.iter().zip(&settled).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() <= 0.285));
    assert_eq!(climb(0.25, true), climb(0.25, false));
}

#[test]
fn a_stop_is_at_its_anchor_and_feet_alternate_up_to_it_whatever_the_offset() {
    for offset in [-5.2, -0.7, -0.3, 0.0, 0.3, 9.0] {
        let prints = paced(&[(0.0, ""), (2.8, "stop: true")], &format!("offset: {offset}"));
        assert!(prints[prints.len() - 2..].iter().all(|(distance, _)| (distance - 2.8).abs() < 1e-6), "{offset}");
        assert!(prints.windows(2).all(|pair| pair[0].1.side != pair[1].1.side), "{offset}");
        assert_eq!(paced(&[(0.0, "stop: true"), (2.8, "")], &format!("offset: {offset}"))[0].0, 0.0);
    }
}

#[test]
fn a_runner_stands_on_two_feet() {
    let prints = paced(&[(0.0, ""), (4.8, "stop: true")], "stance: 0.06, spacing: 1.2");
    let [.., (_, first), (_, second)] = prints[..] else { panic!() };
    assert!((0.11..0.16).contains(&first.position.distance(second.position)));
}
