//! Contacts of a height field or a voxel set. It is a solid mesh whose triangles are made on demand: the faces that no
//! part covers. So the seams between parts give no normals of their own.

use std::ops::ControlFlow;

use super::boundary::{Piece, seam};
use super::mesh_convex::PosedConvex;
use super::triangles::{MeshTriangles, Triangles, Visit};
use super::{Collector, Context, Manifold};
use crate::convex::{Convex, DistanceParams, Feature, Grown};
use crate::math::{Aabb, Isometry, Vec3, lift, max_norm, min, rounding, triangle_normal};
use crate::query::interior::point_of;
use crate::query::parts::GridProbe;
use crate::query::{QueryParams, intersect, penetration};
use crate::shape::{Class, GridShape, Placed};
use crate::voxels::{Ground, Voxels};

/// A triangle's number is its part's in so many bits, and above them its own among that part's faces.
const PART_BITS: u32 = 27;
const _: () =
    assert!(crate::bvh::MAX_ITEMS <= 1 << PART_BITS && crate::mesh::MAX_TRIANGLES <= 1 << PART_BITS);

/// A body that is deeper than this share of its size, or a convex one whose middle is, may miss the faces that it must pass.
const BURIED: f64 = 0.1;

/// So may a convex body whose contact is deeper than this share, wherever its middle is.
const DEEP: f64 = 0.25;

/// Depths that differ by less than this share are those of one way out.
const LIKE: f64 = 0.1;

#[inline]
fn part_of(triangle: u32) -> u32 {
    triangle % (1 << PART_BITS)
}

struct Faces<'a> {
    grid: &'a GridShape,
    reach: f64,
}

impl<'a> Faces<'a> {
    fn new(grid: &'a GridShape) -> Self {
        Self { grid, reach: grid.reach() }
    }

    #[inline]
    fn probe<'b>(&self, body: &'b Placed<'b>) -> GridProbe<'b> {
        GridProbe::new(
            body,
            2.0 * rounding(max_norm(body.pose.translation) + body.class.reach() + self.reach),
        )
    }
}

impl Triangles for Faces<'_> {
    fn class(&self) -> Class<'_> {
        Class::Grid(self.grid)
    }

    fn detail(&self) -> f64 {
        self.grid.cell_size()
    }

    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]) {
        self.grid.face(part_of(triangle), (triangle >> PART_BITS) as usize)
    }

    fn outward(&self, triangle: u32) -> Option<Vec3> {
        let [a, b, c] = self.get(triangle).0;
        triangle_normal(a, b, c).filter(|_| self.grid.is_solid())
    }

    fn reach(&self) -> f64 {
        self.reach
    }

    fn each_near(&self, body: &Placed, mut limit: f64, _: bool, visit: &mut Visit) -> ControlFlow<()> {
        let probe = self.probe(body);
        probe.each_near(self.grid, limit, |part| {
            for face in self.grid.exposed(part) {
                if probe.bound(&Aabb::of_triangle(&self.grid.face(part, face).0)) <= limit {
                    limit = visit(part | (face as u32) << PART_BITS)?;
                }
            }
            ControlFlow::Continue(limit)
        })
    }

    fn list_pieces(&self, body: &Placed, limit: f64, _: &mut Vec<u32>, pieces: &mut Vec<Piece>) -> bool {
        let (probe, is_solid) = (self.probe(body), self.grid.is_solid());
        let Some(region) = probe.region(limit) else { return false };
        self.grid.each_face_in(&region, &mut |part, face, &(corners @ [a, b, c], vertices)| {
            if probe.may_reach(&Aabb::of_triangle(&corners), limit) {
                let (triangle, normal) = (part | (face as u32) << PART_BITS, triangle_normal(a, b, c));
                pieces.push(Piece {
                    triangle,
                    vertices,
                    corners,
                    normal,
                    one_sided: is_solid && normal.is_some(),
                });
            }
        })
    }

    fn is_inner(&self, _: &Piece) -> bool {
        self.grid.is_solid()
    }
}

impl<const D: usize> Collector<'_, D> {
    /// `a` is the grid.
    pub(super) fn grid(&mut self, grid: &GridShape, [a, b]: [&Placed; 2], context: &Context) {
        let (start, faces) = (self.manifolds.len(), &Faces::new(grid));
        if let (GridShape::Voxels(voxels), Class::Convex(convex)) = (grid, b.class)
            && self.on_level((faces, voxels), &a.pose, (convex, &b.pose), context).is_some()
        {
            return;
        }
        match b.class {
            Class::Convex(convex) => {
                let shape = PosedConvex { convex, pose: b.pose, outline: None };
                self.surface_and_convex(faces, &a.pose, shape, context);
            }
            Class::HalfSpace(plane) => self.surface_and_plane(faces, a, plane, b, context),
            Class::Grid(other) => self.mesh_and_mesh([faces, &Faces::new(other)], [a, b], context),
            class => {
                let surface = class.surface().expect("compounds come first").standard();
                self.mesh_and_mesh(
                    [faces, &MeshTriangles { surface, solid: class.solid() }],
                    [a, b],
                    context,
                );
            }
        }
        let scale = max_norm(b.pose.translation - a.pose.translation) + faces.reach + b.class.reach();
        let mut touches = false;
        for contact in self.manifolds[start..].iter_mut().flat_map(Manifold::contacts_mut) {
            (contact.id.part_a, contact.id.part_b) =
                (contact.id.part_a.map(part_of), contact.id.part_b.map(part_of));
            touches |= contact.distance <= 4.0 * rounding(scale);
        }
        let is_doubtful = match b.class {
            Class::Convex(convex) => {
                let point = a.pose.unapply(b.pose.apply(point_of(convex)));
                let size = convex.size();
                let is_deep = |it: &Manifold<D>| it.deepest().distance < -DEEP * size;
                self.manifolds[start..].iter().any(is_deep)
                    || grid.way_out(point).is_some_and(|out| {
                        let up = a.pose.rotate(out.normal);
                        let leads_out = |it: &Manifold<D>| lift(it.normal).dot(up) > 0.0;
                        !touches
                            || -out.distance > BURIED * size
                            || !self.manifolds[start..].iter().all(leads_out)
                    })
            }
            _ if !touches => intersect::is_within(a, b, QueryParams::touching::<D>(), None),
            class => class.bounds().is_some_and(|bounds| {
                let deep = -BURIED * 2.0 * max_norm(bounds.half);
                self.manifolds[start..].iter().any(|it| it.deepest().distance < deep)
            }),
        };
        if is_doubtful {
            self.buried([a, b], context, start);
        }
    }

    /// If the cells near a convex shape are level ground, it meets them as it would a half-space.
    fn on_level(
        &mut self,
        (faces, voxels): (&Faces, &Voxels),
        frame: &Isometry,
        (convex, pose): (&Convex, &Isometry),
        context: &Context,
    ) -> Option<()> {
        let (body, size) =
            (Placed { class: Class::Convex(convex), pose: frame.relative(pose) }, convex.size());
        let seam = seam(faces.reach, size);
        let level = match voxels.ground_in(&faces.probe(&body).region(self.params.limit + seam)?) {
            Ground::Empty => return Some(()),
            Ground::Level(level) => level,
            Ground::Uneven => return None,
        };
        let (origin, normal) = voxels.plane_of(level, body.pose.translation);
        let pose = Isometry { translation: body.pose.translation - origin, ..body.pose };
        let limit = self.params.limit + rounding(max_norm(body.pose.translation) + convex.reach);
        self.builder.on_plane(normal, convex, &pose, false, limit);
        if self.builder.points.iter().any(|it| it.distance < -BURIED * size) {
            return None;
        }
        let tolerance = self.tolerance(convex.relative_accuracy * size + seam);
        self.builder.reduce(normal, false, tolerance);
        self.builder.move_to_surfaces(Grown::over_flat(convex, &pose, false), normal, tolerance.depths);
        for it in &mut self.builder.points {
            it.point += origin;
            let (part, face) = voxels.face_at(level, it.point)?;
            (it.features[0], it.triangle) = (Feature::Face(part | (face as u32) << PART_BITS), Some(part));
        }
        self.push_reduced(normal, frame, context);
        Some(())
    }

    /// Puts the shortest way out in place of the manifolds from `start` on, unless they show it.
    fn buried(&mut self, [a, b]: [&Placed; 2], context: &Context, start: usize) {
        let params = QueryParams::new::<D>(DistanceParams::FULL);
        let Some(out) = penetration::signed::<D>(a, b, params, None) else { return };
        let (found, up) = (&self.manifolds[start..], lift(out.normal));
        let least = found.iter().map(|it| it.deepest().distance).fold(f64::INFINITY, min);
        if (least - out.distance).abs() <= LIKE * out.distance.abs()
            && found.iter().all(|it| lift(it.normal).dot(up) > 0.0)
        {
            return;
        }
        self.manifolds.truncate(start);
        self.push_way_out([a, b], &out, context);
    }
}
