//! Contact manifolds between bodies of any two classes.

mod boundary;
mod buried;
mod cache;
mod grid;
mod ids;
mod interior;
mod lasting;
mod manifold;
mod mesh_convex;
mod mesh_mesh;
mod meshes;
mod one_sided;
mod outline_pair;
mod ridge;
mod seams;
mod triangle_pairs;
mod triangles;

pub use cache::ContactCache;
pub use ids::ContactId;
pub use lasting::LastingManifold;
pub use manifold::{Contact, Manifold};

use mesh_convex::PosedConvex;
use triangles::MeshTriangles;

use super::parts::Parts;
use super::{Route, half_space, in_order, route};
use crate::convex::{
    ContactPoint, DistanceParams, Feature, Grown, ManifoldBuilder, Pair, Tolerance, WarmStart,
};
use crate::math::{Isometry, Mat3, Vec3, max, max_norm, rounding};
use crate::shape::{Body, Class, Composite, HalfSpace, Placed};
use crate::solid::SolidMesh;

/// Where two bodies touch or overlap, as a physics engine needs it.
///
/// Two convex shapes give at most one manifold, a compound one for each part, and a mesh one for each
/// normal. A flat mesh's inner edges give none. Two meshes give one for each patch of contact.
/// [`Query::contacts_into`](crate::Query::contacts_into) also looks ahead by a margin.
///
/// ```
/// use styk::{Pose, Shape};
///
/// let (floor, cube) = (Shape::half_space([0.0, 0.0, 1.0])?, Shape::cuboid([1.0; 3])?);
/// let manifolds = styk::contacts(&floor, cube.at(Pose::at([0.0, 0.0, 0.75])?));
/// assert_eq!(manifolds[0].normal, [0.0, 0.0, 1.0]);
/// assert_eq!(manifolds[0].contacts().len(), 4);
/// assert_eq!(manifolds[0].deepest().distance, -0.25);
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias = "manifold", alias = "narrow phase", alias = "penetration", alias = "contact points")]
pub fn contacts<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Vec<Manifold<D>> {
    let mut manifolds = Vec::new();
    let touching = DistanceParams { limit: 0.0, ..DistanceParams::FULL };
    list(&a.into().0, &b.into().0, touching, None, &mut manifolds);
    manifolds
}

/// Adds the manifolds to an empty list.
pub(super) fn list<const D: usize>(
    a: &Placed,
    b: &Placed,
    params: DistanceParams,
    warm: Option<&mut WarmStart>,
    manifolds: &mut Vec<Manifold<D>>,
) {
    ManifoldBuilder::with(|builder| {
        Collector { manifolds, builder, params }.any_order(a, b, Context::default(), warm);
    });
    if manifolds.first().is_some_and(|it| it.contacts()[0].id.part_a.or(it.contacts()[0].id.part_b).is_some())
    {
        ids::make_lasting([a, b], manifolds);
    }
}

/// The same for a solver that keeps a pair's manifold itself. `before` is its normal and its number of points. When
/// points are chosen, a gap of up to `touching` counts as none.
pub(super) fn list_for_solver(
    [a, b]: [&Placed; 2],
    params: DistanceParams,
    (touching, before): (f64, Option<(Vec3, usize)>),
    manifolds: &mut Vec<Manifold<3>>,
) {
    ManifoldBuilder::with(|builder| {
        builder.touching = touching;
        let (first, second, swapped) = in_order(a, b);
        let (Class::Convex(own), Class::Convex(other)) = (first.class, second.class) else {
            return Collector { manifolds, builder, params }.any_order(a, b, Context::default(), None);
        };
        let pair = Pair::new(own, &first.pose, other, &second.pose, false);
        let mut warm = before.and_then(|(normal, points)| {
            let normal = first.pose.unrotate(if swapped { -normal } else { normal }).try_normalize()?;
            Some(builder.warm_start_from(&pair, normal, points))
        });
        if let Some(normal) = builder.between(&pair, params, warm.as_mut()) {
            Manifold::push_to(manifolds, &builder.points, normal, &first.pose, [None; 2]);
        }
        manifolds.iter_mut().filter(|_| swapped).for_each(Manifold::swap_sides);
    });
}

/// The composites that two bodies are parts of.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The frame in which the bodies are posed, if not the world.
    frame: Option<Isometry>,
    /// Their numbers in the outermost composites.
    parts: [Option<u32>; 2],
}

impl Context {
    #[inline(always)]
    fn in_world(&self, pose: &Isometry) -> Isometry {
        let Some(frame) = &self.frame else { return *pose };
        let Mat3 { x_axis, y_axis, z_axis } = pose.rotation;
        let rotation = Mat3::from_cols(frame.rotate(x_axis), frame.rotate(y_axis), frame.rotate(z_axis));
        Isometry { rotation, translation: frame.apply(pose.translation) }
    }

    /// The context of what is posed in the frame `pose`.
    #[inline]
    fn inside(&self, pose: &Isometry) -> Self {
        Self { frame: Some(self.in_world(pose)), ..*self }
    }

    fn with_part(mut self, side: usize, number: u32) -> Self {
        self.parts[side].get_or_insert(number);
        self
    }
}

struct Collector<'c, const D: usize> {
    manifolds: &'c mut Vec<Manifold<D>>,
    builder: &'c mut ManifoldBuilder,
    params: DistanceParams,
}

impl<const D: usize> Collector<'_, D> {
    fn any_order(&mut self, a: &Placed, b: &Placed, mut context: Context, warm: Option<&mut WarmStart>) {
        let ((first, second, swapped), start) = (in_order(a, b), self.manifolds.len());
        context.parts.swap(0, usize::from(swapped));
        self.fixed_order(first, second, [None; 2], &context, warm);
        if [a, b].iter().any(|body| matches!(body.class, Class::Surface(surface) if surface.is_one_sided)) {
            self.drop_back_faces([first, second], &context, start);
        }
        if swapped {
            self.manifolds[start..].iter_mut().for_each(Manifold::swap_sides);
        }
    }

    /// `solids` are those of which `a` and `b` are the boundaries, if any.
    fn fixed_order(
        &mut self,
        a: &Placed,
        b: &Placed,
        solids: [Option<&SolidMesh>; 2],
        context: &Context,
        warm: Option<&mut WarmStart>,
    ) {
        match route(a, b) {
            Route::Convex(own, other) => {
                let pair = Pair::new(own, &a.pose, other, &b.pose, D == 2);
                if let Some(normal) = self.builder.between(&pair, self.params, warm) {
                    self.push_reduced(normal, &a.pose, context);
                }
            }
            Route::HalfSpace(own) => self.half_space(own, &a.pose, b, context),
            Route::Meshes(surfaces) => {
                let meshes = [0, 1]
                    .map(|side| MeshTriangles { surface: surfaces[side].standard(), solid: solids[side] });
                if D == 2 {
                    self.outlines(meshes, [a, b], context)
                } else {
                    self.mesh_and_mesh([&meshes[0], &meshes[1]], [a, b], context)
                }
            }
            Route::Parts(composite) => match (composite.with_standard_tree(), b.class) {
                (Composite::Mesh(surface), Class::Convex(convex)) => {
                    let shape = PosedConvex { convex, pose: b.pose, outline: None };
                    self.surface_and_convex(
                        &MeshTriangles { surface, solid: solids[0] },
                        &a.pose,
                        shape,
                        context,
                    )
                }
                (Composite::Mesh(surface), Class::HalfSpace(plane)) => {
                    self.surface_and_plane(&MeshTriangles { surface, solid: None }, a, plane, b, context)
                }
                (Composite::Grid(grid), _) => self.grid(grid, [a, b], context),
                _ => self.parts(composite, [a, b], context),
            },
            Route::Solids => {
                let start = self.manifolds.len();
                self.fixed_order(
                    &a.boundary(),
                    &b.boundary(),
                    [a, b].map(|it| it.class.solid()),
                    context,
                    None,
                );
                self.interiors(a, b, context, start);
            }
        }
    }

    fn parts(&mut self, composite: Composite, [a, b]: [&Placed; 2], context: &Context) {
        let (parts, mut inside) = (Parts::new(composite, &a.pose, b, D == 2), None);
        let (limit, start) = (self.params.limit + parts.rounding, self.manifolds.len());
        parts.each_within(limit, |number, part| {
            let inside = *inside.get_or_insert_with(|| context.inside(&a.pose));
            self.any_order(part, &parts.other, Context { parts: [Some(number), None], ..inside }, None);
        });
        if let (Composite::Compound(compound), Some(inside)) = (composite, &inside) {
            self.hide_seams(compound, &parts, inside, start);
        }
        if context.parts != [None; 2] {
            for Contact { id, .. } in self.manifolds[start..].iter_mut().flat_map(Manifold::contacts_mut) {
                (id.part_a, id.part_b) = (context.parts[0].or(id.part_a), context.parts[1].or(id.part_b));
            }
        }
    }

    fn half_space(&mut self, own: &HalfSpace, pose: &Isometry, other: &Placed, context: &Context) {
        let Class::Convex(convex) = other.class else {
            let gap = half_space::gap(own, pose, other);
            if gap.lower <= self.params.limit {
                let features = [Feature::Face(0); 2];
                let touch =
                    ContactPoint { point: gap.point_a, distance: gap.distance, features, triangle: None };
                self.push(&[touch], gap.normal, &Isometry::IDENTITY, context);
            }
            return;
        };
        let plane = Isometry { translation: pose.apply(own.normal * own.offset), ..*pose };
        let error = rounding(max_norm(other.pose.translation - pose.translation) + own.offset + convex.reach);
        let mut relative = pose.relative(&other.pose);
        relative.translation -= own.normal * own.offset;
        self.builder.on_plane(own.normal, convex, &relative, D == 2, self.params.limit + error);
        let tolerance = self.tolerance(convex.relative_accuracy * convex.size() + error);
        self.builder.reduce(own.normal, D == 2, tolerance);
        self.builder.move_to_surfaces(
            Grown::over_flat(convex, &relative, D == 2),
            own.normal,
            tolerance.depths,
        );
        self.push_reduced(own.normal, &plane, context);
    }

    /// Reduces the builder's contact points, which are in the frame `pose`, to a manifold.
    #[inline]
    fn emit(&mut self, normal: Vec3, pose: &Isometry, context: &Context, tolerance: f64) {
        self.builder.reduce(normal, D == 2, self.tolerance(tolerance));
        self.push_reduced(normal, pose, context);
    }

    #[inline]
    fn tolerance(&self, places: f64) -> Tolerance {
        Tolerance::new(max(places, self.params.accuracy.unwrap_or(0.0)), places)
    }

    /// The same for points that are reduced.
    #[inline]
    fn push_reduced(&mut self, normal: Vec3, pose: &Isometry, context: &Context) {
        Manifold::push_to(
            self.manifolds,
            &self.builder.points,
            normal,
            &context.in_world(pose),
            context.parts,
        );
    }

    fn push(&mut self, touches: &[ContactPoint], normal: Vec3, pose: &Isometry, context: &Context) {
        Manifold::push_to(self.manifolds, touches, normal, &context.in_world(pose), context.parts);
    }
}
