//! Brings the models of one building to one frame.
//!
//! Models that are exported together share their project's frame, and some also say where that lies on the map.
//! The frame of the first that says so is the common one, which keeps the coordinates small.

use std::path::Path;

use glam::{DAffine3, DVec3};

use super::Assembly;
use crate::wording::{figure, printable};

type Bounds = (DVec3, DVec3);

/// Moves the IFC models among `files`, which are in metres. Returns notes on what has moved, or lies apart.
pub(crate) fn align<'a>(files: impl Iterator<Item = (&'a Path, &'a mut Assembly)>) -> Vec<String> {
    let mut models = Vec::from_iter(files.filter(|(_, it)| it.parts.iter().any(|part| part.class.is_some())));
    if models.len() < 2 {
        return Vec::new();
    }
    let (name, mut notes) = (|path: &Path| printable(&path.to_string_lossy()), Vec::new());
    if let Some((first, to_map, home)) =
        models.iter().find_map(|(path, it)| Some((*path, it.to_map?, it.bounds())))
    {
        for (path, model) in &mut models {
            let centre = model.centre();
            // A model without a conversion is drawn either in the project's frame or in that of the map.
            let (bounds, middle) = (model.bounds(), home.0.midpoint(home.1));
            let shift = to_map.transform_point3(middle) - middle;
            let is_on_map = centre.distance(middle + shift) < 0.01 * centre.distance(middle)
                || are_close(bounds, (home.0 + shift, home.1 + shift)) && !are_close(bounds, home);
            let own = model.to_map.or(is_on_map.then_some(DAffine3::IDENTITY)).filter(|&own| own != to_map);
            if let Some(motion) = own.map(|own| to_map.inverse() * own) {
                model.transform(motion);
                let (path, first, metres) =
                    (name(path), name(first), figure(model.centre().distance(centre)));
                notes.push(format!(
                    "{path} was moved by {metres} m to the frame of {first}, by their places on the map"
                ));
            }
        }
    }
    let boxes = Vec::from_iter(models.iter().map(|(_, model)| model.bounds()));
    let is_alone = |own: &Bounds| boxes.iter().filter(|other| are_close(*own, **other)).count() == 1;
    let alone = models.iter().zip(&boxes).rfind(|(_, own)| is_alone(own));
    notes.extend(alone.map(|((path, _), _)| {
        format!("{} lies far from the other models; were they exported in one frame?", name(path))
    }));
    notes
}

/// Whether the gap between two boxes is at most the diagonal of the larger.
fn are_close(a: Bounds, b: Bounds) -> bool {
    (a.0 - b.1).max(b.0 - a.1).max(DVec3::ZERO).length() <= a.0.distance(a.1).max(b.0.distance(b.1))
}

impl Assembly {
    fn transform(&mut self, motion: DAffine3) {
        self.parts.iter_mut().for_each(|part| part.set_affine(motion * part.affine()));
    }

    /// A box round the boxes of the parts.
    fn bounds(&self) -> Bounds {
        let none = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let union = |a: Bounds, b: Bounds| (a.0.min(b.0), a.1.max(b.1));
        let own =
            |mesh: &crate::MeshData| mesh.vertices.iter().map(|&it| (it.into(), it.into())).fold(none, union);
        let boxes = Vec::from_iter(self.geometries.iter().map(own));
        let placed = self.parts.iter().map(|part| {
            let ((low, high), affine) = (boxes[part.geometry], part.affine());
            let (centre, half) =
                (affine.transform_point3(low.midpoint(high)), affine.matrix3.abs() * (high - low) / 2.0);
            (centre - half, centre + half)
        });
        placed.fold(none, union)
    }

    fn centre(&self) -> DVec3 {
        let (low, high) = self.bounds();
        low.midpoint(high)
    }

    /// Gives all lengths in another unit. The assembly must state its own.
    #[cfg(feature = "cad")]
    pub(crate) fn convert_to(&mut self, metres_per_unit: f64) {
        let factor =
            self.metres_per_unit.replace(metres_per_unit).unwrap_or(metres_per_unit) / metres_per_unit;
        self.transform(DAffine3::from_scale(DVec3::splat(factor)));
        self.parts.iter_mut().for_each(|part| part.rounding = part.rounding.scaled(factor));
        self.rounding *= factor;
    }
}
