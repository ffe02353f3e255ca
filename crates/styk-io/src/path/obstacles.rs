//! The obstacles round a robot, in metres.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use styk::{Mesh, Pose, Shape};
use styk_robot::{Checker, Robot};
use wildmatch::WildMatch;

use crate::scene::Scene;
use crate::text::quoted;
use crate::{Error, Inputs, Joined, Result, Stated, Unit, UnitRule};

/// The named bodies of the obstacle files, in metres.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Obstacles {
    /// One for each body.
    pub names: Vec<String>,
    /// In the frame of the robot's root link.
    pub bodies: Vec<(Shape, Pose)>,
    /// The greatest that a scene asks for.
    pub(super) clearance: f64,
    pub(super) warnings: Vec<String>,
}

impl Obstacles {
    pub(super) fn read(paths: &[PathBuf], rules: &[UnitRule]) -> Result<Self> {
        let inputs = Inputs::list(paths, &[])?;
        let meshes =
            Vec::from_iter(inputs.files.iter().filter(|file| !file.is_scene()).map(|file| &*file.path));
        if !rules.iter().all(|rule| rule.concerns(&meshes)) {
            return Err(Error::invalid(
                "--unit applies to no mesh file of the obstacles; a JSON scene must be in metres",
            ));
        }
        let assemblies = meshes.iter().map(crate::read_assembly).collect::<Result<Vec<_>>>()?;
        let stated = assemblies.iter().map(Stated::by);
        let units = UnitRule::apply(rules, &Vec::from_iter(meshes.iter().copied().zip(stated)))?;
        let mut all = Self { warnings: Vec::from_iter(inputs.note()), ..Self::default() };
        if units.first().is_some_and(|reading| reading.unit.is_none()) {
            all.warnings.push(taken_in_metres(meshes[0], "--unit names its unit"));
        }
        let mut assemblies = assemblies.into_iter().zip(units);
        for file in &inputs.files {
            let scene = match (!file.is_scene()).then(|| assemblies.next()).flatten() {
                Some((assembly, reading)) => {
                    let joined =
                        assembly.joined(reading.scale * Unit::factor(reading.unit, Some(Unit::METRE)));
                    solids(&file.path, joined.map_err(|cause| Error::invalid_file(&file.path, cause))?)
                }
                None => scene_in_metres(&file.path, rules)?,
            };
            all.warnings.extend(scene.warnings.iter().cloned().chain(scene.void_note(&file.path)));
            all.names.extend(file.labelled(scene.names));
            all.bodies.extend(scene.parts);
            all.clearance = all.clearance.max(scene.clearance.unwrap_or(0.0));
        }
        Ok(all)
    }

    /// Each pattern of `allowed` must match a link or an obstacle.
    pub(super) fn checker(&self, robot: &Robot, allowed: &[[String; 2]]) -> Result<Checker> {
        let mut checker = Checker::new(robot);
        for (name, (shape, pose)) in self.names.iter().zip(&self.bodies) {
            checker.add_obstacle(name, shape.clone(), *pose).map_err(Error::invalid)?;
        }
        let names =
            Vec::from_iter(robot.description().links.iter().map(|link| &link.name).chain(&self.names));
        for pair in allowed {
            // A pattern that matches nothing goes on as a name, so that the checker lists the right ones.
            let [firsts, seconds] = pair.each_ref().map(|pattern| {
                let matcher = WildMatch::new(pattern);
                let found = Vec::from_iter(names.iter().copied().filter(|name| matcher.matches(name)));
                if found.is_empty() { vec![pattern] } else { found }
            });
            for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                checker.allow(a, b).map_err(|error| Error::invalid(format_args!("--allow: {error}")))?;
            }
        }
        Ok(checker)
    }
}

fn taken_in_metres(path: &Path, advice: &str) -> String {
    format!("{} states no unit and is taken in metres; {advice}", path.display())
}

fn scene_in_metres(path: &Path, rules: &[UnitRule]) -> Result<Scene> {
    let mut scene = Scene::read(path)?;
    if let Some(Unit { symbol, .. }) = scene.unit.filter(|&unit| unit != Unit::METRE) {
        return Err(Error::invalid_file(
            path,
            format!("the scene is in {symbol}, but a robot's must be in metres"),
        ));
    }
    scene.unscaled.check(Some(Unit::METRE)).map_err(|cause| Error::invalid_file(path, cause))?;
    if scene.unit.is_none() && UnitRule::general(rules).is_some_and(|unit| unit != Unit::METRE) {
        scene.warnings.push(taken_in_metres(path, "--unit is for meshes only"));
    }
    Ok(scene)
}

/// Closed parts count as solid, so that a link cannot start inside one unseen. Instances stay shared.
fn solids(path: &Path, joined: Joined) -> Scene {
    let warnings = Vec::from_iter(open_parts(path, &joined));
    let mut shapes = HashMap::new();
    let solid = |mesh: Mesh| Shape::from(if mesh.report().closed { mesh.solid() } else { mesh });
    let mut shape =
        |mesh: &Mesh| shapes.entry(mesh.vertices().as_ptr()).or_insert_with(|| solid(mesh.clone())).clone();
    let parts = joined.meshes.iter().map(|(mesh, pose)| (shape(mesh), *pose)).collect();
    Scene { names: joined.names, parts, voids: joined.voids, warnings, ..Scene::default() }
}

fn open_parts(path: &Path, joined: &Joined) -> Option<String> {
    let mut open = joined.names.iter().zip(&joined.meshes).filter(|(_, (mesh, _))| !mesh.report().closed);
    let first = quoted(open.next()?.0.as_bytes());
    let subject = match open.count() {
        0 => format!("{first} is"),
        more => format!("{first} and {more} more are"),
    };
    Some(format!("{}: {subject} not closed, so a link that is wholly inside counts as free", path.display()))
}
