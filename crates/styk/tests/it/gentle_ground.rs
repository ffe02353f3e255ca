//! Contacts on ground that is nearly or wholly level, against the distances to each of its triangles or cubes.

use std::f64::consts::FRAC_PI_2;

use styk::{Body, Manifold, Mesh, Pose, Query, Shape};
use styk_oracle::Rng;

use crate::contacts::outside;
use crate::vectors::{dot, plus, times};

const SIDE: usize = 9;
const MARGIN: f64 = 0.02;

fn bodies(rng: &mut Rng) -> Shape {
    let on_ball =
        |rng: &mut Rng, count| Vec::from_iter((0..count).map(|_| times(rng.direction::<3>(), 0.45)));
    let shape = match rng.below(7) {
        0 => Shape::cuboid([0.5, 0.4, 0.3]),
        1 => Shape::cuboid([0.3, 0.2, 0.1]).unwrap().with_margin(0.05),
        2 => Shape::capsule(0.2, 0.3),
        3 => Shape::cylinder(0.4, 0.3),
        4 => Shape::hull(on_ball(rng, 10)),
        5 => Shape::hull(on_ball(rng, 100)),
        _ => Shape::ball(0.4),
    };
    shape.unwrap()
}

/// Upright, upside down or lying, and then tilted.
fn seated(rng: &mut Rng, position: [f64; 3]) -> Pose {
    let tilt = rng.pick(&[0.0, 0.01, 0.05, 0.5]);
    let roll = FRAC_PI_2 * rng.below(3) as f64 + rng.between(-tilt, tilt);
    Pose::from_rpy(position, [roll, rng.between(-tilt, tilt), rng.between(0.0, 7.0)]).unwrap()
}

/// The same heights as a height field and as a mesh, and the triangles of that.
fn hills(rng: &mut Rng) -> ([Shape; 2], Vec<Shape>) {
    let height = rng.pick(&[0.001, 0.004, 0.008]);
    let heights = Vec::from_iter((0..SIDE * SIDE).map(|_| rng.between(-height, height)));
    let place = |step: usize| 0.5 * step as f64 - 2.0;
    let vertices =
        Vec::from_iter((0..SIDE * SIDE).map(|at| [place(at % SIDE), place(at / SIDE), heights[at]]));
    let (cells, side) = ((0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1), SIDE as u32);
    let halves = |at: u32| [[at, at + 1, at + side + 1], [at, at + side + 1, at + side]];
    let triangles = Vec::from_iter(cells.flat_map(|at| halves(at as u32)));
    let each = triangles.iter().map(|it| it.map(|corner| vertices[corner as usize]));
    let each = each.map(|[a, b, c]| Shape::triangle(a, b, c).unwrap()).collect();
    (
        [
            Shape::height_field(&heights, SIDE, [0.5; 2]).unwrap(),
            Mesh::new(vertices, triangles).unwrap().into(),
        ],
        each,
    )
}

fn nearest(pieces: &[Body], body: Body) -> f64 {
    let near =
        pieces.iter().filter_map(|&piece| Query::new().max_distance(0.5).distance(piece, body).unwrap());
    near.map(|gap| gap.distance).fold(f64::INFINITY, f64::min)
}

/// Moved against `up` until it is about `gap` from the pieces.
fn lowered<'s>(shape: &'s Shape, mut pose: Pose, (up, gap): ([f64; 3], f64), pieces: &[Body]) -> Body<'s> {
    for wanted in [0.1, 0.1, 0.01, gap] {
        let distance = nearest(pieces, shape.at(pose)).min(0.5);
        pose = pose.with_position(plus(pose.position(), times(up, wanted - distance))).unwrap();
    }
    shape.at(pose)
}

fn check(found: &[Manifold], [ground, body]: [Body; 2], truth: f64, accuracy: f64) {
    let least = found.iter().map(|it| it.deepest().distance).fold(f64::INFINITY, f64::min);
    let case = || format!("{truth} {ground:?} {body:?} {found:?}");
    assert!(
        if found.is_empty() { truth > MARGIN - 1e-6 } else { (least - truth).abs() <= accuracy },
        "{}",
        case()
    );
    for contact in found.iter().flat_map(Manifold::contacts) {
        let stray = outside(contact.point_a, ground).max(outside(contact.point_b, body).abs());
        assert!(stray <= accuracy + 1e-3, "{stray} {}", case());
    }
}

#[test]
fn a_body_on_gentle_hills_gets_one_manifold_within_the_accuracy() {
    let (rng, mut found, mut counts) = (&mut Rng::new(1), Vec::new(), [0; 2]);
    for round in 0..1500 {
        let ((grounds, triangles), shape) = (hills(rng), bodies(rng));
        let pieces = Vec::from_iter(triangles.iter().map(Body::from));
        // One in four is at the rim.
        let ([x, y], gap) =
            (rng.point::<2>(if round % 4 == 0 { 1.9 } else { 0.8 }), rng.between(-0.003, 0.025));
        let body = lowered(&shape, seated(rng, [x, y, 1.0]), ([0.0, 0.0, 1.0], gap), &pieces);
        let (truth, accuracy) = (nearest(&pieces, body), rng.pick(&[1e-4, 1e-3]));
        // A triangle alone may be left by its edge, so only a gap is known exactly.
        let truth = if truth > 0.0 { truth } else { depth(&grounds[1], body) };
        for ground in &grounds {
            Query::new()
                .max_distance(MARGIN)
                .accuracy(accuracy)
                .contacts_into(ground, body, &mut found)
                .unwrap();
            check(&found, [ground.into(), body], truth, accuracy);
            if round % 4 > 0 && !found.is_empty() {
                assert!(found.iter().all(|it| it.normal[2] > 0.99), "{body:?} {found:?}");
                counts[usize::from(found.len() > 1)] += 1;
            }
        }
    }
    assert!(counts[0] > 4 * counts[1], "{counts:?}");
}

fn depth(ground: &Shape, body: Body) -> f64 {
    Query::new().signed(true).distance(ground, body).unwrap().unwrap().distance
}

#[test]
fn a_sheet_that_lies_just_over_the_floor_is_not_missed() {
    let square = |half: f64, z: f64| {
        (0..25).map(move |at| [half * (f64::from(at % 5) - 2.0), half * (f64::from(at / 5) - 2.0), z])
    };
    let cells = |first: u32| (0..20).filter(|at| at % 5 < 4).map(move |at| first + at);
    let triangles = cells(0).chain(cells(25)).flat_map(|at| [[at, at + 1, at + 6], [at, at + 6, at + 5]]);
    let floor = Mesh::new(square(3.0, 0.0).chain(square(0.5, 0.015)).collect(), triangles.collect()).unwrap();
    let (cube, mut found) = (Shape::cuboid([0.5; 3]).unwrap(), Vec::new());
    let body = cube.at(Pose::at([1.501, 0.0, 0.51]).unwrap());
    Query::new().max_distance(MARGIN).accuracy(1e-4).contacts_into(&floor, body, &mut found).unwrap();
    assert!(
        found.iter().any(|it| it.normal[0] > 0.99 && (it.deepest().distance - 0.001).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn every_side_of_a_voxel_set_is_level_but_for_its_steps() {
    let (rng, mut found) = (&mut Rng::new(2), Vec::new());
    for _ in 0..300 {
        let (size, first) = (rng.pick(&[0.3, 0.5]), rng.grid_point::<3>(9).map(|at| at as i32));
        let (axis, sign, extra) = (rng.below(3), rng.pick(&[-1, 1]), rng.below(200));
        let cell = |at: usize, layer: i32| {
            let mut cell = first;
            cell[axis] += sign * layer;
            cell[(axis + 1) % 3] += at as i32 % 8 - 4;
            cell[(axis + 2) % 3] += at as i32 / 8 - 4;
            cell
        };
        let step = (extra < 64).then(|| cell(extra, 1));
        let cells = Vec::from_iter((0..64).map(|at| cell(at, 0)).chain(step));
        let under = (0..64).map(|at| cell(at, -1));
        let ground = Shape::voxels(cells.iter().copied().chain(under), size).unwrap();
        let (cube, shape) = (Shape::cuboid([0.5 * size; 3]).unwrap(), bodies(rng));
        let center = |cell: [i32; 3]| cell.map(|at| (f64::from(at) + 0.5) * size);
        let pieces = Vec::from_iter(cells.iter().map(|&cell| cube.at(Pose::at(center(cell)).unwrap())));
        let up: [f64; 3] = std::array::from_fn(|at| if at == axis { sign.into() } else { 0.0 });
        let (start, gap) =
            (plus(plus(center(first), times(up, 1.6)), rng.point(0.2)), rng.between(0.001, 0.025));
        let body = lowered(&shape, seated(rng, start), (up, gap), &pieces);
        Query::new().max_distance(MARGIN).contacts_into(&ground, body, &mut found).unwrap();
        check(&found, [(&ground).into(), body], nearest(&pieces, body), 1e-5);
        for (manifold, contact) in found.iter().map(|it| (it, it.deepest())).filter(|_| step.is_none()) {
            let part = pieces[contact.id.part_a.unwrap() as usize];
            assert!(outside(contact.point_a, part) < 1e-9 && dot(manifold.normal, up) > 0.999, "{found:?}");
        }
    }
}
