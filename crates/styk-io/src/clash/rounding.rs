//! The rounding of a pair of parts, from that of their files.

use glam::DVec3;
use styk_kernel::math::Aabb;

use super::Part;
use crate::assembly::Rounding;

/// Of the smaller part's radius. A rounding below this has no say in the pair's `touch`.
const NEGLIGIBLE: f64 = 1e-6;

/// A mesh with more triangles than this is not searched for those at the place of contact.
const MOST_SEARCHED: usize = 8192;

/// The most that each part can be off against any other.
pub(super) fn of_parts(parts: &[Part]) -> Vec<styk::clash::Rounding> {
    let unknown = Rounding::default();
    let shared = Rounding::shared_by(parts.iter().map(|part| part.rounding().unwrap_or(&unknown)));
    let measured = |it: &Rounding| {
        styk::clash::Rounding::measured(it.vertices, it.single_precision).placed(it.placement(&shared))
    };
    parts.iter().map(|part| part.rounding().map_or(styk::clash::Rounding::SINGLE, measured)).collect()
}

/// How far two parts can be off against each other where they meet, if a file has measured either.
pub(super) fn of_pair(a: &Part, b: &Part) -> Option<f64> {
    against(a, b).into_iter().chain(against(b, a)).reduce(f64::max)
}

fn against(part: &Part, other: &Part) -> Option<f64> {
    let own = part.rounding()?;
    let placement = own.placement(other.rounding().map_or(&[], |it| &it.shifts));
    Some(at_contact(part, own, other).unwrap_or(own.vertices) + placement)
}

/// The error across the faces of a large part that a small one is near. The far corners of a floor are rounded
/// coarsely, but along the floor.
fn at_contact(part: &Part, own: &Rounding, other: &Part) -> Option<f64> {
    let mesh = part.shape.as_mesh().filter(|mesh| mesh.triangles().len() <= MOST_SEARCHED)?;
    let (center, radius) = other.bounding_ball()?;
    if own.vertices <= own.absolute.max(NEGLIGIBLE * radius) {
        return None;
    }
    let (center, reach) = (part.to_own_frame(center), radius + own.vertices);
    let near = Aabb::around(center, DVec3::splat(reach));
    let across = |[a, b, c]: [DVec3; 3]| {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        own.relative * normal.abs().dot(a.abs().max(b.abs()).max(c.abs()))
    };
    let all = mesh.triangles().iter().map(|it| it.map(|corner| mesh.vertices()[corner as usize].into()));
    let error = all.filter(|corners| Aabb::of(*corners).meets(&near)).map(across).reduce(f64::max)?;
    Some(error.max(own.absolute).min(own.vertices))
}
