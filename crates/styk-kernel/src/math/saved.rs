//! Poses for serde, checked on the way in as their constructors do.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Mat3, Pose, lift, max_norm};
use crate::error::{Result, check_count};

/// A saved rotation that correction would move by no more than this keeps its bits.
const ROUNDED: f64 = 8.0 * f64::EPSILON;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct Saved {
    position: Vec<f64>,
    /// By rows.
    rotation: Vec<Vec<f64>>,
}

impl<const D: usize> Serialize for Pose<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved { position: self.position().into(), rotation: self.rotation().map(Vec::from).into() }
            .serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for Pose<D> {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl Saved {
    fn build<const D: usize>(&self) -> Result<Pose<D>> {
        check_count("rows of a rotation", self.rotation.len(), D, D)?;
        for row in self.rotation.iter().chain([&self.position]) {
            check_count("coordinates", row.len(), D, D)?;
        }
        let array = |row: &[f64]| std::array::from_fn::<_, D, _>(|axis| row[axis]);
        let rows = std::array::from_fn(|row| array(&self.rotation[row]));
        let mut pose = Pose::from_rotation_rows(array(&self.position), rows)?.isometry();
        let mut given = Mat3::IDENTITY;
        (0..D).for_each(|column| *given.col_mut(column) = lift(rows.map(|row| row[column])));
        if (0..3).all(|column| max_norm(given.col(column) - pose.rotation.col(column)) <= ROUNDED) {
            pose.rotation = given;
        }
        Ok(pose.to_pose())
    }
}
