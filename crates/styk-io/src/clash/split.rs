//! Parts that hold several bodies.

use std::collections::HashMap;

use rayon::prelude::*;
use styk::clash::{Kind, Rounding};
use styk::{Mesh, MeshBody, Pose};

use super::Part;
use super::parts::prepare;
use crate::text::listed;
use crate::{Error, Result};

/// How many parts the note names.
const NAMED_PARTS: usize = 10;

/// Puts the bodies of each part that has several in its place, as `name/body #1`.
pub(super) fn into_bodies(parts: Vec<Part>) -> Result<Vec<Part>> {
    let bodies = of_each_mesh(parts.iter(), |_, bodies| Ok(bodies))?;
    let mut all = Vec::new();
    for part in &parts {
        let Some(bodies) = key(part).and_then(|key| bodies.get(&key)) else {
            all.push((part.name.clone(), (part.shape.clone(), part.pose), part.origin.clone()));
            continue;
        };
        for (number, body) in (1..).zip(bodies) {
            let mut origin = part.origin.clone();
            if body.is_in_doubt {
                origin.attributes.mark_unjoined();
            }
            all.push((
                format!("{}/body #{number}", part.name),
                (body.mesh.clone().into(), part.pose),
                origin,
            ));
        }
    }
    Ok(prepare(all))
}

/// Names the parts whose own bodies clash. An IFC element is made of such bodies by design.
pub(super) fn crossing_note(parts: &[Part], check: styk::clash::Check) -> Result<Option<String>> {
    let do_cross = |part: &Part, bodies: Vec<MeshBody>| {
        let rounding = part
            .rounding()
            .map_or(Rounding::SINGLE, |it| Rounding::measured(it.vertices, it.single_precision));
        let roundings = vec![rounding; bodies.len()];
        let bodies: Vec<(Mesh, _)> = bodies.into_iter().map(|body| (body.mesh, Pose::IDENTITY)).collect();
        let findings = check.rounding(&roundings).run(&bodies)?;
        Ok(findings.iter().any(|finding| matches!(finding.kind, Kind::Clash | Kind::Contained)))
    };
    let crossing = of_each_mesh(parts.iter().filter(|part| part.class().is_none()), do_cross)?;
    let is_crossing = |part: &&Part| key(part).is_some_and(|key| crossing.get(&key) == Some(&true));
    let names = Vec::from_iter(parts.iter().filter(is_crossing).map(|part| &part.name));
    Ok((!names.is_empty()).then(|| {
        format!("these hold bodies that cross, which --split checks: {}", listed(&names, NAMED_PARTS))
    }))
}

/// The same for the instances of a mesh.
fn key(part: &Part) -> Option<usize> {
    Some(part.shape.as_mesh()?.vertices().as_ptr().addr())
}

/// Does the work once for each mesh that has several bodies.
fn of_each_mesh<'a, T: Send>(
    parts: impl Iterator<Item = &'a Part>,
    work: impl Fn(&Part, Vec<MeshBody>) -> Result<T, styk::Error> + Sync,
) -> Result<HashMap<usize, T>> {
    let mut firsts = HashMap::new();
    for (key, part) in parts.filter_map(|part| Some((key(part)?, part))) {
        firsts.entry(key).or_insert(part);
    }
    let of_mesh = |(key, part): (usize, &Part)| {
        let mesh = part.shape.as_mesh().filter(|mesh| {
            let report = mesh.report();
            report.shells > 1 + report.cavities || report.non_manifold_edges > 0 || !report.closed
        });
        let bodies = mesh.map(Mesh::bodies).transpose()?.filter(|bodies| bodies.len() > 1);
        bodies.map(|bodies| Ok((key, work(part, bodies)?))).transpose()
    };
    let done: Result<Vec<_>, styk::Error> = firsts.into_par_iter().map(of_mesh).collect();
    Ok(done.map_err(Error::invalid)?.into_iter().flatten().collect())
}
