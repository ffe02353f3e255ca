//! Clash checks against closed forms and searches over points, wherever the assembly is placed.

use std::f64::consts::{PI, TAU};

use styk::clash::{Check, Finding, Kind, Rounding};
use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;
use styk_oracle::meshes::{bumpy_sphere, grid};

use crate::checks::{assert_near, for_seeds};

pub type Point = [f64; 3];

const TOUCH: f64 = 1e-3;
const CLEARANCE: f64 = 0.5;

pub fn at(position: Point) -> Pose {
    Pose::at(position).unwrap()
}

pub fn random_pose(rng: &mut Rng, reach: f64) -> Pose {
    Pose::<3>::from_quaternion_xyzw(rng.point::<3>(reach), rng.direction::<4>()).unwrap()
}

pub fn block(half: Point) -> Mesh {
    Shape::cuboid(half).unwrap().tessellated(0.0).unwrap()
}

/// A prism with a bore, about z.
fn ring(sides: u32, bore: f64, radius: f64, half_height: f64) -> Mesh {
    let section = |side: u32| {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
        [(radius, -1.0), (radius, 1.0), (bore, 1.0), (bore, -1.0)]
            .map(|(r, z)| [r * cos, r * sin, z * half_height])
    };
    let quad = |number: u32| {
        let at = |side: u32, corner: u32| (number / 4 + side) % sides * 4 + (number + corner) % 4;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    Mesh::new((0..sides).flat_map(section).collect(), (0..4 * sides).flat_map(quad).collect()).unwrap()
}

fn finding(a: (impl Into<Shape>, Pose), b: (impl Into<Shape>, Pose)) -> Option<Finding> {
    let parts = [(a.0.into(), a.1), (b.0.into(), b.1)];
    let found = Check::new().facets(true).touch(TOUCH).clearance(CLEARANCE).run(&parts).unwrap().pop();
    assert_eq!(found.as_ref().and_then(|found| found.unsettled), None, "{parts:?}");
    found
}

/// Checks the kind, and the depth or distance, of b at `offset` from a, with both placed and ordered at random.
#[track_caller]
fn expect(
    rng: &mut Rng,
    a: impl Into<Shape>,
    b: impl Into<Shape>,
    offset: Point,
    wanted: Option<(Kind, f64)>,
) {
    let whole = if rng.below(4) == 0 { Pose::IDENTITY } else { random_pose(rng, 100.0) };
    let mut parts = [(a.into(), whole), (b.into(), whole.compose(&at(offset)).unwrap())];
    let inner = rng.below(2);
    parts.swap(1, inner);
    let case = format!("{parts:?}, {offset:?}");
    let [a, b] = parts;
    let found = finding(a, b);
    assert_eq!(found.as_ref().map(|found| found.kind), wanted.map(|wanted| wanted.0), "{case}");
    match found.zip(wanted) {
        Some((found, (Kind::Clash, depth))) => {
            assert_near(found.depth.unwrap(), 0.975 * depth, 0.0251 * depth, &case)
        }
        Some((found, (Kind::Near, distance))) => assert_near(found.distance.unwrap(), distance, 2e-5, &case),
        Some((found, (Kind::Contained, _))) => assert_eq!(found.parts[0], inner, "{case}"),
        _ => {}
    }
}

/// What is found across a gap, which is negative for an overlap.
fn across(gap: f64) -> Option<(Kind, f64)> {
    let kind = match gap {
        _ if gap < -TOUCH => Kind::Clash,
        _ if gap <= TOUCH => Kind::Touch,
        _ => Kind::Near,
    };
    (gap < CLEARANCE).then_some((kind, gap.abs()))
}

const GAPS: [f64; 8] = [-0.3, -1.2 * TOUCH, -0.9 * TOUCH, 0.0, 0.9 * TOUCH, 1.1 * TOUCH, 0.3, 0.6];

/// Shapes whose lowest and highest points are 1 from the origin.
fn uprights() -> Vec<Shape> {
    let ball = Shape::ball(0.5).unwrap();
    let solids = [
        Shape::cuboid([2.0, 0.7, 1.0]),
        Shape::cuboid([1.0, 1.0, 0.75]).and_then(|core| core.with_margin(0.25)),
        Shape::ball(1.0),
        Shape::capsule(0.5, 0.5),
        Shape::cylinder(1.5, 1.0),
        Shape::cone(1.0, 1.0),
        Shape::ellipsoid([2.0, 1.5, 1.0]),
        Shape::segment([0.0, 0.0, -1.0], [0.0, 0.0, 1.0]),
        Shape::compound([0.5, -0.5].map(|z| (ball.clone(), at([z, 0.0, z])))),
    ];
    let meshes = [block([1.0; 3]).into(), ring(16, 1.0, 2.0, 1.0).solid().into()];
    solids.into_iter().map(Result::unwrap).chain(meshes).collect()
}

/// Shapes whose top is z = 5 round the axis, and which hold any of the uprights at their origin.
fn floors() -> [Shape; 5] {
    let half_space = Shape::half_space([0.0, 0.0, 1.0]).unwrap().with_margin(5.0).unwrap();
    let (cuboid, cylinder) = (Shape::cuboid([5.0; 3]).unwrap(), Shape::cylinder(6.0, 5.0).unwrap());
    [block([5.0; 3]).into(), block([5.0; 3]).solid().into(), cuboid, cylinder, half_space]
}

#[test]
fn any_body_over_any_floor_has_the_finding_of_its_gap() {
    for_seeds(1, |rng| {
        for (floor, body) in
            floors().iter().flat_map(|floor| uprights().into_iter().map(move |it| (floor, it)))
        {
            for gap in GAPS {
                expect(rng, floor.clone(), body.clone(), [0.3, -0.2, 6.0 + gap], across(gap));
            }
        }
    });
}

#[test]
fn a_buried_body_is_contained_unless_it_is_at_the_surface() {
    for_seeds(1, |rng| {
        for floor in floors() {
            for body in uprights() {
                expect(
                    rng,
                    floor.clone(),
                    body,
                    [0.3, -0.2, 4.0 - 2.0 * TOUCH],
                    Some((Kind::Contained, 0.0)),
                );
            }
            for body in [Shape::ball(1.0).unwrap(), block([1.0; 3]).into()] {
                expect(
                    rng,
                    floor.clone(),
                    body,
                    [0.3, -0.2, 4.0 - 0.5 * TOUCH],
                    Some((Kind::Clash, 2.0 + 0.5 * TOUCH)),
                );
            }
        }
    });
}

#[test]
fn a_bush_in_a_bore_has_the_finding_of_its_fit() {
    for_seeds(2, |rng| {
        for gap in GAPS {
            // A gap is least between the faces, and an overlap greatest between the corners.
            let radial = if gap > 0.0 { gap / (PI / 24.0).cos() } else { gap };
            let bush = ring(24, 1.0, 3.0 - radial, 3.0);
            expect(rng, ring(24, 3.0, 5.0, 2.0), bush, [0.0, 0.0, 0.4], across(gap));
        }
    });
}

#[test]
fn faces_that_were_rounded_to_single_precision_only_touch() {
    for_seeds(12, |rng| {
        let whole = random_pose(rng, 50.0);
        let baked = |mesh: Mesh, z: f64, turn: f64| {
            let pose = whole.compose(&Pose::<3>::from_rpy([0.0, 0.0, z], [0.0, 0.0, turn]).unwrap()).unwrap();
            let vertices = mesh.vertices().iter().map(|&it| pose.transform(it).map(|x| f64::from(x as f32)));
            (Mesh::new(vertices.collect(), mesh.triangles().to_vec()).unwrap(), Pose::IDENTITY)
        };
        let parts = [
            baked(ring(48, 3.0, 9.0, 1.0), 0.0, 0.0),
            baked(ring(48, 1.0, 3.0, 2.0), 0.0, 0.0),
            baked(ring(31, 4.0, 8.0, 1.0), 2.0, 0.1),
        ];
        let found = Check::new().run(&parts).unwrap();
        let found = Vec::from_iter(found.iter().map(|it| (it.kind, it.parts, it.unsettled)));
        assert_eq!(found, [(Kind::Touch, [0, 1], None), (Kind::Touch, [0, 2], None)]);
    });
}

#[test]
fn the_default_touch_comes_from_the_pair_alone() {
    for_seeds(10, |rng| {
        let whole = random_pose(rng, 1e7);
        let placed = |half, place| (block(half), whole.compose(&at(place)).unwrap());
        let slab = placed([1e5, 1e5, 100.0], [0.0, 0.0, -500.0]);
        let parts = [placed([30.0; 3], [0.0; 3]), placed([300.0; 3], [329.999, 0.0, 0.0]), slab];
        let found = |roundings: &[Rounding]| {
            let [found] = &Check::new().rounding(roundings).run(&parts).unwrap()[..] else {
                panic!("one pair meets")
            };
            (found.kind, found.touch, found.unsettled)
        };
        let (radius, file) = (30.0 * 3f64.sqrt(), Rounding::measured);
        let (kind, touch, _) = found(&[]);
        assert!(kind == Kind::Clash && (touch - 5e-6 * radius).abs() < 1e-12);
        assert!(found(&[Rounding::DOUBLE; 3]).1 < 1e-6);
        assert_eq!(found(&[Rounding::DOUBLE, Rounding::DOUBLE, file(10.0, true)]).0, Kind::Clash);
        assert_eq!(found(&[Rounding::DOUBLE, file(0.02, false)]), (Kind::Touch, 0.02, None));
        assert_eq!(found(&[file(5.0, true)]).2, Some(5.0));
    });
}

#[test]
fn a_clash_has_its_sites_and_its_volume() {
    for_seeds(8, |rng| {
        let (leg, whole) = (block([1.0, 1.0, 3.0]), random_pose(rng, 100.0));
        let legs = crate::fits::joined([-5.0, 5.0].map(|x| crate::fits::moved(&leg, at([x, 0.0, 0.0]))));
        // The legs end in the plate, or pass through it.
        let (height, length) = rng.pick(&[(3.5, 0.5), (0.0, 2.0)]);
        let parts =
            [(legs, whole.compose(&at([0.0, 0.0, height])).unwrap()), (block([9.0, 4.0, 1.0]), whole)];
        let found = Check::new().run(&parts).unwrap().remove(0);
        assert_near(found.volume.unwrap(), 8.0 * length, 0.08 * length, &found);
        let mut places =
            Vec::from_iter(found.sites.iter().map(|it| whole.inverse().unwrap().transform(it.center)[0]));
        places.sort_by(f64::total_cmp);
        assert!(
            places.len() == 2 && (places[0] + 5.0).abs() < 1.0 && (places[1] - 5.0).abs() < 1.0,
            "{found:?}"
        );
    });
}

#[test]
fn a_cancelled_check_gives_no_findings() {
    let parts = [0.0, 1.0].map(|x| (block([1.0; 3]), at([x, 0.0, 0.0])));
    assert_eq!(Check::new().cancel(&true.into()).run(&parts), Err(styk::Error::Cancelled));
}

#[test]
fn sheets_and_open_boxes_clash_as_deep_as_they_reach() {
    for_seeds(3, |rng| {
        let (flat, triangles) = grid(4);
        let both_sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]).collect();
        let cube = block([1.0; 3]);
        let is_kept =
            |triangle: &[u32; 3]| triangle.iter().any(|&corner| cube.vertices()[corner as usize][2] < 0.0);
        let lidless =
            Mesh::new(cube.vertices().to_vec(), cube.triangles().iter().copied().filter(is_kept).collect());
        let lidless = lidless.unwrap();
        assert!(!Shape::from(lidless.clone()).is_closed());
        for gap in GAPS {
            expect(rng, block([5.0; 3]), lidless.clone(), [0.0, 0.0, 6.0 + gap], across(gap));
        }
        let peg = block([0.2, 0.2, 1.0]);
        expect(rng, lidless.clone(), peg.clone(), [0.0, 0.0, 2.0], None);
        let half_in = finding((lidless.clone(), Pose::IDENTITY), (peg, at([0.0, 0.0, 1.0])));
        assert_eq!(half_in.map(|found| found.kind), Some(Kind::Clash));
        let whole = random_pose(rng, 100.0);
        let upended = Pose::<3>::from_rpy([0.0, 0.0, 2.0], [PI, 0.0, 0.3]).unwrap();
        let mouth_to_mouth =
            finding((lidless.clone(), whole), (lidless.clone(), whole.compose(&upended).unwrap()));
        assert_eq!(mouth_to_mouth.map(|found| found.kind), Some(Kind::Touch));
        for over_the_hole in [0.0, -TOUCH / 10.0] {
            expect(rng, block([5.0; 3]), lidless.clone(), [0.0, 0.0, -6.0 - over_the_hole], across(0.0));
        }
        for sheet in [triangles, both_sides].map(|faces| Mesh::new(flat.clone(), faces).unwrap()) {
            expect(rng, block([5.0; 3]), sheet.clone(), [0.0, 0.0, 5.0], across(0.0));
            expect(rng, block([5.0, 0.5, 5.0]), sheet, [0.0, 0.0, 4.9], across(-0.1));
        }
    });
}

#[test]
fn an_open_rim_clashes_as_deep_as_it_is_pushed_in() {
    for_seeds(6, |rng| {
        let (closed, depth) = (ring(32, 0.0, 10.0, 300.0), rng.between(0.1, 2.0));
        let is_wall = |it: &[u32; 3]| it.iter().all(|&corner| corner % 4 < 2);
        let tube = Mesh::new(
            closed.vertices().to_vec(),
            closed.triangles().iter().copied().filter(is_wall).collect(),
        );
        let found = finding(
            (block([50.0, 50.0, 10.0]), Pose::IDENTITY),
            (tube.unwrap(), at([0.0, 0.0, 310.0 - depth])),
        );
        assert_near(found.as_ref().unwrap().depth.unwrap(), depth, 0.05 * depth, &found);
    });
}

#[test]
fn sheets_that_pass_through_each_other_clash() {
    let sheet = |corners: [Point; 3]| Mesh::new(corners.to_vec(), vec![[0, 1, 2]]).unwrap();
    let flat = sheet([[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]]);
    let spike = sheet([[0.0; 3], [1.0, 0.0, 2.0], [-1.0, 0.0, 2.0]]);
    for_seeds(2, |rng| {
        for gap in GAPS {
            expect(rng, flat.clone(), spike.clone(), [0.0, 0.0, gap], across(gap));
            expect(rng, flat.clone(), flat.clone(), [0.5, 0.0, gap], across(gap.abs()));
        }
    });
}

/// A shape with its signed distance.
fn random_solid(rng: &mut Rng) -> (Shape, Box<dyn Fn(Point) -> f64>) {
    let half @ [radius, height, _] = [(); 3].map(|()| rng.between(0.2, 1.5));
    let to_box = |beyond: &[f64]| {
        let outside = beyond.iter().map(|x| x.max(0.0).powi(2)).sum::<f64>().sqrt();
        outside + beyond.iter().copied().fold(f64::MIN, f64::max).min(0.0)
    };
    let to_block = Box::new(move |p: Point| to_box(&[0, 1, 2].map(|axis| p[axis].abs() - half[axis])));
    match rng.below(6) {
        0 => (block(half).into(), to_block),
        1 => (Shape::cuboid(half).unwrap(), to_block),
        2 => (
            Shape::cylinder(radius, height).unwrap(),
            Box::new(move |[x, y, z]| to_box(&[x.hypot(y) - radius, z.abs() - height])),
        ),
        3 => (
            Shape::capsule(radius, height).unwrap(),
            Box::new(move |[x, y, z]| x.hypot(y).hypot((z.abs() - height).max(0.0)) - radius),
        ),
        kind => {
            let (vertices, triangles) = bumpy_sphere(rng, 6, 0.4);
            let mesh =
                if kind == 4 { Mesh::new(vertices, triangles).unwrap() } else { ring(9, 0.7, 1.5, height) };
            let solid = mesh.clone().solid();
            (mesh.into(), Box::new(move |point| styk::project(&solid, point).unwrap().distance))
        }
    }
}

#[test]
fn no_point_is_much_deeper_than_the_one_reported() {
    for_seeds(120, |rng| {
        let [(a, to_a), (b, to_b)] = [(); 2].map(|()| random_solid(rng));
        let pose = random_pose(rng, 1.3);
        let back = pose.inverse().unwrap();
        let depths = |point: Point| [-to_a(point), -to_b(back.transform(point))];
        // Outside, this leads a search back in.
        let score = |point| match depths(point) {
            [a, b] if a.min(b) >= 0.0 => a + b,
            [a, b] => a.min(b),
        };
        let mut best = ([0.0; 3], f64::MIN);
        for step in 0..2000 {
            let (from, reach) =
                if step < 1000 { ([0.0; 3], 1.6) } else { (best.0, 0.994_f64.powi(step - 1000)) };
            let point = at(from).transform(rng.point::<3>(reach));
            best = if score(point) > best.1 { (point, score(point)) } else { best };
        }
        let found = finding((a, Pose::IDENTITY), (b, pose));
        if let Some(Finding { depth: Some(depth), location, .. }) = found {
            let [a, b] = depths(location);
            assert!(a.min(b) > -1e-6 && (a + b - depth).abs() < 1e-6, "{found:?}: {a} and {b}");
        }
        let depth = found.as_ref().and_then(|found| found.depth).unwrap_or(TOUCH);
        assert!(
            found.as_ref().is_some_and(|it| it.kind == Kind::Contained) || best.1 <= 1.0501 * depth,
            "{found:?} {best:?}"
        );
    });
}

#[test]
fn findings_come_worst_first_and_only_for_accepted_pairs() {
    let ball = |radius, x| (Shape::ball(radius).unwrap(), at([x, 0.0, 0.0]));
    let parts = [0.0, 2.0, 4.2, 6.1, 7.6, 9.7].map(|x| ball(1.0, x));
    let parts = [&parts[..], &[ball(0.1, 0.0)]].concat();
    let pairs =
        |check: Check| Vec::from_iter(check.clearance(0.5).run(&parts).unwrap().iter().map(|it| it.parts));
    assert_eq!(pairs(Check::new()), [[6, 0], [3, 4], [2, 3], [4, 5], [1, 2], [0, 1]]);
    assert_eq!(pairs(Check::new().matching(&|a, _| a == 0)), [[6, 0], [0, 1]]);
    assert!(Check::new().touch(f64::NAN).run(&parts).is_err());
    assert!(Check::new().clearance(-1.0).run(&parts).is_err());
    let floor = (Shape::half_space([0.0, 0.0, 1.0]).unwrap(), Pose::IDENTITY);
    assert!(Check::new().run(&[floor.clone(), floor]).is_err());
}

/// Rounding can leave the bar's ends a hair inside the block's faces, or outside them.
#[test]
fn a_bar_that_is_flush_at_both_ends_clashes_with_a_block_that_has_a_t_junction() {
    let (mut vertices, mut triangles) = crate::fields::brick_triangles([1.0; 3]);
    let [a, b, c] = triangles.pop().unwrap();
    vertices.push([0, 1, 2].map(|axis| 0.5 * (vertices[b as usize][axis] + vertices[c as usize][axis])));
    triangles.extend([[a, b, 8], [a, 8, c]]);
    let (open, bar) = (Mesh::new(vertices, triangles).unwrap(), block([1.0, 0.25, 0.25]));
    assert!(!open.report().closed);
    for step in 0..60 {
        let turned = |height| Pose::from_rpy([0.0, 0.0, height], [0.0, 0.0, 0.01 * f64::from(step)]).unwrap();
        let found = finding((open.clone(), turned(0.0)), (bar.clone(), turned(0.5)));
        assert_eq!(found.map(|found| found.kind), Some(Kind::Clash), "{step}");
    }
}

/// A cube of side 10 without its top.
pub fn cup() -> Mesh {
    let cube = block([5.0; 3]);
    let is_kept = |corners: &[u32; 3]| corners.iter().any(|&it| cube.vertices()[it as usize][2] < 0.0);
    Mesh::new(cube.vertices().to_vec(), cube.triangles().iter().copied().filter(is_kept).collect()).unwrap()
}

#[test]
fn what_reaches_through_a_hole_clashes_and_what_lies_over_it_does_not() {
    for_seeds(24, |rng| {
        let (turn, [x, y], depth) =
            (random_pose(rng, 9.0), rng.point::<2>(2.0), rng.pick(&[-0.1, 0.0, 0.01, 0.3, 1.0]));
        let (vertices, triangles) = styk_oracle::meshes::bumpy_sphere(rng, 20, 0.0);
        let shapes = [
            block([1.0; 3]).into(),
            Mesh::new(vertices, triangles).unwrap().into(),
            Shape::cylinder(0.5, 1.0).unwrap(),
        ];
        let (shape, cup): (Shape, _) = (rng.pick(&shapes), crate::fits::moved(&cup(), turn));
        let mut parts =
            [(cup.into(), Pose::IDENTITY), (shape, turn.compose(&at([x, y, 6.0 - depth])).unwrap())];
        parts.swap(0, rng.below(2));
        let found = Check::new().run(&parts).unwrap();
        assert_eq!(found.iter().any(|it| it.kind.is_fault()), depth > 0.0, "{depth}: {found:?}");
    });
}
