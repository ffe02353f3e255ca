//! Sweeps that start in contact or in an overlap, frame after frame, and those that pass through holes.

use std::f64::consts::TAU;

use styk::deform::{Deformable, Detector};
use styk::{Mesh, Pose, Shape, Sweep};
use styk_oracle::{Rng, meshes};

use crate::checks::{assert_near, for_seeds};
use crate::vectors::{corners, dot, minus, plus, scaled, times};

fn at<const D: usize>(position: [f64; D]) -> Pose<D> {
    Pose::at(position).unwrap()
}

fn floor(reach: f64) -> Shape {
    let (vertices, triangles) = meshes::grid(4);
    Mesh::new(scaled(&vertices, reach), triangles).unwrap().into()
}

/// A cube whose last face is the top.
fn cube(half: f64, faces: usize) -> Mesh {
    let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let vertices =
        Vec::from_iter((0..8).map(|bits| [4, 2, 1].map(|bit| if bits & bit == 0 { -half } else { half })));
    Mesh::new(vertices, quads[..faces].iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
        .unwrap()
}

/// Shapes that reach 1 below their origins.
fn riders() -> [Shape; 5] {
    let convex =
        [Shape::ball(1.0), Shape::capsule(0.4, 0.6), Shape::cuboid([1.0; 3]), Shape::cylinder(0.7, 1.0)];
    let [a, b, c, d] = convex.map(Result::unwrap);
    [a, b, c, d, cube(1.0, 6).into()]
}

#[test]
fn the_tolerance_is_the_smaller_bodys() {
    let (ground, line) = (floor(4000.0), Shape::polyline([[-4000.0, 0.0], [4000.0, 0.0]]).unwrap());
    for radius in [0.0, 0.1] {
        let ball = Shape::ball(radius).unwrap();
        let low = ball.at(at([0.0, 0.0, radius + 1e-4]));
        assert!(styk::sweep(low.moving_by([1.0, 0.0, 0.0]).unwrap(), &ground).is_free());
        assert_near(
            styk::sweep(low.moving_by([0.0, 0.0, -2e-4]).unwrap(), &ground).safe_time(),
            0.5,
            0.02,
            &radius,
        );
        let disc = Shape::ball(radius).unwrap();
        assert!(
            styk::sweep(disc.at(at([0.0, radius + 1e-4])).moving_by([1.0, 0.0]).unwrap(), &line).is_free()
        );
    }
}

#[test]
fn a_slide_along_a_rounded_slope_is_free() {
    let (vertices, triangles) = meshes::grid(12);
    for_seeds(40, |rng| {
        let tilt = Pose::from_rpy(rng.point::<3>(1.0), rng.point::<3>(0.5)).unwrap();
        let round = |vertex| tilt.transform(vertex).map(|x| (x * 1e6).round() / 1e6);
        let slope =
            Mesh::new(scaled(&vertices, 8.0).into_iter().map(round).collect(), triangles.clone()).unwrap();
        let (rider, mut place) = (rng.pick(&riders()), [0.0; 2]);
        for _ in 0..6 {
            let [from, to] = [place, rng.point::<2>(4.0)].map(|[x, y]| {
                place = [x, y];
                tilt.with_position(tilt.transform([x, y, 1.0])).unwrap()
            });
            let swept = Sweep::new().ignore_parting(true).run(rider.at(from).moving_to(to), &slope).unwrap();
            assert!(swept.is_free(), "{rider:?} {swept:?}");
        }
    });
}

#[test]
fn a_slide_along_a_rounded_outline_is_free() {
    for_seeds(100, |rng| {
        let tilt = Pose::from_angle(rng.point::<2>(1.0), rng.between(-3.0, 3.0)).unwrap();
        let round = |x: i32| tilt.transform([x.into(), 0.0]).map(|x| (x * 1e6).round() / 1e6);
        let slope = Shape::polyline((-9..10).map(round)).unwrap();
        let rider = rng.pick(&[Shape::ball(1.0).unwrap(), Shape::cuboid([1.0; 2]).unwrap()]);
        let [from, to] = rng.point::<2>(7.0).map(|x| tilt.with_position(tilt.transform([x, 1.0])).unwrap());
        let swept = Sweep::new().ignore_parting(true).run(rider.at(from).moving_to(to), &slope).unwrap();
        assert!(swept.is_free(), "{rider:?} {swept:?}");
    });
}

/// The solid that an outline of radii and heights makes about z.
pub fn turned(outline: &[[f64; 2]], facets: u32) -> Mesh {
    let count = outline.len() as u32;
    let ring = |facet| {
        let (sin, cos) = (TAU * f64::from(facet) / f64::from(facets)).sin_cos();
        outline.iter().map(move |&[radius, z]| [radius * cos, radius * sin, z])
    };
    let quad = |number: u32| {
        let corner = |i: u32, j: u32| (number / count + i) % facets * count + (number + j) % count;
        [[corner(0, 0), corner(1, 0), corner(1, 1)], [corner(0, 0), corner(1, 1), corner(0, 1)]]
    };
    Mesh::new((0..facets).flat_map(ring).collect(), (0..facets * count).flat_map(quad).collect())
        .unwrap()
        .solid()
}

#[test]
fn a_pin_slides_along_its_bore_and_no_other_way() {
    for_seeds(6, |rng| {
        let facets = rng.pick(&[5, 12, 40]);
        let pin = turned(&[[0.0, 0.0], [5.0, 0.0], [5.0, 30.0], [0.0, 30.0]], facets);
        let bush = turned(&[[5.0, 0.0], [9.0, 0.0], [9.0, 10.0], [5.0, 10.0]], facets);
        let frame = Pose::from_rpy(rng.point::<3>(9.0), rng.point::<3>(3.0)).unwrap();
        let place = |point| frame.with_position(frame.transform(point)).unwrap();
        let start = rng.pick(&[-5.0, 0.0, 4.0, 10.0]);
        let run = |end| {
            Sweep::new()
                .ignore_parting(true)
                .run(pin.at(place([0.0, 0.0, start])).moving_to(place(end)), bush.at(frame))
                .unwrap()
        };
        for end in [-60.0, 60.0] {
            assert!(run([0.0, 0.0, end]).is_free(), "{start} to {end}: {:?}", run([0.0, 0.0, end]));
        }
        assert!(run([0.01, 0.0, -20.0]).hit().is_some());
    });
}

/// The lowest that a body gets when it takes all that each sweep allows.
fn lowest<const D: usize>(
    rider: &Shape<D>,
    ground: &Shape<D>,
    height: f64,
    step: [f64; D],
    options: Sweep,
) -> f64 {
    let mut place = [0.0; D];
    place[D - 1] = height;
    for frame in 0..200 {
        let mut step = step;
        step[0] *= if frame % 40 < 20 { 1.0 } else { -1.0 };
        let time = options.run(rider.at(at(place)).moving_by(step).unwrap(), ground).unwrap().safe_time();
        place = plus(place, times(step, time));
    }
    place[D - 1]
}

#[test]
fn nothing_creeps_over_many_frames() {
    let slab = Shape::hull(corners([9.0, 9.0, 1.0]).into_iter().map(|[x, y, z]| [x, y, z - 1.0])).unwrap();
    let grounds = [floor(2048.0), floor(3.0), slab, Shape::half_space([0.0, 0.0, 1.0]).unwrap()];
    let line = Shape::polyline([[-9.0, 0.0], [0.3, 0.0], [9.0, 0.0]]).unwrap();
    for_seeds(40, |rng| {
        let (clearance, depth) = (rng.pick(&[0.0, 0.01]), rng.pick(&[0.0, -4e-7, 1e-3]));
        let options = Sweep::new().ignore_parting(true).clearance(clearance);
        let (along, down) = (rng.pick(&[0.0, 0.05, 0.05]), rng.pick(&[1e-7, 4e-7, 1e-3]));
        let allowed = if along == 0.0 { 0.0 } else { 2e-6 };
        let (rider, ground, height) = (rng.pick(&riders()), rng.pick(&grounds), 1.0 + clearance - depth);
        let sunk = height - lowest(&rider, &ground, height, [along, 0.0, -down], options);
        assert!(sunk <= allowed + 4e-7 * f64::from(along > 0.0), "{rider:?} on {ground:?}: {sunk:e}");
        let sunk = height - lowest(&Shape::ball(1.0).unwrap(), &line, height, [along, -down], options);
        assert!(sunk <= allowed + 4e-7 * f64::from(along > 0.0), "{sunk:e}");
    });
}

#[test]
fn a_point_does_not_creep_through_a_sheet() {
    let options = Sweep::new().ignore_parting(true).tolerance(1e-6);
    assert!(lowest(&Shape::point(), &floor(3.0), 2.5e-7, [0.05, 0.0, -5e-8], options) > 0.0);
}

#[test]
fn a_deep_start_gives_the_way_out() {
    let block = Shape::from(cube(4.0, 6).solid());
    let bricks = [-2.0, 2.0].map(|x| (Shape::cuboid([2.0, 4.0, 4.0]).unwrap(), at([x, 0.0, 0.0])));
    let bricks = Shape::compound(bricks).unwrap();
    for_seeds(20, |rng| {
        let (rider, ground) = (rng.pick(&riders()), rng.pick(&[&block, &bricks]));
        let ([x, y], depth) = (rng.point::<2>(0.5), rng.pick(&[0.3, 1.4, 2.5]));
        let fall = rider.at(at([x, y, 5.0 - depth])).moving_by([0.0, 0.0, -1.0]).unwrap();
        let hit = styk::sweep(ground, fall).hit().unwrap();
        assert!(hit.time == 0.0 && hit.normal[2] > 0.999, "{rider:?} in {ground:?}: {hit:?}");
        assert_near(hit.distance, -depth, 1e-4, &hit);
    });
}

#[test]
fn a_deep_start_gives_the_way_out_in_2d() {
    let notched = Shape::polygon([[-4.0, 4.0], [-4.0, -4.0], [0.0, -3.0], [4.0, -4.0], [4.0, 4.0]]).unwrap();
    let bricks =
        Shape::compound([-2.0, 2.0].map(|x| (Shape::cuboid([2.0, 4.0]).unwrap(), at([x, 0.0])))).unwrap();
    let riders = [Shape::ball(1.0), Shape::capsule(0.4, 0.6), Shape::cuboid([1.0; 2])].map(Result::unwrap);
    for_seeds(40, |rng| {
        let (rider, ground) = (rng.pick(&riders), rng.pick(&[&notched, &bricks]));
        let (x, depth) = (rng.between(-0.5, 0.5), rng.pick(&[0.3, 1.4, 2.5]));
        let hit = styk::sweep(ground, rider.at(at([x, 5.0 - depth])).moving_by([0.0, -1.0]).unwrap())
            .hit()
            .unwrap();
        assert!(hit.time == 0.0 && hit.normal[1] > 0.999, "{rider:?} in {ground:?}: {hit:?}");
        assert_near(hit.distance, -depth, 1e-4, &hit);
    });
}

#[test]
fn a_key_slides_along_its_slot_and_no_other_way() {
    let half = [
        [1.0, 4.0],
        [1.0, -4.0],
        [-1.0, -4.0],
        [-1.0, 4.0],
        [-3.0, 4.0],
        [-3.0, -6.0],
        [3.0, -6.0],
        [3.0, 4.0],
    ];
    let slot = Shape::polygon(half).unwrap();
    let forked = Shape::polygon([[-1.0, 1.0], [-1.0, -1.0], [0.0, 0.0], [1.0, -1.0], [1.0, 1.0]]);
    let keys = [Shape::ball(1.0), Shape::cuboid([1.0; 2]), forked].map(Result::unwrap);
    for_seeds(60, |rng| {
        let (key, frame) =
            (rng.pick(&keys), Pose::from_angle(rng.point::<2>(9.0), rng.between(-3.0, 3.0)).unwrap());
        let (place, start) =
            (|point| frame.with_position(frame.transform(point)).unwrap(), rng.between(-2.0, 4.0));
        let run = |end| {
            let slide = key.at(place([0.0, start])).moving_to(place(end));
            Sweep::new().ignore_parting(true).run(slide, slot.at(frame)).unwrap()
        };
        assert!(run([0.0, -2.9]).is_free() && run([0.0, 20.0]).is_free(), "{key:?} from {start}");
        assert!(run([0.001, -2.9]).hit().is_some(), "{key:?} from {start}");
        assert_near(run([0.0, -9.0]).safe_time(), (start + 3.0) / (start + 9.0), 1e-5, &key);
    });
}

#[test]
fn no_body_enters_through_a_hole_unseen() {
    let open = Shape::from(cube(5.0, 5).solid());
    let nested = Shape::compound([(open.clone(), Pose::IDENTITY)]).unwrap();
    let pair = Shape::compound([-1.0, 1.0].map(|z| (Shape::ball(0.3).unwrap(), at([0.0, 0.0, z])))).unwrap();
    for_seeds(40, |rng: &mut Rng| {
        let ([x, y], frame) =
            (rng.point::<2>(2.0), Pose::from_rpy(rng.point::<3>(9.0), rng.point::<3>(3.0)).unwrap());
        let (rider, container) =
            (rng.pick(&[&riders()[..], std::slice::from_ref(&pair)].concat()), rng.pick(&[&open, &nested]));
        let place = |z| Pose::from_rpy(frame.transform([x, y, z]), [z * 0.1, 0.0, 0.0]).unwrap();
        let (fall, container) = (rider.at(place(15.0)).moving_to(place(0.0)), container.at(frame));
        let hit = styk::sweep(container, fall).hit().unwrap();
        let meet = |time| styk::intersects(container, fall.at(time).unwrap());
        assert!(!meet(hit.time) && meet(hit.time + 1e-6), "{hit:?}");
        assert!(dot(hit.normal, minus(frame.transform([0.0, 0.0, 1.0]), frame.position())) > 0.99, "{hit:?}");
        assert!(styk::sweep(container, rider.at(place(15.0)).moving_to(place(7.0))).is_free());
    });
}

#[test]
fn an_unwelded_seam_is_no_contact() {
    let (vertices, triangles) = meshes::grid(4);
    let loose = |vertices: &[[f64; 3]]| {
        Vec::from_iter(triangles.as_flattened().iter().map(|&at| vertices[at as usize]))
    };
    let soup = Vec::from_iter((0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]));
    let (welded, unwelded) = (
        Deformable::surface(&vertices, &triangles).unwrap(),
        Deformable::surface(&loose(&vertices), &soup).unwrap(),
    );
    assert!(unwelded.near_pairs(0.01).unwrap().is_empty());
    for_seeds(40, |rng| {
        let (reach, detector) =
            (rng.pick(&[0.02, 1.0]), Detector::new().thickness(rng.pick(&[0.0, 0.01])).unwrap());
        let end = Vec::from_iter(vertices.iter().map(|&vertex| plus(vertex, rng.point(reach))));
        let times = [welded.moving_to(&end), unwelded.moving_to(&loose(&end))]
            .map(|motion| detector.first(&motion.unwrap()).map_or(2.0, |impact| impact.time));
        assert_near(times[1], times[0], 2e-3 * times[0], &reach);
    });
    let rod = |y| [[0.0, y], [1.0, y], [1.0, y], [2.0, y]];
    let motion = Deformable::polyline(&rod(0.0), &[[0, 1], [2, 3]]).unwrap().moving_to(&rod(1.0)).unwrap();
    assert_eq!(Detector::new().first(&motion), None);
}

#[test]
fn a_shaft_turns_in_its_bush_in_few_steps() {
    for_seeds(4, |rng| {
        let shaft =
            turned(&[[0.0, 0.0], [5.0, 0.0], [5.0, 20.0], [8.0, 20.0], [8.0, 22.0], [0.0, 22.0]], 200);
        let frame = Pose::from_rpy(rng.point::<3>(9.0), rng.point::<3>(3.0)).unwrap();
        let axis = minus(frame.transform([0.0, 0.0, 1.0]), frame.position());
        // The bore's flats are 6.2e-4 nearer to the axis than its corners, and the collar starts 10 above the bush.
        for (bore, drop, is_free) in [(5.001, 9.0, true), (5.0005, 0.0, false), (5.001, 11.0, false)] {
            let bush = turned(&[[bore, 0.0], [9.0, 0.0], [9.0, 10.0], [bore, 10.0]], 200);
            let turn = shaft
                .at(frame)
                .moving_by(times(axis, -drop))
                .unwrap()
                .turning(times(axis, 0.2), frame.position());
            let options = Sweep::new().max_steps(if is_free { 5000 } else { 20_000 });
            let swept = options.run(turn.unwrap(), bush.at(frame)).unwrap();
            assert_eq!(swept.is_free(), is_free, "{bore} {drop}: {swept:?}");
        }
    });
}
