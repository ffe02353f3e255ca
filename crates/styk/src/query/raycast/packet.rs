//! Rays of a batch that go down a mesh's tree together.

use super::{Cast, Faces, Hit, Ray, RayHit, raycast, tree};
use crate::math::simd::vectorized;
use crate::mesh::Surface;
use crate::shape::{Body, Class, Placed};

pub(crate) const PACKET: usize = 32;

/// The squared cosine of the widest angle between a packet's middle ray and another. Rays that spread more
/// are scattered: they disagree on which child is the nearest.
const LEAST_ALIGNMENT: f64 = 0.8;

/// The hits of the latest packet that was asked for.
pub(crate) struct Packet {
    number: Option<usize>,
    is_together: bool,
    hits: [Option<Hit>; PACKET],
}

impl Packet {
    pub fn new() -> Self {
        Self { number: None, is_together: false, hits: [None; PACKET] }
    }

    /// As [`raycast`] of `rays[at]`. It is quickest if they are asked for in order.
    #[inline]
    pub fn hit<const D: usize>(&mut self, body: &Body<D>, rays: &[Ray<D>], at: usize) -> Option<RayHit<D>> {
        if self.number.replace(at / PACKET) != Some(at / PACKET) {
            self.is_together = rays.as_chunks().0.get(at / PACKET).is_some_and(|rays| self.cast(body, rays));
        }
        if !self.is_together {
            return raycast(*body, &rays[at]);
        }
        let (ray, cast) = (&rays[at], Cast::new(&rays[at]));
        let is_inside = body.0.class.solid().is_some_and(|solid| solid.contains(&body.0.pose, cast.origin));
        ray.hit(if is_inside { cast.at_origin() } else { self.hits[at % PACKET]? })
    }

    /// Whether the rays can go together, in which case they have.
    fn cast<const D: usize>(&mut self, Body(body): &Body<D>, rays: &[Ray<D>; PACKET]) -> bool {
        let is_sheet = matches!(body.class, Class::Surface(_));
        let Some(surface) = body.class.surface().filter(|_| D == 3) else { return false };
        let middle = Cast::new(&rays[PACKET / 2]);
        let (mut casts, mut are_scattered) = ([middle; PACKET], false);
        for (cast, ray) in casts.iter_mut().zip(rays) {
            *cast = Cast::new(ray).facing(body.class);
            let along = cast.direction.dot(middle.direction);
            let least = LEAST_ALIGNMENT * cast.direction.length_squared() * middle.direction.length_squared();
            are_scattered |= along * along.abs() < least;
            if !is_sheet && ray.faces != Faces::Any {
                return false;
            }
        }
        self.trace((&casts, are_scattered), surface, body)
    }

    #[inline(never)]
    fn trace(&mut self, casts: (&[Cast; PACKET], bool), surface: &Surface, body: &Placed) -> bool {
        vectorized!(simd => tree::on_triangles(simd, casts, (surface, body), &mut self.hits))
    }
}
