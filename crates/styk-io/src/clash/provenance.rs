//! What a file says of its parts, beside their shapes.

use std::collections::HashMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::assembly::Rounding;
use crate::{Assembly, Joined};

const UNJOINED: &str = "its faces could not be joined into solids; export each solid as a part of its own";

/// How the parts of an assembly were rounded, which elements they are, and which could not be made. It goes to
/// [`Parts::with_provenance`](super::Parts::with_provenance).
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Provenance {
    pub(super) parts: HashMap<String, Attributes>,
    /// The elements without geometry, by name.
    pub(super) failed: Vec<(String, Attributes)>,
}

/// What is known of one part.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Attributes {
    pub class: Option<String>,
    /// The other classes that it counts as.
    #[serde(default)]
    pub kinds: Vec<String>,
    /// The `GlobalId`s of the elements that it is a part of.
    #[serde(default)]
    pub wholes: Vec<String>,
    pub global_id: Option<String>,
    pub storey: Option<String>,
    /// `None` for a part that no file has measured.
    pub rounding: Option<Rounding>,
    /// Why no check can clear it.
    pub defect: Option<String>,
}

impl Provenance {
    /// `joined` is what [`Assembly::joined`] gave for this `scale`.
    pub fn new(assembly: &Assembly, joined: &Joined, scale: f64) -> Self {
        let described = |((name, &number), (mesh, _)): ((&String, &usize), &(styk::Mesh, _))| {
            let part = &assembly.parts[number];
            let mut rounding = assembly.rounding_of(part).scaled(scale);
            if *name != part.name {
                // The other faces of a joined part may reach farther than the first.
                let reach = mesh.vertices().iter().fold(0.0, |far, &it| DVec3::from(it).length().max(far));
                let most = (rounding.relative * reach).min(assembly.rounding * scale);
                rounding.vertices = rounding.vertices.max(most);
            }
            let (class, global_id, storey) =
                (part.class.clone(), part.global_id.clone(), part.storey.clone());
            let (kinds, wholes, rounding) = (part.kinds.clone(), part.wholes.clone(), Some(rounding));
            (
                name.clone(),
                Attributes { class, kinds, wholes, global_id, storey, rounding, ..Attributes::default() },
            )
        };
        let mut parts: HashMap<_, _> =
            joined.names.iter().zip(&joined.parts).zip(&joined.meshes).map(described).collect();
        for name in &joined.unjoined {
            parts.entry(name.clone()).or_default().defect = Some(UNJOINED.into());
        }
        let failed = assembly.failed.iter().cloned().map(|it| {
            let defect = Some(format!("its geometry could not be made: {}", it.reason));
            let (class, global_id, storey) = (it.class, it.global_id, it.storey);
            (
                it.name,
                Attributes { class, kinds: it.kinds, global_id, storey, defect, ..Attributes::default() },
            )
        });
        Self { parts, failed: failed.collect() }
    }
}

impl Attributes {
    /// Whether one is a part of the other, which then describes the same matter again.
    pub fn are_nested(a: &Self, b: &Self) -> bool {
        let holds =
            |whole: &Self, part: &Self| whole.global_id.as_ref().is_some_and(|id| part.wholes.contains(id));
        holds(a, b) || holds(b, a)
    }

    pub fn mark_unjoined(&mut self) {
        self.defect = Some(UNJOINED.into());
    }
}
