//! The manifolds of one pair from frame to frame.
//!
//! The smaller body is the *rider*, and the other its *base*. If no point of the rider has moved by more than δ
//! in the base's frame, the distance has changed by at most δ, and so has each contact that moves with the rider.
//! Manifolds are therefore found to a fifth of the accuracy, and kept while δ is within two fifths of it. Between convex
//! bodies each contact changes only by the motion along the normal, so that and δ may add up to four fifths.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;

use super::lasting::{Fresh, Heritage, LastingManifold, Seat, draw};
use super::{Contact, Manifold, list};
use crate::convex::{
    ContactPoint, Convex, Core, DistanceParams, Footprint, ManifoldBuilder, Pair, WarmStart,
};
use crate::math::simd::{Simd, vectorized};
use crate::math::{Isometry, Pool, Scratch, Stamp, Vec3, lower, max};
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
#[repr(C)] // A closed form ends a lease by a write to the rider, which is then beside the list.
struct Lease {
    rider: Rider,
    question: Question,
    place: Place,
    /// How far the rider may move.
    slack: f64,
    /// Whether both bodies are.
    is_convex: bool,
}

/// The search that a new lease needs.
struct Terms<'p> {
    seat: Seat<'p>,
    /// The rider's.
    size: f64,
    /// How far it may move while the bodies touch.
    slack: f64,
    search: DistanceParams,
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    shapes: [Stamp; 2],
    limit: f64,
    /// Negative for the default.
    accuracy: f64,
}

#[derive(Clone, Copy)]
#[repr(C)]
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
        self.manifolds.first().into_iter().for_each(LastingManifold::prefetch);
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        if let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) {
            match (&own.core, &other.core) {
                // A turn does not change a ball.
                (Core::Point, Core::Point) => {
                    let pair = Pair::unturned(own, other, b.pose.translation - a.pose.translation, D == 2);
                    return self.set_single_from(
                        &pair,
                        pair.ball_contact(),
                        a.pose.translation,
                        params.limit,
                    );
                }
                (Core::Cuboid(_), Core::Point) => {
                    return self.update_with_ball((own, &a.pose), (other, &b.pose), false, params.limit);
                }
                (Core::Point, Core::Cuboid(_)) => {
                    return self.update_with_ball((other, &b.pose), (own, &a.pose), true, params.limit);
                }
                _ if D == 3 && own.is_segment & other.is_segment => {
                    let pair = Pair::unturned(own, other, b.pose.translation - a.pose.translation, false);
                    let axes = [a.pose.rotate(own.half), b.pose.rotate(other.half)];
                    if let Some(found) = pair.crossed_segments(axes, params.limit) {
                        return self.set_single_from(&pair, found, a.pose.translation, params.limit);
                    }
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
        let (point, normal) = pair.ball_contact();
        let point = ContactPoint { point: pose.rotate_in::<D>(point.point) + pose.translation, ..point };
        self.set_single(&pair, (point, pose.rotate_in::<D>(normal)), swapped, limit);
    }

    /// [`Self::set_single`] for a point that is measured from `origin`.
    #[inline(always)]
    fn set_single_from(
        &mut self,
        pair: &Pair,
        (point, normal): (ContactPoint, Vec3),
        origin: Vec3,
        limit: f64,
    ) {
        self.set_single(pair, (ContactPoint { point: point.point + origin, ..point }, normal), false, limit);
    }

    /// Takes the only point of a pair and its normal, in the world.
    #[inline(always)]
    fn set_single(&mut self, pair: &Pair, (point, normal): (ContactPoint, Vec3), swapped: bool, limit: f64) {
        self.lease = None;
        if !pair.is_contact(&point, limit) {
            return self.manifolds.clear();
        }
        let mut contact = Contact::new(&point, normal, [None; 2]);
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
            Some(lease) if lease.question == question && lease.rider.is_a => self.follow([b, a], true),
            Some(lease) if lease.question == question => self.follow([a, b], false),
            _ => {
                self.start_lease(&{ *a }, &{ *b }, question);
                false
            }
        };
        if holds {
            return;
        }
        // Copies, so that the poses need not be in memory while the lease holds.
        let is_rectangle = |class| matches!(class, Class::Convex(Convex { core: Core::Cuboid(_), .. }));
        if D == 2 && self.warm.has_footprint() {
            self.renew_sides(&{ *a }, &{ *b }, params);
        } else if D == 2 && is_rectangle(a.class) & is_rectangle(b.class) {
            self.renew_rectangles(&{ *a }, &{ *b }, params);
        } else if D == 3 && self.warm.has_footprint() {
            self.renew_footprint(&{ *a }, &{ *b }, params);
        } else {
            self.renew_any(&{ *a }, &{ *b }, params);
        }
    }

    /// Moves the manifolds with the bodies if the lease still holds, and tells whether it does. If not, the next
    /// lease starts from here.
    #[inline(always)]
    fn follow(&mut self, [base, rider]: [&Placed; 2], is_a: bool) -> bool {
        let Some(lease) = &mut self.lease else { return false };
        let seat = Seat { base: &base.pose, rider: &rider.pose, is_a, radius: lease.rider.radius };
        let place = lease.rider.place::<D>(&seat);
        let (shift, turn) = (place.0[0] - lease.place.0[0], lease.rider.turn::<D>(&lease.place, &place));
        let shift = if D == 2 { shift.with_z(0.0) } else { shift };
        let is_within = |allowed: f64| shift.length_squared() <= (allowed - turn) * (allowed - turn).abs();
        // The one manifold of two convex bodies holds for longer if little of the motion is along its normal.
        let sliding_slack = || {
            let ([only], true) = (&self.manifolds[..], lease.is_convex) else { return lease.slack };
            let tilt = if D == 2 { turn } else { lease.rider.tilt(&lease.place, &place, only.base_normal()) };
            let rise = if D == 2 {
                only.base_normal().truncate().dot(shift.truncate())
            } else {
                only.base_normal().dot(shift)
            };
            max(lease.slack, 2.0 * lease.slack - tilt - rise.abs())
        };
        // In the plane that costs less than a branch.
        let holds = match D {
            2 => is_within(sliding_slack()),
            _ => is_within(lease.slack) || is_within(2.0 * lease.slack) && is_within(sliding_slack()),
        };
        if holds {
            for manifold in &mut self.manifolds {
                manifold.follow(&seat);
            }
        } else {
            lease.place = place;
        }
        holds
    }

    /// Starts a lease from here, whose slack is still to be found.
    #[inline(never)]
    fn start_lease(&mut self, a: &Placed, b: &Placed, question: Question) {
        let rider = Rider::of(a.class, b.class);
        let seat = rider.seat(a, b);
        if self.lease.is_none() {
            // A closed form leaves no ties.
            self.manifolds.iter_mut().for_each(|manifold| manifold.tie(&seat));
        }
        self.warm.forget_footprint();
        let is_convex =
            [a, b].iter().all(|body| matches!(body.class, Class::Convex(_) | Class::HalfSpace(_)));
        self.lease = Some(Lease { question, rider, place: rider.place::<D>(&seat), slack: 0.0, is_convex });
    }

    /// For two rectangles whose sides lay on each other, and mostly still do.
    #[inline(never)]
    fn renew_sides(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        vectorized!(_simd => self.search_sides(a, b, params))
    }

    #[inline(always)]
    fn search_sides(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { unreachable!() };
        let (terms, origin) = (self.terms(a, b, params), a.pose.translation);
        let pair = Pair::unturned(own, other, (b.pose.translation - origin).with_z(0.0), true);
        if let Some(stretch) =
            pair.follow_sides([&a.pose.rotation, &b.pose.rotation], terms.search, &self.warm)
            && let [first, second] = *stretch.points()
        {
            let points = &[first, second].map(|it| ContactPoint { point: it.point + origin, ..it });
            self.adopt(Fresh { points, normal: stretch.normal, pose: None, swapped: false }, &terms);
            return self.sign(&terms, f64::NEG_INFINITY);
        }
        self.warm.forget_footprint();
        self.renew_rectangles(a, b, params);
    }

    /// A copy of [`Self::renew_any`] that has their closed form in line. AVX needs fewer instructions even for scalars.
    #[inline(never)]
    fn renew_rectangles(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        vectorized!(_simd => self.search_rectangles(a, b, params))
    }

    #[inline(always)]
    fn search_rectangles(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        let (Class::Convex(own), Class::Convex(other)) = (a.class, b.class) else { unreachable!() };
        let terms = self.terms(a, b, params);
        let pair = Pair::in_plane(own, &a.pose, other, &b.pose);
        let Some(stretch) = pair.between_rectangles(terms.search) else {
            return self.renew_any(a, b, params);
        };
        let (normal, pose) = (stretch.normal, Some(&a.pose));
        match *stretch.points() {
            [] => self.manifolds.clear(),
            [only] => self.adopt(Fresh { points: &[only], normal, pose, swapped: false }, &terms),
            [first, second, ..] => {
                if params.accuracy.is_some() {
                    pair.note_sides(normal, &mut self.warm);
                }
                self.adopt(Fresh { points: &[first, second], normal, pose, swapped: false }, &terms)
            }
        }
        self.sign(&terms, stretch.separation);
    }

    /// For two faces that lay on each other, and mostly still do.
    #[inline(never)]
    fn renew_footprint(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        vectorized!(simd => self.search_footprint(simd, a, b, params))
    }

    #[inline(always)]
    fn search_footprint<S: Simd>(&mut self, simd: S, a: &Placed, b: &Placed, params: DistanceParams) {
        let (terms, swapped) = (self.terms(a, b, params), a.class.rank() > b.class.rank());
        let (first, second) = std::hint::select_unpredictable(swapped, (b, a), (a, b));
        let (Class::Convex(own), Class::Convex(other), [only]) =
            (first.class, second.class, &mut self.manifolds[..])
        else {
            return self.renew_any(a, b, params);
        };
        let (pair, mut found) =
            (Pair::new(own, &first.pose, other, &second.pose, false), Footprint::default());
        if !pair.follow_footprint(terms.search, &mut self.warm, &mut found) {
            return self.renew_any(a, b, params);
        }
        only.become_footprint(simd, (&found, &first.pose, swapped), &terms.seat, terms.size, &mut self.drawn);
        self.sign(&terms, f64::NEG_INFINITY);
    }

    #[inline(never)]
    fn renew_any(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        vectorized!(_simd => self.search_any(a, b, params))
    }

    #[inline(always)]
    fn search_any(&mut self, a: &Placed, b: &Placed, params: DistanceParams) {
        let terms = self.terms(a, b, params);
        // The order of two convex bodies must not follow their poses, or the warm start would be lost.
        let swapped = a.class.rank() > b.class.rank();
        let (first, second) = std::hint::select_unpredictable(swapped, (b, a), (a, b));
        let mut clearance = f64::NEG_INFINITY;
        if let (Class::Convex(own), Class::Convex(other)) = (first.class, second.class) {
            let pair = Pair::new(own, &first.pose, other, &second.pose, D == 2);
            if self.manifolds.is_empty() {
                clearance = pair.clearance(&self.warm);
            }
            if clearance <= terms.search.limit {
                ManifoldBuilder::with(
                    #[inline(always)]
                    |builder| match builder.between(&pair, terms.search, Some(&mut self.warm)) {
                        Some(normal) => self.adopt(
                            Fresh { points: &builder.points, normal, pose: Some(&first.pose), swapped },
                            &terms,
                        ),
                        None => {
                            self.manifolds.clear();
                            clearance = pair.clearance(&self.warm);
                        }
                    },
                );
            }
        } else {
            self.list_anew(a, b, &terms);
        }
        self.sign(&terms, clearance);
    }

    #[inline(always)]
    fn terms<'p>(&self, a: &'p Placed, b: &'p Placed, params: DistanceParams) -> Terms<'p> {
        let rider = &self.lease.as_ref().expect("a lease was started").rider;
        let (seat, size) = (rider.seat(a, b), 2.0 * (rider.reach + rider.radius));
        let default = if size < UNBOUNDED { DEFAULT_ACCURACY * size } else { 0.0 };
        let slack = MOTION_SHARE * params.accuracy.unwrap_or(default);
        // Whatever can come within the margin during the lease is a contact from its start.
        let search = DistanceParams {
            accuracy: params.accuracy.map(|accuracy| SEARCH_SHARE * accuracy),
            limit: params.limit + slack,
        };
        Terms { seat, size, slack, search }
    }

    /// Gives the lease its slack. The bodies are at least `clearance` apart.
    #[inline(always)]
    fn sign(&mut self, terms: &Terms, clearance: f64) {
        if let Some(lease) = &mut self.lease {
            lease.slack = max(terms.slack, clearance - lease.question.limit);
        }
    }

    /// Puts the manifold of two convex bodies in the place of the old.
    #[inline(always)]
    fn adopt(&mut self, fresh: Fresh, terms: &Terms) {
        if self.manifolds.len() != 1 {
            self.start_blank();
        }
        self.manifolds[0].become_next(fresh, &terms.seat, terms.size, &mut self.drawn);
    }

    #[inline(never)]
    fn start_blank(&mut self) {
        self.manifolds.clear();
        self.manifolds.reserve_exact(1);
        self.manifolds.push(LastingManifold::new(&Manifold::BLANK));
    }

    /// Puts the manifolds of any two bodies in the place of the old.
    #[inline(never)]
    fn list_anew(&mut self, a: &Placed, b: &Placed, terms: &Terms) {
        let mut lists = Scratch::borrow(&LISTS);
        let Lists { planar, spatial, heritage } = &mut **lists.get_or_insert_default();
        let fresh: &mut dyn Any = if D == 2 { planar } else { spatial };
        let fresh: &mut Vec<Manifold<D>> = fresh.downcast_mut().expect("the dimension is 2 or 3");
        fresh.clear();
        list(a, b, terms.search, None, fresh);
        heritage.replace(&mut self.manifolds, fresh, &terms.seat, terms.size, &mut self.drawn);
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

    /// The turn has moved no point of the core farther. A turn by θ moves a unit vector by at most s = 2 sin(θ / 2), and the
    /// squares of what it moves two perpendicular ones add up to at least s². In the plane, s ≤ |sin θ| + 1 − cos θ.
    #[inline(always)]
    fn turn<const D: usize>(&self, Place(from): &Place, Place(to): &Place) -> f64 {
        if D == 2 {
            let (from, moved) = (from[1].truncate(), (to[1] - from[1]).truncate());
            return self.reach * (from.perp_dot(moved).abs() + from.dot(moved).abs());
        }
        self.reach * (from[1].distance_squared(to[1]) + from[2].distance_squared(to[2])).sqrt()
    }

    /// The same along a unit direction of the base, in space.
    #[inline(always)]
    fn tilt(&self, Place(from): &Place, Place(to): &Place, normal: Vec3) -> f64 {
        let own = |&[_, x, y]: &[Vec3; 3]| Vec3::new(normal.dot(x), normal.dot(y), normal.dot(x.cross(y)));
        self.reach * own(from).distance(own(to))
    }
}

impl<const D: usize> fmt::Debug for ContactCache<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ContactCache").field(&self.manifolds).finish()
    }
}
