//! Fits whose curved faces are short, or were cut after they were tessellated. Lengths are millimetres.

use std::f64::consts::{FRAC_PI_2, TAU};

use styk::clash::{Check, Kind};
use styk::{Mesh, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};
use crate::fits::{FITS, angles, arc, expect_fit, exported, joined, moved, shaft, swept, turned};

type Outline = Vec<[f64; 2]>;

fn mesh_of(triangles: Vec<[Point; 3]>) -> Mesh {
    let corners = (0..triangles.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
    Mesh::new(triangles.concat(), corners.collect()).unwrap()
}

/// The solid between two outlines with as many points each, from z = -`half` to `half`. Unless they are `closed`,
/// walls join their ends.
pub fn between(inner: &[[f64; 2]], outer: &[[f64; 2]], half: f64, closed: bool) -> Mesh {
    let section = |at: usize| {
        let ([x, y], [u, v]) = (inner[at % inner.len()], outer[at % inner.len()]);
        [[x, y, -half], [u, v, -half], [u, v, half], [x, y, half]]
    };
    let mut quads = Vec::new();
    for (own, next) in (0..inner.len() - usize::from(!closed)).map(|at| (section(at), section(at + 1))) {
        quads.extend((0..4).map(|at| [own[at], next[at], next[(at + 1) % 4], own[(at + 1) % 4]]));
    }
    if !closed {
        let [a, b, c, d] = section(inner.len() - 1);
        quads.extend([section(0), [d, c, b, a]]);
    }
    mesh_of(quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// A plate with a hole that is star-shaped about the origin.
pub fn pierced(hole: &[[f64; 2]], half: f64, closed: bool) -> Mesh {
    between(hole, &Vec::from_iter(hole.iter().map(|it| it.map(|x| 2.0 * x))), half, closed)
}

pub fn prism(outline: &[[f64; 2]], half: f64) -> Mesh {
    let corners = outline.iter().flat_map(|&[x, y]| [[x, y, -half], [x, y, half]]);
    Shape::hull(corners).unwrap().tessellated(0.0).unwrap()
}

fn circle(rng: &mut Rng, r: f64, sides: &[u32]) -> Outline {
    let angles = angles(rng.pick(sides), rng.between(0.0, TAU));
    angles.into_iter().map(|angle| [r * angle.cos(), r * angle.sin()]).collect()
}

/// The part of a convex polygon where the coordinate `axis` is below `limit`. It starts where the cut ends.
fn clipped<const D: usize>(polygon: &[[f64; D]], axis: usize, limit: f64) -> Vec<[f64; D]> {
    let (count, is_kept) = (polygon.len(), |at: usize| polygon[at % polygon.len()][axis] < limit);
    let start = (0..count).find(|&at| !is_kept(at) && is_kept(at + 1)).unwrap_or(0);
    let mut kept = Vec::new();
    for at in start..start + count {
        kept.extend(is_kept(at).then(|| polygon[at % count]));
        if is_kept(at) != is_kept(at + 1) {
            let [from, to] =
                if is_kept(at) { [at, at + 1] } else { [at + 1, at] }.map(|it| polygon[it % count]);
            let share = (limit - from[axis]) / (to[axis] - from[axis]);
            kept.push(std::array::from_fn(|it| {
                if it == axis { limit } else { from[it] + share * (to[it] - from[it]) }
            }));
        }
    }
    kept
}

/// A rectangle whose corners are quarters of an ellipse, moved out by `offset`.
fn rounded([x, y]: [f64; 2], [a, b]: [f64; 2], offset: f64, facets: u32) -> Outline {
    let point = |quarter: u32, step: u32| {
        let (sin, cos) = (FRAC_PI_2 * (f64::from(quarter) + f64::from(step) / f64::from(facets))).sin_cos();
        let (middle, length) = (FRAC_PI_2 * (f64::from(quarter) + 0.5), (a * sin).hypot(b * cos));
        [
            x.copysign(middle.cos()) + (a + offset * b / length) * cos,
            y.copysign(middle.sin()) + (b + offset * a / length) * sin,
        ]
    };
    (0..4).flat_map(|quarter| (0..=facets).map(move |step| point(quarter, step))).collect()
}

#[test]
fn a_ball_sits_in_the_point_of_a_drilled_hole() {
    for_seeds(12, |rng| {
        let (slope, fit, sides) = (rng.pick(&[0.6_f64, 1.0]), rng.pick(&FITS), rng.pick(&[16, 24, 37, 64]));
        let hole = [[0.0, -8.0], [9.0, -8.0], [9.0, 20.0], [4.5, 20.0], [4.5, 4.5 * slope], [0.0, 0.0]];
        let hole = swept(&hole, &angles(sides, rng.between(0.0, TAU)), |_| 1.0);
        let profile = arc(rng, [0.0, 3.0 * slope.hypot(1.0)], 3.0 + fit, [-FRAC_PI_2, FRAC_PI_2]);
        let ball = turned(rng, &profile);
        expect_fit(rng, [hole, ball], fit);
    });
}

#[test]
fn an_edge_that_enters_a_shaft_has_its_depth_and_volume() {
    for_seeds(12, |rng| {
        let depth = rng.between(0.06, 0.16);
        let wedge = |x: f64| prism(&[[x, 0.0], [x + 3.0, -3.0], [x + 3.0, 3.0]], 1.5);
        let round = swept(&shaft(5.0, 10.0), &angles(24, rng.between(0.0, TAU)), |_| 1.0);
        let about_y = styk::Pose::from_rpy([0.0; 3], [0.0, -FRAC_PI_2, 0.0]).unwrap();
        // Into its side, and into its end.
        for edge in [wedge(5.0 - depth), moved(&wedge(10.0 - depth), about_y)] {
            let found = exported(rng, Check::new(), [round.clone(), edge]).unwrap();
            assert_near(found.depth.unwrap(), depth, 0.05 * depth, &found);
            assert_near(found.volume.unwrap(), 3.0 * depth * depth, 0.45 * depth * depth, &found);
        }
    });
}

/// Between two vertices the rim stands out from its chord by up to 0.12.
#[test]
fn the_acute_rim_of_a_cone_meets_a_plane_or_a_ball() {
    for_seeds(24, |rng| {
        for fit in [-0.02, 0.0, 0.003, 0.03] {
            let cone = [[0.0, -8.0], [rng.between(2.0, 7.0), -8.0], [10.0, 0.0], [0.0, 0.0]];
            let cone = swept(&cone, &angles(rng.pick(&[20, 32, 64]), rng.between(0.0, TAU)), |_| 1.0);
            // From beside the top face to beside the side.
            let (sine, cosine) = rng.between(-0.25, 1.4).sin_cos();
            let other = if rng.below(2) == 0 {
                let profile = arc(rng, [0.0; 2], 5.0 + fit, [-FRAC_PI_2, FRAC_PI_2]);
                moved(&turned(rng, &profile), at([10.0 + 5.0 * cosine, 0.0, 5.0 * sine]))
            } else {
                let plate = moved(&block([2.0, 6.0, 6.0]), at([2.0 - fit, 0.0, 0.0]));
                let turn = |&[x, y, z]: &Point| [10.0 + x * cosine - z * sine, y, x * sine + z * cosine];
                Mesh::new(plate.vertices().iter().map(turn).collect(), plate.triangles().to_vec()).unwrap()
            };
            let found = exported(rng, Check::new().clearance(0.1), [cone, other]).unwrap();
            assert_eq!(found.kind == Kind::Clash, fit > 0.0, "{fit}: {found:?}");
            let overlap = found.depth.unwrap_or(0.0) - found.distance.unwrap_or(0.0);
            assert_near(overlap, fit, 1e-3, &found);
        }
    });
}

#[test]
fn a_shaft_ends_at_its_rim() {
    for_seeds(12, |rng| {
        for fit in [-0.05, -0.02, 0.0, 0.005] {
            let pin = swept(&shaft(5.0, 20.0), &angles(24, rng.between(0.0, TAU)), |_| 1.0);
            let profile = arc(rng, [0.0; 2], 5.0 + fit, [-FRAC_PI_2, FRAC_PI_2]);
            let offset = 12.5_f64.sqrt();
            let ball = moved(&turned(rng, &profile), at([5.0 + offset, 0.0, 20.0 + offset]));
            let found = exported(rng, Check::new().clearance(0.1), [pin, ball]).unwrap();
            assert_eq!(found.kind == Kind::Clash, fit > 0.0, "{fit}: {found:?}");
            let overlap = found.depth.unwrap_or(0.0) - found.distance.unwrap_or(0.0);
            assert_near(overlap, fit, 1e-3, &found);
        }
    });
}

#[test]
fn a_rounded_rectangle_has_the_finding_of_its_fit() {
    for_seeds(40, |rng| {
        let (r, fit) = (rng.between(1.0, 5.0), rng.pick(&FITS));
        let half = [0, 1].map(|_| r * rng.between(0.3, 3.0));
        let [hole, plug] = [0.0, fit].map(|fit| rounded(half, [r; 2], fit, rng.pick(&[4, 4, 5, 6, 16])));
        let meshes = [pierced(&hole, rng.pick(&[0.5, 6.0]), true), prism(&plug, 9.0)];
        expect_fit(rng, meshes, fit);
    });
}

#[test]
fn free_form_corners_excuse_no_overlap_of_the_walls_between_them() {
    for_seeds(20, |rng| {
        let (half, radii) = ([0, 1].map(|_| rng.between(2.5, 9.0)), [3.0, rng.between(2.0, 2.6)]);
        let hole = pierced(&rounded(half, radii, 0.0, 5 + rng.below(3) as u32), rng.pick(&[0.5, 6.0]), true);
        let plug = |fit: f64| prism(&rounded(half, radii, fit, 9), 9.0);
        let nominal = exported(rng, Check::new(), [hole.clone(), plug(0.0)]).unwrap();
        assert!(!nominal.kind.is_fault(), "{nominal:?}");
        expect_fit(rng, [hole, plug(0.005)], 0.005);
    });
}

#[test]
fn a_ball_has_its_fit_in_a_seat_that_was_cut_as_a_mesh() {
    for_seeds(24, |rng| {
        let (r, fit) = (rng.between(5.0, 30.0), rng.pick(&FITS));
        let mut ball = |r: f64, is_tilted: bool| {
            let profile = arc(rng, [0.0; 2], r, [-FRAC_PI_2, FRAC_PI_2]);
            let upright = swept(&profile, &angles(24 + rng.below(16) as u32, 0.3), |_| 1.0);
            if is_tilted { moved(&upright, random_pose(rng, 0.0)) } else { upright }
        };
        let (tools, ball) = ([ball(r, false), ball(r, true)], ball(r + fit, true));
        let (tool, top) = (&tools[rng.below(2)], -r * rng.between(0.05, 0.7));
        // The seat is a bowl, and its outside a cone on the rim's outline at twice the size.
        let mut triangles = Vec::new();
        for corners in tool.triangles().iter().map(|it| it.map(|at| tool.vertices()[at as usize])) {
            let kept = clipped(&corners, 2, top);
            triangles.extend((2..kept.len()).map(|at| [kept[0], kept[at], kept[at - 1]]));
            if let [a, .., b] = kept[..]
                && a[2] == top
            {
                let [c, d] = [b, a].map(|[x, y, z]| [2.0 * x, 2.0 * y, z]);
                triangles.extend([[b, a, d], [b, d, c], [c, d, [0.0, 0.0, -4.0 * r]]]);
            }
        }
        expect_fit(rng, [mesh_of(triangles), ball], fit);
    });
}

#[test]
fn a_shaft_has_its_fit_in_part_of_a_bore_that_was_cut_as_a_mesh() {
    for_seeds(60, |rng| {
        let (r, fit) = (rng.between(5.0, 30.0), rng.pick(&FITS));
        let top = -r * rng.between(0.0, 0.7);
        let bore = clipped(&circle(rng, r, &[16, 24, 37, 64]), 1, top);
        // The ends of the bore meet a flat top.
        let outside = Vec::from_iter(bore.iter().map(|&[x, y]| [2.0 * x, top + 3.0 * (y - top)]));
        let meshes = [between(&bore, &outside, 5.0, false), turned(rng, &shaft(r + fit, 9.0))];
        expect_fit(rng, meshes, fit);
    });
}

#[test]
fn a_flat_in_a_bore_has_its_whole_depth() {
    for_seeds(30, |rng| {
        let (r, flat) = (rng.between(5.0, 30.0), rng.between(0.9, 0.95));
        let bore = clipped(&circle(rng, r, &[16, 24, 37, 100]), 0, flat * r);
        let meshes = [pierced(&bore, 5.0, true), prism(&circle(rng, 0.99 * r, &[16, 24, 64]), 9.0)];
        expect_fit(rng, meshes, (0.99 - flat) * r);
    });
}

#[test]
fn a_tight_key_shows_beside_a_press_fit() {
    for_seeds(24, |rng| {
        let (fit, key_fit) = (rng.pick(&[0.03, 0.03, 0.0]), rng.between(0.035, 0.06));
        let mut bore = clipped(&circle(rng, 10.0, &[16, 24, 64]), 0, 9.0);
        let (first, last) = (bore[0][1], bore[bore.len() - 1][1]);
        bore.extend([[12.0, last], [12.0, first]]);
        let key = moved(&block([3.0, 2.0, 3.0]), at([9.0 + key_fit, 0.0, 0.0]));
        let meshes = [pierced(&bore, 5.0, true), joined([turned(rng, &shaft(10.0 + fit, 9.0)), key])];
        expect_fit(rng, meshes, key_fit);
    });
}

#[test]
fn a_volume_is_that_of_the_overlap_or_absent() {
    for_seeds(20, |rng| {
        // A roller in a plane shares a circular segment, of area 4/3 · depth · half its chord.
        let (r, depth) = (rng.between(5.0, 30.0), rng.pick(&[0.003, 0.02]));
        let roller = prism(&circle(rng, r, &[24, 37, 64]), 4.0);
        let meshes = [roller.clone(), moved(&block([r, 9.0, 6.0]), at([2.0 * r - depth, 0.0, 0.0]))];
        let (found, volume) = (expect_fit(rng, meshes, depth), 32.0 / 3.0 * depth * (2.0 * r * depth).sqrt());
        assert_near(found.volume.unwrap(), volume, 0.15 * volume, &found);

        let sheet = mesh_of(vec![[[-99.0, -99.0, 1.0], [200.0, -99.0, 1.0], [-99.0, 200.0, 1.0]]]);
        let found = exported(rng, Check::new(), [roller, sheet]).unwrap();
        assert_eq!((found.kind, found.volume), (Kind::Clash, None));
    });
}
