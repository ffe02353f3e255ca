//! The integrals over a convex core that is grown by a ball.
//!
//! A grown polytope is Steiner's union: the core, a prism on each face, a wedge along each edge, and a piece of
//! the ball at each vertex.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::integrals::{Integrals, both_ways};
use crate::convex::polytope::{Edge, Polytope};
use crate::convex::{Convex, Core};
use crate::math::{Isometry, Mat3, Vec2, Vec3, unit};
use crate::shape::polytope::corners;

/// A curved core stands as the hull of up to twice so many support points, whose volume is short by about 5 / n.
const SAMPLES: usize = 12_000;

/// Three-point Gauss quadrature on so many panels takes an arc's trigonometric polynomials to rounding.
const PANELS: u32 = 256;

pub(super) fn integrals(convex: &Convex, planar: bool) -> Integrals {
    let margin = convex.radius;
    match convex.core {
        Core::Cuboid(half) if margin == 0.0 => {
            let depth = if planar { 1.0 } else { 2.0 * half.z };
            Integrals::aligned(4.0 * half.x * half.y * depth, half * half / 3.0)
        }
        Core::Point if !planar => ellipsoid(Vec3::splat(margin)),
        Core::Ellipsoid { proportions, largest } if margin == 0.0 => ellipsoid(proportions * largest),
        Core::Cuboid(half) if convex.is_segment && !planar => capsule(half, margin),
        Core::Cylinder { radius, half_height } if margin == 0.0 => cylinder(Vec3::Z * half_height, radius),
        Core::Cylinder { radius, half_height } => {
            revolved([Vec2::new(radius, -half_height), Vec2::new(radius, half_height)], margin)
        }
        Core::Cone { radius, half_height } => {
            revolved([Vec2::new(radius, -half_height), Vec2::new(0.0, half_height)], margin)
        }
        _ => {
            let hull = match &convex.core {
                Core::Hull(hull) => &hull.polytope,
                _ => &corners(convex)
                    .map_or_else(|| sampled(convex, planar), |corners| Polytope::new(&corners)),
            };
            let mut sum = Integrals::about(convex.center);
            if planar {
                add_polygon(&mut sum, hull.vertices(), margin)
            } else {
                add_core(&mut sum, hull);
                if margin > 0.0 {
                    add_margin(&mut sum, hull, margin);
                }
            }
            sum
        }
    }
}

fn ellipsoid(radii: Vec3) -> Integrals {
    Integrals::aligned(4.0 / 3.0 * PI * radii.element_product(), radii * radii / 5.0)
}

/// `half` lies along an axis.
fn cylinder(half: Vec3, radius: f64) -> Integrals {
    let squares = Vec3::select(half.cmpgt(Vec3::ZERO), half * half / 3.0, Vec3::splat(radius * radius / 4.0));
    Integrals::aligned(TAU * radius * radius * half.element_sum(), squares)
}

/// The centroid of each half of the ball is 3/8 of the radius from its flat side.
fn capsule(half: Vec3, radius: f64) -> Integrals {
    let (mut sum, ball) = (cylinder(half, radius), ellipsoid(Vec3::splat(radius)));
    sum.add(&ball);
    sum.second += Mat3::from_diagonal(half * (half + 0.75 * radius) * ball.volume);
    sum
}

/// A solid about z whose side is the segment between two points (ρ, z), as a stack of discs.
fn revolved([low, high]: [Vec2; 2], margin: f64) -> Integrals {
    let mut sum = Integrals::about(Vec3::ZERO);
    // The curve gives a point, and the rate of z, for t from 0 to 1.
    let mut add_discs = |panels: u32, curve: &dyn Fn(f64) -> (Vec2, f64)| {
        for panel in 0..panels {
            for (node, weight) in [(-1.0, 5.0), (0.0, 8.0), (1.0, 5.0)] {
                let (at, rate) = curve((f64::from(panel) + 0.5 + node * 0.15_f64.sqrt()) / f64::from(panels));
                let volume = PI * at.x * at.x * rate * weight / f64::from(18 * panels);
                let disc = Integrals::aligned(volume, Vec3::new(1.0, 1.0, 0.0) * (0.25 * at.x * at.x));
                sum.add(&Integrals { origin: Vec3::Z * at.y, ..disc });
            }
        }
    };
    let slant = libm::atan2(low.x - high.x, high.y - low.y);
    let outwards = |angle: f64| Vec2::new(libm::cos(angle), libm::sin(angle)) * margin;
    add_discs(1, &|t| (low.lerp(high, t) + outwards(slant), high.y - low.y));
    if margin > 0.0 {
        for (center, from, turn) in [(low, -FRAC_PI_2, slant + FRAC_PI_2), (high, slant, FRAC_PI_2 - slant)] {
            add_discs(PANELS, &|t| {
                let offset = outwards(from + turn * t);
                (center + offset, offset.x * turn)
            });
        }
    }
    sum
}

/// The outline runs counter-clockwise. It may be a segment or a point.
fn add_polygon(sum: &mut Integrals, outline: &[Vec3], margin: f64) {
    let corner = |at: usize| outline[at % outline.len()];
    let along = |at: usize| unit(corner(at + 1) - corner(at)).unwrap_or(Vec3::X);
    for at in 0..outline.len() {
        let (ends, normal) = ([corner(at), corner(at + 1)], along(at).cross(Vec3::Z));
        let turn = if outline.len() == 1 { TAU } else { angle_between(along(at), along(at + 1)) };
        sum.add(&Integrals::triangle([outline[0], ends[0], ends[1]]));
        sum.add(&Integrals::segment(ends).swept(&Integrals::segment([Vec3::ZERO, normal * margin])));
        sum.add(&Integrals::sector(normal, along(at), turn, margin).moved(&Isometry::shift(ends[1])));
    }
}

fn add_core(sum: &mut Integrals, hull: &Polytope) {
    let apex = hull.vertices()[0];
    let (mut core, offset) = (Integrals::about(apex), |number: u32| hull.vertices()[number as usize] - apex);
    for face in (0..hull.face_count() as u32).filter(|_| hull.dimension() == 3).map(|face| hull.face(face)) {
        for edge in face[1..].windows(2) {
            let own = Integrals::tetrahedron([Vec3::ZERO, offset(face[0]), offset(edge[0]), offset(edge[1])]);
            (core.volume, core.first, core.second) =
                (core.volume + own.volume, core.first + own.first, core.second + own.second);
        }
    }
    sum.add(&core);
}

fn add_margin(sum: &mut Integrals, hull: &Polytope, margin: f64) {
    let vertex = |number: u32| hull.vertices()[number as usize];
    // The solid angle of a vertex's normals is 2π less the angles of its faces.
    let mut solid_angles = vec![if hull.dimension() == 0 { 2.0 * TAU } else { TAU }; hull.vertices().len()];
    for face in 0..hull.face_count() as u32 {
        let (numbers, rise) =
            (hull.face(face), Integrals::segment([Vec3::ZERO, hull.face_normal(face) * margin]));
        let corner = |at: usize| vertex(numbers[at % numbers.len()]);
        for at in 1..numbers.len() - 1 {
            sum.add(&Integrals::triangle([0, at, at + 1].map(corner)).swept(&rise));
        }
        for at in 1..=numbers.len() {
            let angle = angle_between(corner(at - 1) - corner(at), corner(at + 1) - corner(at));
            solid_angles[numbers[at % numbers.len()] as usize] -= angle;
        }
    }
    for &Edge { vertices, faces } in hull.edges() {
        let [own, other] = faces.map(|face| hull.face_normal(face));
        add_edge(sum, vertices.map(vertex), own, angle_between(own, other), margin);
    }
    if let &[from, to] = hull.vertices() {
        add_edge(sum, [from, to], unit(to - from).unwrap_or(Vec3::X).any_orthonormal_vector(), TAU, margin);
    }
    let ball = ellipsoid(Vec3::splat(margin));
    for (&origin, angle) in hull.vertices().iter().zip(solid_angles) {
        sum.add(&Integrals { origin, ..ball.times(angle / (2.0 * TAU)) });
    }
}

/// Adds an edge's wedge, which turns from `normal`, and what makes the pieces of ball at its ends lopsided.
///
/// By the divergence theorem, such a piece is its share of the whole ball plus a term for each of its flat sides.
/// Those are the ends of the wedges.
fn add_edge(sum: &mut Integrals, ends @ [from, to]: [Vec3; 2], normal: Vec3, angle: f64, margin: f64) {
    let (along, square) = (unit(to - from).unwrap_or(Vec3::X), margin * margin);
    let sector = Integrals::sector(normal, along.cross(normal), angle, margin);
    sum.add(&Integrals::segment(ends).swept(&sector));
    for (origin, inwards) in [(from, -along), (to, along)] {
        let second: Mat3 = both_ways(inwards, sector.first) * (square / 10.0);
        sum.add(&Integrals { origin, volume: 0.0, first: inwards * (sector.volume * square / 4.0), second });
    }
}

fn angle_between(a: Vec3, b: Vec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// A hull of support points. In each round it takes in those beyond the sides that leave out the most.
fn sampled(convex: &Convex, planar: bool) -> Polytope {
    let support = |direction: Vec3| convex.core.farthest(direction).0;
    let axes = &Vec3::AXES[..if planar { 2 } else { 3 }];
    let mut hull = Polytope::new(&Vec::from_iter(axes.iter().flat_map(|&axis| [axis, -axis]).map(support)));
    // A round about doubles the points of a smooth core, and those of any other soon stop growing.
    for _ in 0..32 {
        let mut beyond = Vec::from_iter(sides(&hull, planar).into_iter().map(|(on, normal, size)| {
            let point = support(normal);
            ((point - on).dot(normal) * size, point)
        }));
        let mean = beyond.iter().map(|it| it.0).sum::<f64>() / beyond.len() as f64;
        beyond.retain(|it| it.0 > 0.0 && it.0 >= 0.5 * mean);
        if beyond.is_empty() || hull.vertices().len() >= SAMPLES {
            break;
        }
        hull = Polytope::new(&Vec::from_iter(
            beyond.iter().map(|it| it.1).chain(hull.vertices().iter().copied()),
        ));
    }
    hull
}

/// A point of each side, its outward normal, and its size. A segment in space has four.
fn sides(hull: &Polytope, planar: bool) -> Vec<(Vec3, Vec3, f64)> {
    let vertices = hull.vertices();
    if planar {
        let edges = vertices.iter().zip(vertices.iter().cycle().skip(1));
        return edges
            .filter_map(|(&a, &b)| Some((a, unit((b - a).cross(Vec3::Z))?, a.distance(b))))
            .collect();
    }
    if let &[from, to] = vertices {
        let (x, y) = unit(to - from).unwrap_or(Vec3::X).any_orthonormal_pair();
        return [x, y, -x, -y].map(|normal| (from, normal, 1.0)).to_vec();
    }
    let face = |face: u32| {
        let corner = |number: &u32| vertices[*number as usize];
        let (first, rest) = (corner(&hull.face(face)[0]), hull.face(face)[1..].windows(2));
        let area = rest.map(|edge| (corner(&edge[0]) - first).cross(corner(&edge[1]) - first).length()).sum();
        (first, hull.face_normal(face), area)
    };
    let mut sides = Vec::from_iter((0..hull.face_count() as u32).map(face));
    if hull.dimension() == 2 {
        sides.extend(hull.edges().iter().filter_map(|edge| {
            let [a, b] = edge.vertices.map(|number| vertices[number as usize]);
            Some((a, unit((b - a).cross(hull.face_normal(edge.faces[0])))?, a.distance_squared(b)))
        }));
    }
    sides
}
