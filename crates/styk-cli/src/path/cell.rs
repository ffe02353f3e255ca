//! The obstacles round a robot, in metres.

use std::collections::HashMap;
use std::path::Path;

use styk::{Mesh, Pose, Shape};
use styk_io::Joined;
use styk_io::text::quoted;
use styk_robot::{Checker, Robot};
use wildmatch::WildMatch;

use crate::clash::{Inputs, Scene, Stated, Unit, UnitRule};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Cell {
    pub names: Vec<String>,
    pub bodies: Vec<(Shape, Pose)>,
    /// The greatest that a scene asks for.
    pub clearance: f64,
    pub warnings: Vec<String>,
}

impl Cell {
    pub fn read(inputs: &Inputs, rules: &[UnitRule]) -> Result<Self> {
        let is_mesh = |path: &&Path| !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let meshes = Vec::from_iter(inputs.files.iter().map(|file| &*file.path).filter(is_mesh));
        if !rules.iter().all(|rule| rule.concerns(&meshes)) {
            return Err(Error::new(
                "--unit applies to no mesh file of the obstacles; a JSON scene must be in metres",
            ));
        }
        let assemblies = meshes.iter().map(|path| styk_io::read_assembly(path).map_err(Error::new));
        let assemblies = assemblies.collect::<Result<Vec<_>>>()?;
        let stated = assemblies.iter().map(Stated::by);
        let units = UnitRule::apply(rules, &Vec::from_iter(meshes.iter().copied().zip(stated)))?;
        let mut cell = Self { warnings: Vec::from_iter(inputs.note()), ..Self::default() };
        if let (Some(path), Some(None)) = (meshes.first(), units.first().map(|it| it.unit)) {
            let path = path.display();
            cell.warnings
                .push(format!("{path} states no unit and is taken in metres; --unit names its unit"));
        }
        let mut assemblies = assemblies.into_iter().zip(units);
        for file in &inputs.files {
            let scene = match is_mesh(&&*file.path).then(|| assemblies.next()).flatten() {
                Some((assembly, read)) => {
                    let scale = read.scale * Unit::factor(read.unit, Some(Unit::METRE));
                    let joined = assembly.joined(scale).map_err(|error| error.to_string());
                    joined.inspect(|joined| cell.warnings.extend(open_parts(&file.path, joined))).map(solids)
                }
                None => in_metres(Scene::read(&file.path)?),
            };
            let scene =
                scene.map_err(|cause| Error::new(format_args!("{}: {cause}", file.path.display())))?;
            if scene.unit.is_none()
                && !is_mesh(&&*file.path)
                && UnitRule::general(rules).is_some_and(|it| it != Unit::METRE)
            {
                let path = file.path.display();
                cell.warnings
                    .push(format!("{path} states no unit and is taken in metres; --unit is for meshes only"));
            }
            cell.warnings.extend(scene.void_note(&file.path));
            cell.warnings.extend(scene.warnings);
            cell.names.extend(file.labelled(scene.names));
            cell.bodies.extend(scene.parts);
            cell.clearance = cell.clearance.max(scene.clearance.unwrap_or(0.0));
        }
        Ok(cell)
    }

    /// The patterns of `allowed` come in pairs, and each must match a link or an obstacle.
    pub fn checker(&self, robot: &Robot, allowed: &[String]) -> Result<Checker> {
        let mut checker = Checker::new(robot);
        for (name, (shape, pose)) in self.names.iter().zip(&self.bodies) {
            checker.add_obstacle(name, shape.clone(), *pose).map_err(Error::new)?;
        }
        let names =
            Vec::from_iter(robot.description().links.iter().map(|link| &link.name).chain(&self.names));
        for pair in allowed.as_chunks::<2>().0 {
            // A pattern that matches nothing goes on as a name, so that the checker lists the right ones.
            let [firsts, seconds] = pair.each_ref().map(|pattern| {
                let matcher = WildMatch::new(pattern);
                let found = Vec::from_iter(names.iter().copied().filter(|name| matcher.matches(name)));
                if found.is_empty() { vec![pattern] } else { found }
            });
            for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                checker.allow(a, b).map_err(|error| Error::new(format_args!("--allow: {error}")))?;
            }
        }
        Ok(checker)
    }
}

fn in_metres(scene: Scene) -> Result<Scene, String> {
    match scene.unit.filter(|&unit| unit != Unit::METRE) {
        Some(unit) => Err(format!("the scene is in {}, but a robot's must be in metres", unit.symbol)),
        None => scene.unscaled.check(Some(Unit::METRE)).map(|()| scene),
    }
}

/// Closed parts count as solid, so that a link cannot start inside one unseen. Instances stay shared.
fn solids(Joined { names, meshes, voids, .. }: Joined) -> Scene {
    let mut shapes = HashMap::new();
    let solid = |mesh: Mesh| Shape::from(if mesh.report().closed { mesh.solid() } else { mesh });
    let mut shape =
        |mesh: &Mesh| shapes.entry(mesh.vertices().as_ptr()).or_insert_with(|| solid(mesh.clone())).clone();
    let parts = meshes.iter().map(|(mesh, pose)| (shape(mesh), *pose)).collect();
    let mut scene = Scene::default();
    (scene.names, scene.parts, scene.voids) = (names, parts, voids);
    scene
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
