//! The obstacles round a robot and the loads that it carries, in metres and with z up.

use std::path::Path;

use styk::{Pose, Shape};
use styk_robot::{Checker, Robot};
use wildmatch::WildMatch;

use super::{Moving, Options};
use crate::scene::Scene;
use crate::{Error, Input, Inputs, Joined, Result, Stated, Unit, UnitRule, UpRule};

/// The named bodies of the obstacle files, in metres.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Obstacles {
    /// One for each body.
    pub names: Vec<String>,
    /// In the frame of the robot's root link.
    pub bodies: Vec<(Shape, Pose)>,
    /// The bodies that links carry.
    pub loads: Vec<Load>,
    /// Those of the obstacles that move, and other robots.
    pub moving: Moving,
    /// The greatest that a scene asks for.
    pub(super) clearance: f64,
    pub(super) warnings: Vec<String>,
    /// The names of the clouds and voxel sets that hold nothing. Rules may still name them.
    empty: Vec<String>,
    /// For each body, the turn that stood its file upright.
    turns: Vec<Pose>,
}

/// A body that is attached to a link.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Load {
    /// Unique among the links, the obstacles and the loads.
    pub name: String,
    /// The name of the link.
    pub link: String,
    /// In metres.
    pub shape: Shape,
    /// In the link's frame.
    pub pose: Pose,
}

impl Obstacles {
    pub(super) fn read(options: &Options) -> Result<Self> {
        let mut sets = vec![(None, Inputs::list(&options.obstacles, &[])?)];
        for (link, path) in &options.attached {
            sets.push((Some(link), Inputs::list(&[path], &[])?));
        }
        let files = sets.iter().flat_map(|(link, inputs)| inputs.files.iter().map(|file| (*link, file)));
        let scenes = read_scenes(&Vec::from_iter(files.clone().map(|(_, file)| file)), options)?;
        let warnings = sets.iter().filter_map(|(_, inputs)| inputs.note()).collect();
        let mut all = Self { warnings, ..Self::default() };
        for ((link, file), (scene, turn)) in files.zip(scenes) {
            all.warnings.extend(scene.warnings.iter().cloned().chain(scene.void_note(&file.path)));
            all.clearance = all.clearance.max(scene.clearance.unwrap_or(0.0));
            all.empty.extend(file.labelled(scene.empty).filter(|_| link.is_none()));
            for (name, (shape, pose)) in file.labelled(scene.names).zip(scene.parts) {
                if let Some(link) = link.cloned() {
                    all.loads.push(Load { name, link, shape, pose });
                } else {
                    all.names.push(name);
                    all.bodies.push((shape, pose));
                    all.turns.push(turn);
                }
            }
        }
        options.surfaces.iter().try_for_each(|pattern| all.make_hollow(pattern))?;
        Ok(all)
    }

    /// With the robot, the obstacles and the loads, and the rules for their pairs.
    pub(super) fn checker(&mut self, robot: &Robot, options: &Options) -> Result<Checker> {
        let mut checker = Checker::new(robot);
        for (name, (shape, pose)) in self.names.iter().zip(&self.bodies) {
            checker.add_obstacle(name, shape.clone(), *pose).map_err(Error::invalid)?;
        }
        for name in &self.empty {
            // `set_points` would replace an obstacle of that name.
            let added = checker.add_obstacle(name, Shape::point(), Pose::IDENTITY);
            added
                .and_then(|()| checker.set_points(name, &[], 0.0, Pose::IDENTITY))
                .map_err(Error::invalid)?;
        }
        for Load { name, link, shape, pose } in &self.loads {
            let attached = checker.attach(name, link, shape.clone(), *pose);
            attached.map_err(|error| Error::invalid(format_args!("--attach: {error}")))?;
        }
        let objects = self.names.iter().chain(&self.empty).chain(self.loads.iter().map(|load| &load.name));
        let open = checker.obstacle_warning(objects.clone().map(String::as_str));
        self.warnings.extend(open.map(|warning| warning.to_string()));
        if let Some(file) = &options.moving {
            self.moving = Moving::read(file, options, &mut checker, &|name| Some(self.upright(name)?.1))?;
            for (at, body) in Vec::from_iter(self.moving.obstacles.iter().filter_map(|it| self.upright(it))) {
                self.bodies[at] = body;
            }
            self.warnings.extend_from_slice(&self.moving.warnings);
        }
        let of_others = self.moving.link_names();
        let links = robot.description().links.iter().map(|link| &link.name);
        let names = links.chain(&of_others).chain(objects);
        super::pairs::apply(&mut checker, &Vec::from_iter(names), options)?;
        Ok(checker)
    }

    /// A mesh with large holes may be a room, or a block that lacks a face. It matters if something starts in it.
    pub(super) fn check_start(&self, checker: &Checker, start: &[f64]) -> Result<()> {
        let obstacles = self.names.iter().zip(self.bodies.iter().map(|(shape, _)| shape));
        let all = obstacles.chain(self.loads.iter().map(|load| (&load.name, &load.shape)));
        let open = all.filter(|(name, _)| checker.obstacle_warning([name.as_str()]).is_some());
        let mut filled = None;
        for (name, mesh) in open.filter_map(|(name, shape)| Some((name, shape.as_mesh()?))) {
            let filled = filled.get_or_insert_with(|| checker.clone());
            filled.set_shape(name, mesh.clone().solid()).map_err(Error::invalid)?;
        }
        let buried = filled.map(|it| it.colliding_pair(start)).transpose().map_err(Error::invalid)?;
        buried.flatten().map_or(Ok(()), |[a, b]| {
Err(Error::invalid(format_args!(
"one of `{}` and `{}` starts inside the other, which is not closed. If that is a surface, such as a \
                 room, name it with --surface; if it is solid, say `\"solid\":true` in a scene",
a.escape_debug(), b.escape_debug())))
})
    }

    /// A body's number, and the same body in a frame that was stood upright with it, so that a new pose cannot
    /// undo that turn.
    fn upright(&self, name: &str) -> Option<(usize, (Shape, Pose))> {
        let at = self.names.iter().position(|it| it == name)?;
        let ((shape, pose), turn) = (self.bodies[at].clone(), self.turns[at]);
        if turn == Pose::IDENTITY {
            return Some((at, (shape, pose)));
        }
        Some((at, (Shape::compound([(shape, turn)]).ok()?, pose.compose(&turn.inverse().ok()?).ok()?)))
    }

    fn make_hollow(&mut self, pattern: &str) -> Result<()> {
        let obstacles = self.names.iter().zip(self.bodies.iter_mut().map(|(shape, _)| shape));
        let all = obstacles.chain(self.loads.iter_mut().map(|load| (&load.name, &mut load.shape)));
        let (matcher, mut is_used) = (WildMatch::new(pattern), false);
        for (_, shape) in all.filter(|(name, _)| matcher.matches(name)) {
            if let Some(mesh) = shape.as_mesh().cloned() {
                (*shape, is_used) = (mesh.hollow().into(), true);
            }
        }
        let unused =
            || Error::invalid(format_args!("--surface: no mesh is named `{}`", pattern.escape_debug()));
        is_used.then_some(()).ok_or_else(unused)
    }
}

/// A scene for each file, with the turn that stood it upright.
fn read_scenes(files: &[&Input], options: &Options) -> Result<Vec<(Scene, Pose)>> {
    let meshes = Vec::from_iter(files.iter().filter(|file| !file.is_scene()).map(|file| &*file.path));
    let mut of_meshes = read_meshes(&meshes, options)?.into_iter();
    let read = |file: &&Input| match (!file.is_scene()).then(|| of_meshes.next()).flatten() {
        Some(scene) => Ok(scene),
        None => Ok((scene_in_metres(&file.path, &options.units)?, Pose::IDENTITY)),
    };
    files.iter().map(read).collect()
}

/// A wrong guess at a unit or an up-axis would move an obstacle out of the way, so neither is guessed.
fn read_meshes(paths: &[&Path], Options { units, up, .. }: &Options) -> Result<Vec<(Scene, Pose)>> {
    if !units.iter().all(|rule| rule.concerns(paths)) {
        return Err(Error::invalid(
            "--unit applies to no mesh file of the obstacles; a JSON scene must be in metres",
        ));
    }
    let mut assemblies = paths.iter().map(crate::read_assembly).collect::<Result<Vec<_>>>()?;
    let mut moves = crate::assembly::align(paths.iter().copied().zip(&mut assemblies));
    let files = || paths.iter().copied().zip(&assemblies);
    let units = UnitRule::apply(units, &Vec::from_iter(files().map(|(path, it)| (path, Stated::by(it)))))?;
    if units.first().is_some_and(|reading| reading.unit.is_none()) {
        let advice = "name it with --unit, such as --unit m or --unit mm";
        return Err(Error::invalid_file(paths[0], format_args!("the file states no unit: {advice}")));
    }
    let ups = UpRule::apply(up, &Vec::from_iter(files().map(|(path, it)| (path, it.up))))?;
    let scenes = files().zip(units).zip(ups).map(|(((path, assembly), reading), up)| {
        let joined = assembly.joined(reading.scale * Unit::factor(reading.unit, Some(Unit::METRE)));
        let scene = joined.and_then(|joined| turned(joined, up.to_z()));
        let scene = scene.map_err(|cause| Error::invalid_file(path, cause))?;
        Ok((Scene { warnings: std::mem::take(&mut moves), ..scene }, up.to_z()))
    });
    scenes.collect()
}

fn turned(Joined { names, meshes, voids, .. }: Joined, turn: Pose) -> styk::Result<Scene> {
    let parts = meshes.into_iter().map(|(mesh, pose)| Ok((mesh.into(), turn.compose(&pose)?)));
    Ok(Scene { names, parts: parts.collect::<styk::Result<_>>()?, voids, ..Scene::default() })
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
        let path = path.display();
        scene
            .warnings
            .push(format!("{path} states no unit and is taken in metres; --unit is for meshes only"));
    }
    Ok(scene)
}
