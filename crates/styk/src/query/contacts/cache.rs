//! The manifolds of one pair from frame to frame.
//!
//! The smaller body is the *rider*, and the other its *base*. If no point of the rider has moved by more than δ
//! in the base's frame, the distance has changed by at most δ, and so has each contact that moves with the rider.
//! Manifolds are therefore found to a fifth of the accuracy, and kept while δ is within two fifths of it. Between convex
//! bodies each contact changes only by the motion along the normal, so that and δ may add up to four fifths.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;

use super::lasting::{Heritage, LastingManifold, Seat, draw};
use super::{Contact, Manifold, list};
use crate::convex::{ContactPoint, Convex, Core, DistanceParams, Pair, WarmStart};
use crate::math::{Isometry, Pool, Scratch, Stamp, Vec3, lift, lower, max, prefetch};
use crate::query::in_order;
use crate::shape::{Bounds, Class, Placed};

/// The shares of the accuracy that go to the search, and to the rider's motion.
const SEARCH_SHARE: f64 = 0.2;
const MOTION_SHARE: f64 = 0.4;

/// The finest default accuracy of contacts, as a fraction of the rider's size.
const DEFAULT_ACCURACY: f64 = 1e-9;

/// What one pair of bodies keeps from frame to frame: its manifolds, or the axis that separates it.
///
/// Give it to [`Query::update_contacts`](crate::Query::update_contacts) in each frame, with the bodies in the
/// same order. It notices other options, other shapes and edits of a shape by itself.
///
/// ```
/// use styk::{ContactCache, Pose, Query, Shape};
///
/// let (floor, cube) = (Shape::cuboid([5.0, 5.0, 0.5])?, Shape::cuboid([0.5; 3])?);
/// let mut cache = ContactCache::new();
/// for frame in 0..10 {
///     let pose = Pose::at([0.1 * f64::from(frame), 0.0, 0.999])?;
///     let query = Query::new().max_distance(0.02).accuracy(1e-3);
///     for manifold in query.update_contacts(&floor, cube.at(pose), &mut cache)? {
///         manifold.impulses_mut().iter_mut().for_each(|impulse| impulse[2] += 1.0);
///     }
/// }
/// assert_eq!(cache.manifolds()[0].impulses(), [[0.0, 0.0, 10.0]; 4]);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Default)]
#[doc(alias("persistent manifold", "warm starting"))]
#[repr(C)] // What every update reads comes first.
pub struct ContactCache<const D: usize = 3> {
    manifolds: Vec<LastingManifold<D>>,
    lease: Option<Lease>,
    /// How many ids were given out.
    drawn: u32,
    warm: WarmStart,
}

/// When the manifolds still hold.
#[derive(Clone, Copy)]
struct Lease {
    question: Question,
    rider: Rider,
    place: Place,
    /// How far the rider may move.
    slack: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    shapes: [Stamp; 2],
    limit: f64,
    /// Negative for the default.
    accuracy: f64,
}

#[derive(Clone, Copy)]
struct Rider {
    is_a: bool,
    /// The ball that holds its core, which is all of it but the `radius`.
    center: Vec3,
    reach: f64,
    radius: f64,
}

/// The rider's centre and its first two axes, in the base's frame.
#[derive(Clone, Copy)]
struct Place([Vec3; 3]);

#[derive(Default)]
struct Lists {
    planar: Vec<Manifold<2>>,
    spatial: Vec<Manifold<3>>,
    heritage: Heritage,
}

thread_local! {
    static LISTS: Pool<Option<Box<Lists>>> = const { RefCell::new(Vec::new()) };
}

impl<const D: usize> ContactCache<D> {
    /// A cache that knows nothing. It allocates at its first contact.
    pub fn new() -> Self {
        Self::default()
    }

    /// The manifolds of the last update.
    #[inline]
    pub fn manifolds(&self) -> &[LastingManifold<D>] {
        &self.manifolds
    }

    /// The same, to store impulses in.
    #[inline]
    pub fn manifolds_mut(&mut self) -> &mut [LastingManifold<D>] {
        &mut self.manifolds
    }

    /// Forgets the pair, so that the cache and its memory can serve another.
    pub fn clear(&mut self) {
        self.manifolds.clear();
        (self.lease, self.drawn, self.warm) = (None, 0, WarmStart::default());
    }

    /// A cache that has room for one manifold.
    pub(crate) fn with_room() -> Self {
        Self { manifolds: Vec::with_capacity(1), ..Self::default() }
    }

    /// Starts to load the first manifold.
    #[inline(always)]
    pub(crate) fn prefetch_manifold(&self) {
        self.manifolds.first().into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        if let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) {
            match (&own.core, &other.core) {
                // A turn does not change a ball.
                (Core::Point, Core::Point) => {
                    let (a, b) = (Isometry::shift(a.pose.translation), Isometry::shift(b.pose.translation));
                    return self.update_with_ball((own, &a), (other, &b), false, params.limit);
                }
                (Core::Cuboid(_), Core::Point) => {
                    return self.update_with_ball((own, &a.pose), (other, &b.pose), false, params.limit);
                }
                (Core::Point, Core::Cuboid(_)) => {
                    return self.update_with_ball((other, &b.pose), (own, &a.pose), true, params.limit);
                }
                _ => {}
            }
        }
        self.update_on_lease(a, b, params);
    }

    /// The closed form takes less time than a look at a lease.
    #[inline(always)]
    fn update_with_ball(
        &mut self,
        (shape, pose): (&Convex, &Isometry),
        (ball, place): (&Convex, &Isometry),
        swapped: bool,
        limit: f64,
    ) {
        let pair = Pair::new(shape, pose, ball, place, D == 2);
        self.set_single(&pair, pair.ball_contact(), pose, swapped, limit);
    }

    /// Two capsules that cross and move fast get their closed form, since a lease would not last. Tells whether they did.
    #[inline(always)]
    fn update_crossed(&mut self, a: &Placed, b: &Placed, params: DistanceParams) -> bool {
        let (Class::Convex(own), Class::Convex(other), [only]) = (a.class, b.class, &self.manifolds[..])
        else {
            return false;
        };
        let (true, [last]) = (own.is_segment & other.is_segment, only.contacts()) else { return false };
        let pair = Pair::new(own, &a.pose, other, &b.pose, D == 2);
        let Some(found) = pair.single_contact(params.limit) else { return false };
        let slack = MOTION_SHARE * params.accuracy.unwrap_or(0.0);
        let is_fast = a.pose.apply(found.0.point).distance_squared(lift(last.point_a)) > slack * slack;
        if is_fast {
            self.set_single(&pair, found, &a.pose, false, params.limit);
        }
        is_fast
    }

    /// Takes the only point of a pair, in the frame `pose`, and its normal.
    #[inline(always)]
    fn set_single(
        &mut self,
        pair: &Pair,
        (point, normal): (ContactPoint, Vec3),
        pose: &Isometry,
        swapped: bool,
        limit: f64,
    ) {
        self.lease = None;
        if !pair.is_contact(&point, limit) {
            return self.manifolds.clear();
        }
        let (on_shape, normal) =
            (pose.rotate_in::<D>(point.point) + pose.translation, pose.rotate_in::<D>(normal));
        let mut contact = Contact::new(&ContactPoint { point: on_shape, ..point }, normal, [None; 2]);
        let normal = lower(if swapped { Vec3::ZERO - normal } else { normal });
        if swapped {
            contact.swap_sides();
        }
        if !matches!(&self.manifolds[..], [only] if only.goes_on_as(normal)) {
            self.start_single(contact, normal);
        }
        self.manifolds[0].set_single(contact, normal);
    }

    #[inline(never)]
    fn start_single(&mut self, contact: Contact<D>, normal: [f64; D]) {
        self.manifolds.clear();
        self.manifolds.reserve_exact(1);
        let ids = [(); 2].map(|()| draw(&mut self.drawn));
        self.manifolds.push(LastingManifold::single(Manifold::single(contact, normal), ids));
    }

    #[inline(always)]
    fn update_on_lease(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        let shapes = [a.class.stamp(), b.class.stamp()];
        let question = Question { shapes, limit: params.limit, accuracy: params.accuracy.unwrap_or(-1.0) };
        // With a branch for each side the poses are read where they lie. A copy would stall the loads.
        let holds = match &self.lease {
            Some(lease) if lease.question != question => false,
            Some(Lease { rider: Rider { is_a: true, .. }, .. }) => self.follow([b, a], true),
            _ => self.follow([a, b], false),
        };
        if !holds && !self.update_crossed(a, b, params) {
            self.renew(&{ *a }, &{ *b }, params, question);
        }
    }

    /// Moves the manifolds with the bodies if the lease still holds, and tells whether it does.
    #[inline(always)]
    fn follow(&mut self, bodies @ [base, rider]: [&Placed; 2], is_a: bool) -> bool {
        let Some(lease) = &self.lease else { return false };
        let seat = Seat { base: &base.pose, rider: &rider.pose, is_a, radius: lease.rider.radius };
        let place = lease.rider.place::<D>(&seat);
        let motion = lease.rider.motion::<D>(&lease.place, &place);
        let holds = motion <= lease.slack
            || motion <= 2.0 * lease.slack && self.slides(lease, bodies, &place, motion);
        if holds {
            for manifold in &mut self.manifolds {
                manifold.follow(&seat);
            }
        }
        holds
    }

    /// Whether the one manifold of two convex bodies still holds, since little of the motion is along its normal.
    #[inline(always)]
    fn slides(&self, lease: &Lease, bodies: [&Placed; 2], place: &Place, motion: f64) -> bool {
        let is_convex = |side: usize| matches!(bodies[side].class, Class::Convex(_) | Class::HalfSpace(_));
        let ([only], true) = (&self.manifolds[..], is_convex(0) & is_convex(1)) else { return false };
        motion + lease.rider.rise::<D>(&lease.place, place, only.base_normal()) <= 2.0 * lease.slack
    }

    #[inline(never)]
    fn renew(&mut self, a: &Placed, b: &Placed, params: DistanceParams, question: Question) {
        let known = self.lease.as_ref().filter(|lease| lease.question.shapes == question.shapes);
        let rider = known.map_or_else(|| Rider::of(a.class, b.class), |lease| lease.rider);
        let (seat, size) = (rider.seat(a, b), 2.0 * (rider.reach + rider.radius));
        if self.lease.is_none() {
            // A closed form leaves no anchors.
            self.manifolds.iter_mut().for_each(|manifold| manifold.anchor(&seat));
        }
        let default = if size < UNBOUNDED { DEFAULT_ACCURACY * size } else { 0.0 };
        let mut slack = MOTION_SHARE * params.accuracy.unwrap_or(default);
        // Whatever can come within the margin during the lease is a contact from its start.
        let search = DistanceParams {
            accuracy: params.accuracy.map(|accuracy| SEARCH_SHARE * accuracy),
            limit: params.limit + slack,
        };
        let mut clearance = self.clearance(a, b);
        if clearance <= search.limit {
            let mut lists = Scratch::borrow(&LISTS);
            let Lists { planar, spatial, heritage } = &mut **lists.get_or_insert_default();
            let fresh: &mut dyn Any = if D == 2 { planar } else { spatial };
            let fresh: &mut Vec<Manifold<D>> = fresh.downcast_mut().expect("the dimension is 2 or 3");
            fresh.clear();
            list(a, b, search, Some(&mut self.warm), fresh);
            heritage.replace(&mut self.manifolds, fresh, &seat, size, &mut self.drawn);
            clearance = self.clearance(a, b);
        }
        if clearance > search.limit {
            slack = max(slack, clearance - params.limit);
        }
        self.lease = Some(Lease { question, rider, place: rider.place::<D>(&seat), slack });
    }

    /// A lower bound on the distance, from the axis that last separated two convex shapes.
    #[inline]
    fn clearance(&self, a: &Placed, b: &Placed) -> f64 {
        let (Class::Convex(_), Class::Convex(_), []) = (a.class, b.class, &self.manifolds[..]) else {
            return f64::NEG_INFINITY;
        };
        let (a, b, _) = in_order(a, b);
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { unreachable!() };
        Pair::new(own, &a.pose, other, &b.pose, D == 2).clearance(&self.warm)
    }
}

/// The reach of an unbounded body: any turn ends its lease.
const UNBOUNDED: f64 = 1e200;

impl Rider {
    fn of(a: Class, b: Class) -> Self {
        let [a, b] = [(a, true), (b, false)].map(|(class, is_a)| match class.bounds() {
            Some(Bounds { center, half, radius }) => Self { is_a, center, reach: half.length(), radius },
            None => Self { is_a, center: Vec3::ZERO, reach: UNBOUNDED, radius: 0.0 },
        });
        if a.reach + a.radius < b.reach + b.radius { a } else { b }
    }

    #[inline(always)]
    fn seat<'p>(&self, a: &'p Placed, b: &'p Placed) -> Seat<'p> {
        let (base, rider) =
            std::hint::select_unpredictable(self.is_a, (&b.pose, &a.pose), (&a.pose, &b.pose));
        Seat { base, rider, is_a: self.is_a, radius: self.radius }
    }

    #[inline(always)]
    fn place<const D: usize>(&self, Seat { base, rider, .. }: &Seat) -> Place {
        let Isometry { rotation, translation } = rider;
        let center = rider.rotate_in::<D>(self.center) + (*translation - base.translation);
        let second = if D == 2 { Vec3::ZERO } else { base.unrotate(rotation.y_axis) };
        Place([base.unrotate_in::<D>(center), base.unrotate_in::<D>(rotation.x_axis), second])
    }

    /// No point of the core has moved farther. A turn by θ moves a unit vector by at most s = 2 sin(θ / 2), and the
    /// squares of what it moves two perpendicular ones add up to at least s².
    #[inline(always)]
    fn motion<const D: usize>(&self, Place(from): &Place, Place(to): &Place) -> f64 {
        let squared = |at: usize| match D {
            2 => from[at].truncate().distance_squared(to[at].truncate()),
            _ => from[at].distance_squared(to[at]),
        };
        squared(0).sqrt() + self.reach * if D == 2 { squared(1) } else { squared(1) + squared(2) }.sqrt()
    }

    /// No point of the core has moved farther along a unit direction of the base.
    #[inline(always)]
    fn rise<const D: usize>(&self, Place(from): &Place, Place(to): &Place, normal: Vec3) -> f64 {
        let own = |&[_, x, y]: &[Vec3; 3]| match D {
            2 => Vec3::new(normal.dot(x), normal.cross(x).z, 0.0),
            _ => Vec3::new(normal.dot(x), normal.dot(y), normal.dot(x.cross(y))),
        };
        normal.dot(to[0] - from[0]).abs() + self.reach * own(from).distance(own(to))
    }
}

impl<const D: usize> fmt::Debug for ContactCache<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ContactCache").field(&self.manifolds).finish()
    }
}
