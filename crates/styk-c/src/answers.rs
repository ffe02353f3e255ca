//! The options and the answers of queries on shapes and scenes.

use styk::{Contact, Distance, Impact, Projection, Query, RayHit, Sweep, Swept};

use crate::input::{check_reserved, unless_zero};
use crate::status::Result;

/// The part of a shape that has none. Other parts are a mesh's triangles or a compound's members, from 0.
pub const STYK_NO_PART: u32 = 0xffff_ffff;

/// The number of a body in a scene. It is never 0, and no two bodies of any scenes have the same.
pub type styk_body_id = u64;

/// The options of styk_distance and styk_contacts.
#[repr(C)]
pub struct styk_query_options {
    /// The error of a distance that you accept, in return for speed.
    pub accuracy: f64,
    /// Nothing farther is wanted. With 0, a distance has no limit, and contacts are those that touch.
    pub max_distance: f64,
    /// Makes the distance negative wherever bodies overlap, and not only convex ones.
    pub is_signed: bool,
    pub reserved: [u64; 4],
}

#[inline(always)]
pub(crate) fn query_of(options: Option<&styk_query_options>) -> Result<Query<'static>> {
    let Some(options) = options else { return Ok(Query::new()) };
    check_reserved(&options.reserved)?;
    let query = Query::new().signed(options.is_signed);
    let query = match unless_zero(options.accuracy) {
        Some(accuracy) => query.accuracy(accuracy),
        None => query,
    };
    Ok(match unless_zero(options.max_distance) {
        Some(max_distance) => query.max_distance(max_distance),
        None => query,
    })
}

/// How far apart two bodies are. After an error, the three lengths are minus infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_gap {
    /// Minus the depth where convex bodies overlap. Others then give 0, unless `is_signed` is set. Beyond
    /// `max_distance` it is infinity, and only `lower` says more.
    pub distance: f64,
    /// The true distance is at least this, all rounding included.
    pub lower: f64,
    /// The true distance is at most this.
    pub upper: f64,
    /// The point of a that is nearest to b, or deepest in it, in the world.
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    /// The unit direction from a to b.
    pub normal: [f64; 3],
    pub part_a: u32,
    pub part_b: u32,
    /// In a scene, which body b is. Otherwise 0.
    pub body: styk_body_id,
    pub reserved: [u64; 3],
}

#[inline(always)]
fn part(number: Option<u32>) -> u32 {
    number.unwrap_or(STYK_NO_PART)
}

impl styk_gap {
    pub(crate) const FAILED: Self = Self {
        distance: f64::NEG_INFINITY,
        lower: f64::NEG_INFINITY,
        upper: f64::NEG_INFINITY,
        point_a: [0.0; 3],
        point_b: [0.0; 3],
        normal: [0.0; 3],
        part_a: STYK_NO_PART,
        part_b: STYK_NO_PART,
        body: 0,
        reserved: [0; 3],
    };

    #[inline(always)]
    pub(crate) fn beyond(lower: f64) -> Self {
        Self { distance: f64::INFINITY, lower, upper: f64::INFINITY, ..Self::FAILED }
    }

    #[inline(always)]
    pub(crate) fn of(body: styk_body_id, found: &Distance) -> Self {
        let &Distance { distance, lower, upper, point_a, point_b, normal, .. } = found;
        let (part_a, part_b) = (part(found.part_a), part(found.part_b));
        Self { distance, lower, upper, point_a, point_b, normal, part_a, part_b, body, reserved: [0; 3] }
    }
}

/// One contact point. After an error, its distance is minus infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_contact {
    /// The gap along the normal. Where the bodies overlap it is minus the depth.
    pub distance: f64,
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    /// The unit direction from a to b.
    pub normal: [f64; 3],
    pub part_a: u32,
    pub part_b: u32,
    /// Counted from 0. A manifold's points, from one to four, follow each other and share the normal.
    pub manifold: usize,
    pub reserved: [u64; 2],
}

impl styk_contact {
    pub(crate) const FAILED: Self = Self {
        distance: f64::NEG_INFINITY,
        point_a: [0.0; 3],
        point_b: [0.0; 3],
        normal: [0.0; 3],
        part_a: STYK_NO_PART,
        part_b: STYK_NO_PART,
        manifold: 0,
        reserved: [0; 2],
    };

    #[inline(always)]
    pub(crate) fn of(manifold: usize, normal: [f64; 3], contact: &Contact) -> Self {
        let &Contact { distance, point_a, point_b, ref id, .. } = contact;
        let (part_a, part_b) = (part(id.part_a), part(id.part_b));
        Self { distance, point_a, point_b, normal, part_a, part_b, manifold, reserved: [0; 2] }
    }
}

/// Where a ray first meets a body. After an error, it is a hit at time 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_ray_hit {
    pub is_hit: bool,
    pub part: u32,
    /// The hit is at origin + time * direction. It is 0 from inside, and infinity for a miss.
    pub time: f64,
    pub point: [f64; 3],
    /// The unit normal, on the ray's side.
    pub normal: [f64; 3],
    /// In a scene, which body it is. Otherwise 0.
    pub body: styk_body_id,
    pub reserved: [u64; 3],
}

impl styk_ray_hit {
    pub(crate) const FAILED: Self = Self {
        is_hit: true,
        part: STYK_NO_PART,
        time: 0.0,
        point: [0.0; 3],
        normal: [0.0; 3],
        body: 0,
        reserved: [0; 3],
    };

    #[inline(always)]
    pub(crate) fn of(found: Option<(styk_body_id, &RayHit)>) -> Self {
        match found {
            Some((body, hit @ &RayHit { time, point, normal, .. })) => {
                Self { part: part(hit.part), time, point, normal, body, ..Self::FAILED }
            }
            None => Self { is_hit: false, time: f64::INFINITY, ..Self::FAILED },
        }
    }
}

/// The nearest point of a body's boundary. After an error, it is inside, at minus infinity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_projection {
    /// Whether the given point is in or on the body.
    pub is_inside: bool,
    pub part: u32,
    /// Negative inside, except in a compound.
    pub distance: f64,
    pub point: [f64; 3],
    /// The outward unit normal.
    pub normal: [f64; 3],
    pub reserved: [u64; 4],
}

impl styk_projection {
    pub(crate) const FAILED: Self = Self {
        is_inside: true,
        part: STYK_NO_PART,
        distance: f64::NEG_INFINITY,
        point: [0.0; 3],
        normal: [0.0; 3],
        reserved: [0; 4],
    };

    #[inline(always)]
    pub(crate) fn of(found: &Projection) -> Self {
        let &Projection { inside, distance, point, normal, .. } = found;
        Self { is_inside: inside, part: part(found.part), distance, point, normal, reserved: [0; 4] }
    }
}

/// The options of a sweep.
#[repr(C)]
pub struct styk_sweep_options {
    /// Bodies this near count as touching.
    pub clearance: f64,
    /// The most that the gap at a hit exceeds that by. The default is 1e-6 of the smaller body's size.
    pub tolerance: f64,
    /// The work after which the motion is undecided. The default is ten million.
    pub max_steps: u64,
    /// Ignores a contact at the start that is parting or sliding.
    pub ignore_parting: bool,
    pub reserved: [u64; 4],
}

/// `None` stands for the defaults, which have a quicker way.
#[inline(always)]
pub(crate) fn sweep_of(options: Option<&styk_sweep_options>) -> Result<Option<Sweep>> {
    let Some(options) = options else { return Ok(None) };
    check_reserved(&options.reserved)?;
    if options.clearance == 0.0
        && options.tolerance == 0.0
        && options.max_steps == 0
        && !options.ignore_parting
    {
        return Ok(None);
    }
    let sweep = Sweep::new().clearance(options.clearance).ignore_parting(options.ignore_parting);
    let sweep = unless_zero(options.tolerance).map_or(sweep, |tolerance| sweep.tolerance(tolerance));
    Ok(Some(if options.max_steps == 0 { sweep } else { sweep.max_steps(options.max_steps) }))
}

/// How a sweep ends. After an error, it is undecided at time 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_impact {
    /// Whether the whole motion is proven free.
    pub is_free: bool,
    /// Whether the work ran out before a proof or a contact was found. It is then not free.
    pub is_undecided: bool,
    /// The motion is proven free before this time, which is 1 if all of it is.
    pub time: f64,
    /// The gap at the contact. It is infinity if the motion is free, and minus infinity if that is undecided.
    pub distance: f64,
    /// At the contact, in the world.
    pub point_a: [f64; 3],
    pub point_b: [f64; 3],
    /// The unit direction from a to b.
    pub normal: [f64; 3],
    pub part_a: u32,
    pub part_b: u32,
    /// In a scene, which body b is. Otherwise 0.
    pub body: styk_body_id,
    pub reserved: [u64; 3],
}

impl styk_impact {
    pub(crate) const FAILED: Self = Self {
        is_free: false,
        is_undecided: true,
        time: 0.0,
        distance: f64::NEG_INFINITY,
        point_a: [0.0; 3],
        point_b: [0.0; 3],
        normal: [0.0; 3],
        part_a: STYK_NO_PART,
        part_b: STYK_NO_PART,
        body: 0,
        reserved: [0; 3],
    };

    #[inline(always)]
    pub(crate) fn of<H>(swept: &Swept<H>, parts_of: impl FnOnce(&H) -> (styk_body_id, &Impact)) -> Self {
        let settled = Self { is_undecided: false, ..Self::FAILED };
        match *swept {
            Swept::Free => Self { is_free: true, time: 1.0, distance: f64::INFINITY, ..settled },
            Swept::FreeUntil(time) => Self { time, ..Self::FAILED },
            Swept::Hit(ref hit) => {
                let (body, &Impact { time, distance, point_a, point_b, normal, part_a, part_b, .. }) =
                    parts_of(hit);
                let (part_a, part_b) = (part(part_a), part(part_b));
                Self { time, distance, point_a, point_b, normal, part_a, part_b, body, ..settled }
            }
        }
    }
}
