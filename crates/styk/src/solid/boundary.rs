//! The boundary of the union of a solid's shells: the pieces of triangles that have material on just one side.

use std::collections::BTreeMap;

use super::crossings::AxisRay;
use super::cuts::{Polygon, by_region, middle, pieces, segments};
use super::{OBLIQUE, Solid};
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec3, rounding, triangle_normal};

/// Triangles within this many roundings of each other coincide.
const FLUSH: f64 = 16.0;

/// A triangle is cut where another comes within this many roundings. A needless cut does no harm.
const NEAR: f64 = 1e5;

/// A sign is 1 if the material is behind, -1 if it is in front, and 0 if both sides are alike.
pub(super) struct Boundary {
    /// Of the triangles that are not cut.
    signs: Vec<i8>,
    pieces: BTreeMap<u32, Vec<(Polygon, i8)>>,
}

impl Boundary {
    /// It takes a patch not to pass through itself, and the shells of an open mesh not to overlap.
    pub fn new(solid: Solid) -> Self {
        let signs = Vec::from_iter(solid.interior.weights.iter().map(|weight| weight.signum()));
        let mut boundary = Self { signs, pieces: BTreeMap::new() };
        let Some(patches) = &solid.interior.patches else { return boundary };
        let weighted = Vec::from_iter((0..patches.len() as u32).filter(|&it| solid.weight(it) != 0));
        let (union, mut whole) = (Union::new(solid, patches, &weighted), Vec::new());
        for triangle in weighted {
            match union.cut(triangle) {
                Some(pieces) => drop(boundary.pieces.insert(triangle, pieces)),
                None => whole.push(triangle),
            }
        }
        let sign = |triangle: u32| union.sign(triangle, middle(&solid.surface.triangle(triangle)));
        for (&triangle, sign) in whole.iter().zip(by_region(solid.surface, &whole, sign)) {
            boundary.signs[triangle as usize] *= sign;
        }
        boundary
    }

    /// Visits the pieces of a triangle that are on the boundary, with their signs.
    #[inline]
    pub fn each_piece(&self, solid: Solid, triangle: u32, mut visit: impl FnMut(&[Vec3], i8)) {
        match (self.pieces.get(&triangle), self.signs[triangle as usize]) {
            (Some(pieces), _) => pieces.iter().for_each(|(polygon, sign)| visit(polygon, *sign)),
            (None, 0) => {}
            (None, sign) => visit(&solid.surface.triangle(triangle), sign),
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let bytes = |piece: &(Polygon, i8)| size_of_val(piece) + size_of_val(&piece.0[..]);
        self.signs.len() + self.pieces.values().flatten().map(bytes).sum::<usize>()
    }
}

struct Union<'a> {
    solid: Solid<'a>,
    patches: &'a [u32],
    tree: BoxTree,
    /// By node, the patch of all its triangles, if they have the same.
    owners: Vec<Option<u32>>,
    rounding: f64,
}

impl<'a> Union<'a> {
    fn new(solid: Solid<'a>, patches: &'a [u32], triangles: &[u32]) -> Self {
        let tree = BoxTree::new(triangles.iter().map(|&it| (it, Aabb::of(solid.surface.triangle(it)))));
        let owner = |triangles: &[u32]| {
            let first = patches[*triangles.first()? as usize];
            triangles.iter().all(|&triangle| patches[triangle as usize] == first).then_some(first)
        };
        let owners = tree.nodes.iter().map(|node| owner(tree.items(node))).collect();
        Self { solid, patches, tree, owners, rounding: rounding(solid.surface.extent.reach) }
    }

    /// `None` if no other patch touches the triangle.
    fn cut(&self, triangle: u32) -> Option<Vec<(Polygon, i8)>> {
        let (surface, patch) = (self.solid.surface, self.patches[triangle as usize]);
        let (corners @ [a, b, c], margin) = (surface.triangle(triangle), NEAR * self.rounding);
        let Some(normal) = triangle_normal(a, b, c) else { return Some(Vec::new()) };
        let bounds = Aabb { low: a.min(b).min(c) - margin, high: a.max(b).max(c) + margin };
        let near = self.tree.find(|number, node| {
            self.owners[number] != Some(patch)
                && node.bounds.meets(&bounds)
                && normal.dot(node.bounds.center() - a).abs() <= normal.abs().dot(node.bounds.half()) + margin
        });
        let others = near.filter(|&other| self.patches[other as usize] != patch);
        let segments = segments(corners, others.map(|other| surface.triangle(other)), margin);
        (!segments.is_empty()).then(|| {
            let outwards = self.solid.weight(triangle).signum() as i8;
            let pieces = pieces(corners.to_vec(), normal, segments, self.rounding).into_iter();
            let signed = pieces.map(|piece| (outwards * self.sign(triangle, middle(&piece)), piece));
            signed.filter(|it| it.0 != 0).map(|(sign, piece)| (piece, sign)).collect()
        })
    }

    /// The sign at a point of a triangle, wound by its weight. Of triangles that coincide, that of the higher patch
    /// counts as farther along [`OBLIQUE`].
    fn sign(&self, triangle: u32, point: Vec3) -> i8 {
        let Self { solid, patches, .. } = *self;
        let ([a, b, c], weight) = (solid.surface.triangle(triangle), solid.weight(triangle));
        let normal = (b - a).cross(c - a) * f64::from(weight);
        let (axis, flush) = (normal.abs().max_position(), FLUSH * self.rounding);
        let ray = AxisRay::new(point, axis, normal[axis].signum());
        let crossing = |other: u32| {
            let corners @ [a, b, c] = solid.surface.triangle(other);
            let side = ray.passage(corners);
            let is_flush = || triangle_normal(a, b, c).is_some_and(|up| up.dot(point - a).abs() <= flush);
            let is_higher = (patches[other as usize], other) > (patches[triangle as usize], triangle);
            let crossing = match side {
                0 => 0,
                _ if is_flush() => side * i8::from(is_higher == (normal.dot(OBLIQUE) > 0.0)),
                _ => ray.crossing(corners).unwrap_or(0),
            };
            i32::from(crossing) * solid.weight(other)
        };
        let bounds = ray.bounds().union(Aabb::around(point, Vec3::splat(2.0 * flush)));
        let others = self.tree.find(|_, node| node.bounds.meets(&bounds)).filter(|&other| other != triangle);
        let in_front: i32 = others.map(crossing).sum();
        i8::from(solid.encloses(in_front + weight.abs())) - i8::from(solid.encloses(in_front))
    }
}
