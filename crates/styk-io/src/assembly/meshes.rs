//! Builds the meshes of an assembly, once for all instances that differ by a rigid motion.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use styk::{Layout, Mesh, Pose};

use super::Assembly;

/// Matrices and scales this close, relatively, differ only by the rounding of single precision.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// Drops the bits of a scale that are below [`ROUNDING`].
const SCALE_SHIFT: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS + 2;

impl Assembly {
    /// A mesh and a pose for each part, with all lengths multiplied by `scale`.
    ///
    /// Instances of a geometry that are turned, moved and evenly scaled alike share one mesh. Any other
    /// transform is applied to a copy of the vertices, and a mirrored part keeps its front outside.
    pub fn meshes(&self, scale: f64) -> Result<Vec<(Mesh, Pose)>, styk::Error> {
        let (mut jobs, mut shared, mut placements) = (Vec::new(), HashMap::new(), Vec::new());
        for part in &self.parts {
            let transform = DAffine3::from_scale(DVec3::splat(scale)) * part.affine();
            let mut add_job = |baked: DAffine3| {
                jobs.push((part.geometry, baked));
                jobs.len() - 1
            };
            let position = transform.translation.to_array();
            placements.push(match as_similarity(transform.matrix3) {
                Some((factor, rotation)) => {
                    let slot = shared.entry((part.geometry, scale_class(factor)));
                    let job = *slot.or_insert_with(|| add_job(DAffine3::from_scale(DVec3::splat(factor))));
                    (job, Pose::from_rotation_rows(position, rotation.transpose().to_cols_array_2d())?)
                }
                None => (add_job(DAffine3::from_mat3(transform.matrix3)), Pose::at(position)?),
            });
        }
        let meshes: Vec<_> = jobs
            .par_iter()
            .map(|&(geometry, baked)| self.geometries[geometry].build(baked, Layout::new()))
            .collect();
        let meshes = meshes.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(placements.into_iter().map(|(job, pose)| (meshes[job].clone(), pose)).collect())
    }
}

/// The matrix as a factor, negative if it mirrors, times a rotation.
fn as_similarity(matrix: DMat3) -> Option<(f64, DMat3)> {
    let size = matrix.x_axis.length();
    let size = if (size - 1.0).abs() <= ROUNDING { 1.0 } else { size };
    let factor = size.copysign(matrix.determinant());
    let rotation = matrix / factor;
    (rotation.transpose() * rotation)
        .abs_diff_eq(DMat3::IDENTITY, 2.0 * ROUNDING)
        .then_some((factor, rotation))
}

fn scale_class(factor: f64) -> u64 {
    (factor.to_bits() + (1 << (SCALE_SHIFT - 1))) >> SCALE_SHIFT
}
