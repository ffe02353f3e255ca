//! Named parts in one unit, ready to be checked.

use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use styk::{Pose, Shape};

use super::provenance::{Attributes, Provenance};
use crate::assembly::Rounding;
use crate::scene::Scene;
use crate::{Error, Result, Side, Unit};

/// A named body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// It is the user's text, so each output must escape it.
    pub name: String,
    /// Instances share their geometry.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// If not, its inside is an estimate.
    pub closed: bool,
    pub(super) origin: Origin,
}

/// Where a part comes from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub side: Side,
    pub file: Option<Arc<Path>>,
    /// How many bytes at the start of its name are those of the file.
    pub label_length: usize,
    pub attributes: Attributes,
}

impl Part {
    /// The class of an IFC element, such as `IfcWall`.
    pub fn class(&self) -> Option<&str> {
        self.origin.attributes.class.as_deref()
    }

    /// The `GlobalId` of an IFC element.
    pub fn global_id(&self) -> Option<&str> {
        self.origin.attributes.global_id.as_deref()
    }

    /// The name of the storey that holds an IFC element.
    pub fn storey(&self) -> Option<&str> {
        self.origin.attributes.storey.as_deref()
    }

    pub(super) fn rounding(&self) -> Option<&Rounding> {
        self.origin.attributes.rounding.as_ref()
    }

    pub(super) fn to_own_frame(&self, point: DVec3) -> DVec3 {
        DMat3::from_cols_array_2d(&self.pose.rotation()) * (point - DVec3::from(self.pose.position()))
    }

    /// The centre and the radius, in place. A half-space has none.
    pub(super) fn bounding_ball(&self) -> Option<(DVec3, f64)> {
        let [low, high] = self.shape.local_bounds()?.map(DVec3::from);
        Some((self.pose.transform(low.midpoint(high)).into(), low.distance(high) / 2.0))
    }
}

/// The parts to check, with what is known of their files.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    /// Their names must be unique.
    pub list: Vec<Part>,
    /// The unit of all lengths, if it is known.
    pub unit: Option<Unit>,
    /// The elements whose geometry could not be made, by name.
    pub(super) failed: Vec<(String, Origin)>,
    /// Whether one set is checked against another.
    pub(super) has_sides: bool,
    /// Whether they were read, so that a single part stands for its bodies.
    pub(super) are_files: bool,
    /// The greatest that any scene asks for.
    pub(super) touch: Option<f64>,
    pub(super) clearance: f64,
    /// Whether each scene with a clearance allows it.
    pub(super) allows_touch: Option<bool>,
    pub(super) sources: Vec<String>,
    pub(super) notes: Vec<String>,
}

impl Parts {
    /// Parts that are in memory. They have no unit, and may have been rounded to single precision.
    pub fn new(named: impl IntoIterator<Item = (String, (Shape, Pose))>) -> Self {
        Self { list: on_side(named, Side::First), ..Self::default() }
    }

    /// The parts of a scene, with its options. It fails if the files of its bodies are not in its unit.
    pub fn of_scene(scene: Scene) -> Result<Self> {
        let mut parts = Self { unit: scene.stated_unit(), ..Self::default() };
        parts.take_options(&scene).map_err(Error::invalid)?;
        Ok(Self { list: on_side(scene.names.into_iter().zip(scene.parts), Side::First), ..parts })
    }

    /// Adds parts in the same unit. The earlier ones are checked against these, and neither set within itself.
    #[must_use]
    pub fn against(mut self, named: impl IntoIterator<Item = (String, (Shape, Pose))>) -> Self {
        self.list.extend(on_side(named, Side::Second));
        Self { has_sides: true, ..self }
    }

    /// Makes parts that come from an [`Assembly`](crate::Assembly) count as if they were [read](Self::read). They
    /// are told by their names.
    #[must_use]
    pub fn with_provenance(mut self, mut provenance: Provenance) -> Self {
        for part in &mut self.list {
            part.origin.attributes = provenance.parts.remove(&part.name).unwrap_or_default();
        }
        let origin = |attributes| Origin { side: Side::First, file: None, label_length: 0, attributes };
        self.failed.extend(provenance.failed.into_iter().map(|(name, it)| (name, origin(it))));
        Self { are_files: true, ..self }
    }

    pub(super) fn take_options(&mut self, scene: &Scene) -> Result<(), String> {
        if scene.unit.is_none() {
            scene.unscaled.check_all_stated()?;
        }
        scene.unscaled.check(self.unit)?;
        self.notes.extend(scene.warnings.iter().cloned());
        self.touch = self.touch.into_iter().chain(scene.touch).reduce(f64::max);
        self.clearance = self.clearance.max(scene.clearance.unwrap_or(0.0));
        if scene.allow_touch || scene.clearance.is_some_and(|clearance| clearance > 0.0) {
            self.allows_touch = Some(scene.allow_touch && self.allows_touch != Some(false));
        }
        Ok(())
    }

    /// The name and the origin of each part, and then of each failed element.
    pub(super) fn members(&self) -> Vec<(&str, &Origin)> {
        let failed = self.failed.iter().map(|(name, origin)| (name.as_str(), origin));
        self.list.iter().map(|part| (part.name.as_str(), &part.origin)).chain(failed).collect()
    }
}

fn on_side(named: impl IntoIterator<Item = (String, (Shape, Pose))>, side: Side) -> Vec<Part> {
    let origin = Origin { side, file: None, label_length: 0, attributes: Attributes::default() };
    prepare(named.into_iter().map(|(name, body)| (name, body, origin.clone())).collect())
}

/// In parallel, since telling whether a mesh is closed takes a pass over its edges.
pub(super) fn prepare(parts: Vec<(String, (Shape, Pose), Origin)>) -> Vec<Part> {
    let parts = parts.into_par_iter();
    parts
        .map(|(name, (shape, pose), origin)| Part { name, closed: shape.is_closed(), shape, pose, origin })
        .collect()
}

pub(super) fn bodies(parts: &[Part]) -> Vec<(Shape, Pose)> {
    parts.iter().map(|part| (part.shape.clone(), part.pose)).collect()
}
