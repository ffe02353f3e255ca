//! A mesh against a convex shape or a half-space, which are exact as they are.

use super::meshes::FACETS_MATTER;
use super::polygon::{Polygon, crest};
use super::sampling::GAIN;
use super::sites::{Sites, grown};
use super::{Job, Outcome, Witness};
use crate::clash::surfaces::{Depth, Design, Face, Posed};
use crate::convex::{Convex, Gap};
use crate::math::{Aabb, Isometry, Vec3, lift, max};
use crate::query::{between_boundaries, each_triangle_near, project_point};
use crate::shape::{Body, Class, Placed};

/// The mesh is the first piece, and points are in its frame. `apart` is what the facets show, if they do not
/// overlap.
pub(super) fn judge(job: &Job, design: &Design, apart: Option<Outcome>) -> Option<Outcome> {
    let (mesh, other) =
        (Posed::new(design, Isometry::IDENTITY), Placed { pose: job.relative(), ..job.pieces[1] });
    let reach = apart.as_ref().map_or(0.0, Outcome::distance) + job.touch + 2.0 * design.deviation;
    let near = gaps_of_triangles(design, &other, reach);
    let errors = near.iter().map(|it| design.chord_errors(it.0));
    let (deviation, excess) = errors.fold((0.0, 0.0), |all, own| (max(all.0, own.0), max(all.1, own.1)));
    if let Some(witness) = apart.is_none().then(|| job.search(job.touch + excess)).flatten() {
        let mut sites = Sites::default();
        for (triangle, gap) in near.iter().filter(|it| it.1.distance < -(job.touch + excess)) {
            sites.add(
                grown(shared_box(design.mesh.surface().triangle(*triangle), &other), reach),
                gap.point_a,
                0.0,
            );
        }
        let lifted = |Witness { depth, point }| {
            let true_depth = || mesh.depth(point) + depth_in(&other, point);
            Witness { depth: if deviation > 0.0 { max(true_depth(), depth - excess) } else { depth }, point }
        };
        let witness = lifted(witness);
        // The facets' deepest point may not be the design's.
        if witness.depth < FACETS_MATTER * deviation
            && let Some(truer @ Outcome::Overlap { witness: Witness { depth, .. }, .. }) =
                sampled(job, &mesh, &other, &near)
            && depth > GAIN * witness.depth
        {
            return Some(truer);
        }
        sites.add(Aabb::of([witness.point]), witness.point, witness.depth);
        sites.link(|point| mesh.contains(point) && depth_in(&other, point) >= 0.0);
        sites.measure(witness.depth, |bounds, _| job.search_within(bounds, job.touch).map(lifted));
        return Some(Outcome::Overlap { witness, sites, volume: job.volume() });
    }
    (deviation > 0.0).then(|| sampled(job, &mesh, &other, &near)).flatten().or(apart)
}

/// The triangles within `reach` of the other shape, in order.
pub(super) fn gaps_of_triangles(design: &Design, other: &Placed, reach: f64) -> Vec<(u32, Gap)> {
    let mut near = Vec::new();
    each_triangle_near(design.mesh.surface(), other, reach, |triangle| {
        let shape = Convex::triangle(design.mesh.surface().triangle(triangle));
        let facet = Placed { class: Class::Convex(&shape), pose: Isometry::IDENTITY };
        near.extend(between_boundaries(&facet, other, reach).map(|gap| (triangle, gap)));
    });
    near.sort_unstable_by_key(|it| it.0);
    near
}

/// The overlap or the gap at the point of the true surface that is deepest in the other shape.
fn sampled(job: &Job, mesh: &Posed, other: &Placed, near: &[(u32, Gap)]) -> Option<Outcome> {
    let (mut best, mut sites, mut volume) = (None::<(Depth, Vec3)>, Sites::default(), 0.0);
    let rank = |(depth, _): (Depth, Vec3)| depth.rank(job.touch);
    for (triangle, gap) in near {
        let Some(face) = mesh.face(*triangle) else { continue };
        let Some(found @ (depth, point)) = deepest(job, mesh, &face, other, gap) else { continue };
        if depth.certain > job.touch {
            sites.add(grown(shared_box(face.corners, other), job.touch), point, depth.measured);
            let thickness = |point| depth_in(other, face.lift(point));
            volume += Polygon::triangle(face.corners).integral(face.plane.normal, thickness);
        }
        best = best.filter(|&best| rank(best) >= rank(found)).or(Some(found));
    }
    let (Depth { measured, certain }, point) = best?;
    let witness = Witness { depth: measured, point };
    Some(if certain > job.touch {
        Outcome::Overlap { witness, sites, volume }
    } else if measured > job.touch {
        Outcome::Tessellation { witness, chord_error: measured - certain }
    } else {
        let closest = lift(project_point(Body::<3>(*other), point).point);
        Outcome::Apart { distance: max(-measured, 0.0), points: [point, closest] }
    })
}

/// The deepest point of one face that no neighbour cuts off.
fn deepest(job: &Job, mesh: &Posed, face: &Face, other: &Placed, gap: &Gap) -> Option<(Depth, Vec3)> {
    let (depth, polygon) = (|point| depth_in(other, face.lift(point)), Polygon::triangle(face.corners));
    // The facet's own deepest point finds a corner of the other shape, where the depth is no parabola.
    let points = [polygon.maximum(job.touch / 8.0, depth).0, gap.point_a, polygon.middle()];
    let on_rims = mesh.rims(face).filter_map(|rim| {
        let at = |share: f64| rim.at(share, job.touch / 8.0);
        let depth = |share| at(share).map_or(f64::NEG_INFINITY, |point| depth_in(other, point));
        at(crest([0.0, 1.0], job.touch / rim.ends[0].distance(rim.ends[1]), depth))
    });
    let points = points.into_iter().chain(on_rims).chain(foot_of_tip(face, other, gap.point_a, job.touch));
    let mut points = Vec::from_iter(points.map(|point| (Depth::exact(depth(point)), face.lift(point))));
    points.sort_by(|a, b| b.0.measured.total_cmp(&a.0.measured));
    points.into_iter().find_map(|(depth, point)| {
        Some((depth.plus(mesh.depth_on(point, face, job.touch / 2.0, Face::own_doubt)?), point))
    })
}

/// The point of a curved face at which a convex shape reaches farthest against its normal. It finds a shape that is
/// much smaller than the facet.
fn foot_of_tip(face: &Face, other: &Placed, start: Vec3, touch: f64) -> Option<Vec3> {
    /// Each divides the error by the ratio of the two radii.
    const STEPS: usize = 6;
    let (Class::Convex(convex), Some(_)) = (other.class, face.curved) else { return None };
    let step = |point, _| face.lift(farthest(convex, &other.pose, -face.normal_at(point)));
    Some((0..STEPS).fold(start, step)).filter(|&point| face.is_over(point, touch))
}

fn farthest(convex: &Convex, pose: &Isometry, direction: Vec3) -> Vec3 {
    pose.apply(convex.core.farthest(pose.unrotate(direction)).0) + direction * convex.radius
}

fn depth_in(shape: &Placed, point: Vec3) -> f64 {
    -project_point(Body::<3>(*shape), point).distance
}

/// The part of a triangle's box that is in the other shape's.
pub(super) fn shared_box(corners: [Vec3; 3], other: &Placed) -> Aabb {
    let own = Aabb::of_triangle(&corners);
    let Class::Convex(convex) = other.class else { return own };
    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let its = Aabb::of(axes.map(|axis| farthest(convex, &other.pose, axis)));
    Aabb::of([own.low.max(its.low), own.high.min(its.high)])
}
