//! An estimate of the winding number in logarithmic time, in which a far cluster of triangles is one
//! dipole (Barill and others, "Fast Winding Numbers for Soups and Clouds", 2018).

use std::f64::consts::{PI, TAU};

use crate::bvh::{BoxNode, BoxTree};
use crate::math::predicates::orient3d;
use crate::math::{Aabb, Vec3, max, max_norm};
use crate::mesh::Surface;

/// A cluster is far from this many of its radii on.
const FAR: f64 = 2.5;

/// An estimate this far from a threshold decides. It is several times the largest error seen.
pub(super) const SAFE_MARGIN: f64 = 0.25;

struct Dipole {
    center: Vec3,
    /// The sum of the areas times the normals, over 4π.
    moment: Vec3,
    far_squared: f64,
}

pub(super) struct Dipoles {
    tree: BoxTree,
    dipoles: Vec<Dipole>,
    weights: Vec<i8>,
}

impl Dipoles {
    pub fn new(surface: &Surface, weights: Vec<i8>) -> Self {
        let weighted = (0..weights.len() as u32).filter(|&triangle| weights[triangle as usize] != 0);
        let tree = BoxTree::new(weighted.map(|triangle| (triangle, Aabb::of(surface.triangle(triangle)))));
        let dipole = |node: &BoxNode| {
            let (middle, mut moment, mut offset, mut area) =
                (node.bounds.center(), Vec3::ZERO, Vec3::ZERO, 0.0);
            for &triangle in tree.items(node) {
                let [a, b, c] = surface.triangle(triangle);
                let normal = (b - a).cross(c - a);
                moment += normal * f64::from(weights[triangle as usize]);
                offset += ((a + b + c) / 3.0 - middle) * normal.length();
                area += normal.length();
            }
            let center = middle + offset / max(area, f64::MIN_POSITIVE);
            let reach = (node.bounds.high - center).max(center - node.bounds.low);
            Dipole { center, moment: moment / (8.0 * PI), far_squared: (reach * FAR).length_squared() }
        };
        Self { dipoles: tree.nodes.iter().map(dipole).collect(), tree, weights }
    }

    /// The point must be on no triangle.
    pub fn winding(&self, surface: &Surface, point: Vec3) -> f64 {
        let mut far = 0.0;
        let near = self.tree.find(|number, _| {
            let Dipole { center, moment, far_squared } = self.dipoles[number];
            let squared = center.distance_squared(point);
            if squared > far_squared {
                far += moment.dot(center - point) / (squared * squared.sqrt());
            }
            squared <= far_squared
        });
        let share =
            |t: u32| f64::from(self.weights[t as usize]) * half_solid_angle(surface.triangle(t), point);
        near.map(share).sum::<f64>() / TAU + far
    }

    pub fn memory_bytes(&self) -> usize {
        self.tree.memory_bytes() + size_of_val(&self.dipoles[..]) + self.weights.len()
    }
}

/// Van Oosterom and Strackee's formula (1983), with an exact sign.
fn half_solid_angle([a, b, c]: [Vec3; 3], point: Vec3) -> f64 {
    let [p, q, r] = [a, b, c].map(|corner| (corner - point) / max_norm(corner - point));
    let (lp, lq, lr) = (p.length(), q.length(), r.length());
    let cosine = lp * lq * lr + p.dot(q) * lr + q.dot(r) * lp + r.dot(p) * lq;
    -f64::from(orient3d(a, b, c, point)) * libm::atan2(p.dot(q.cross(r)).abs(), cosine)
}
