//! The signed distance between bodies of any two classes: where they overlap, minus the length of the shortest
//! translation that parts them.

mod facets;
mod overlap;
mod pairs;
mod probe;
mod program;
mod search;
mod sheets;
mod sides;
mod tips;
mod touch;

use super::distance::{Separation, in_any_order, in_fixed_order};
use super::{Distance, QueryParams, in_order};
use crate::convex::{Convex, Core, Gap, WarmStart};
use crate::math::{max, max_norm, min, rounding};
use crate::shape::{Class, Placed};
use overlap::overlaps;
pub(crate) use probe::directions;
use search::WayOutSearch;
use touch::{for_shallow, may_touch, parting_normal, settled, with_sure_sign};

/// `None` if the distance is proven beyond the limit.
#[inline(never)]
pub(super) fn signed<const D: usize>(
    a: &Placed,
    b: &Placed,
    params: QueryParams,
    warm: Option<&mut WarmStart>,
) -> Option<Distance<D>> {
    let (a, b, swapped) = in_order(a, b);
    let is_plain = |body: &Placed| matches!(body.class, Class::Convex(_) | Class::HalfSpace(_));
    if is_plain(a) && is_plain(b) {
        return Some(Distance::new(
            with_sure_sign(a, b, params, in_fixed_order(a, b, params, warm)?),
            swapped,
        ));
    }
    // A field's table may have the wrong sign near the surface, so a point is measured on the triangles.
    let params = match (a.class, b.class) {
        (Class::Sdf(_), Class::Convex(Convex { core: Core::Point, radius: 0.0, .. })) => {
            QueryParams { accuracy: Some(0.0), ..params }
        }
        _ => params,
    };
    let (found, twist) = match (as_convex(a), as_convex(b)) {
        (Some(own), Some(other)) => (between_hulls([a, b], [own, other], params)?, 0.0),
        _ => match in_fixed_order(a, b, params, None).map(|found| settled(a, b, params, found)) {
            Some(meeting) if meeting.gap.distance == 0.0 => way_out(a, b, params, meeting),
            Some(found) if found.gap.distance < 0.0 => point_inside(a, b, params, found),
            Some(found) if may_touch(a, b, &found.gap) => {
                let normal = parting_normal(a, b, params, &found.gap, None)
                    .unwrap_or_else(|| way_out(a, b, params, found).0.gap.normal);
                (Separation { gap: Gap { normal, ..found.gap }, ..found }, 0.0)
            }
            Some(found) => (found, 0.0),
            None => {
                let (a, b) = if swapped { (b, a) } else { (a, b) };
                return (params.limit == f64::INFINITY).then(|| Distance::of_nothing(a, b));
            }
        },
    };
    Some(Distance { twist, ..Distance::new(found, swapped) })
}

/// The depth of a point in a body. The nearest triangle of a solid may be buried, or farther than a hole.
fn point_inside(a: &Placed, b: &Placed, params: QueryParams, found: Separation) -> (Separation, f64) {
    let Some(mesh) = a.class.solid() else { return (found, 0.0) };
    let (solid, gap) = (mesh.prepared(), found.gap);
    let step = 4.0 * (gap.upper - gap.lower + rounding(max_norm(gap.point_a) + max_norm(a.pose.translation)));
    let unproven = max(gap.upper, 0.0);
    if solid.contains(a.pose.unapply(gap.point_a + gap.normal * step)) {
        let gap = Gap { distance: 0.0, lower: 0.0, upper: unproven, point_a: gap.point_b(), ..gap };
        return way_out(a, b, params, Separation { gap, ..found });
    }
    let upper = if solid.is_closed() { gap.upper } else { unproven };
    (Separation { gap: Gap { upper, ..gap }, ..found }, 0.0)
}

/// A body as one convex shape, and by how much that may stand out from it.
fn as_convex<'a>(body: &Placed<'a>) -> Option<(Placed<'a>, f64)> {
    if let Class::Convex(_) | Class::HalfSpace(_) = body.class {
        return Some((*body, 0.0));
    }
    let hull = body.class.solid()?.own_hull()?;
    Some((Placed { class: Class::Convex(&hull.convex), ..*body }, hull.dent))
}

fn between_hulls([a, b]: [&Placed; 2], hulls: [(Placed, f64); 2], params: QueryParams) -> Option<Separation> {
    let [(own, _), (other, _)] = &hulls;
    let Separation { gap, parts } = with_sure_sign(own, other, params, in_any_order(own, other, params)?);
    let upper = gap.upper + hulls[0].1 + hulls[1].1;
    if upper < 0.0 {
        return Some(Separation { gap: Gap { upper, ..gap }, parts });
    }
    let found = in_fixed_order(a, b, params, None)?;
    let touching = Gap { distance: min(gap.distance, 0.0), lower: min(gap.lower, 0.0), upper, ..gap };
    let gap = match found.gap {
        Gap { distance: 0.0, .. } => touching,
        own if own.lower <= 0.0 || may_touch(a, b, &own) => {
            Gap { normal: gap.normal, lower: min(gap.lower, own.lower), ..own }
        }
        own => own,
    };
    Some(Separation { gap, ..found })
}

/// The depth of two bodies that meet, and the twist.
fn way_out(a: &Placed, b: &Placed, params: QueryParams, meeting: Separation) -> (Separation, f64) {
    let searched = |params| {
        let mut search = WayOutSearch::new(a, b, params);
        search.run(a.pose.unrotate(meeting.gap.normal));
        search
    };
    let search = searched(params);
    let search = for_shallow(a, b, params, &search).map_or(search, searched);
    let (least, margin) = (search.least, search.margin());
    let upper = if least > margin { margin / 2.0 - least } else { meeting.gap.upper };
    let Some(best) = search.best else {
        // Between half-spaces there may be no way out.
        let gap = Gap { distance: min(upper, 0.0), lower: f64::MIN, upper, ..meeting.gap };
        return (Separation { gap, ..meeting }, 0.0);
    };
    let (gap, twist) = best.resultant();
    let lower = gap.distance - margin;
    let only_touches = least <= margin
        && (best.length() <= 4.0 * margin || !overlaps(&search.bodies, params.planar, margin, best.length()));
    if only_touches {
        let normal = parting_normal(a, b, params, &meeting.gap, Some(a.pose.rotate(gap.normal)));
        let gap = if best.length() <= 4.0 * margin { gap.moved(&a.pose) } else { meeting.gap };
        let normal = normal.unwrap_or(gap.normal);
        return (Separation { gap: Gap { distance: 0.0, lower, upper, normal, ..gap }, ..meeting }, 0.0);
    }
    let gap = Gap { lower, upper: max(upper, gap.distance), ..gap }.moved(&a.pose);
    (Separation { gap, parts: best.main_contact().parts }, twist)
}
