//! From files to named parts in one unit.

use std::collections::{BTreeMap, HashSet};

use indicatif::ProgressBar;
use rayon::prelude::*;
use styk::clash::{Rounding, default_touch};
use styk::{Pose, Shape};
use styk_io::{Assembly, Input, Inputs, Joined, Reading, Side, Stated, Unit, UnitRule};

use super::Part;
use super::Scene;
use crate::error::{Error, Result};
use styk_io::text::{counted, figure};

/// As a multiple of the default `touch` for single precision, at least the radius of the assembly.
const REACH_PER_TOUCH: f64 = 3.2e5;

#[derive(Default)]
pub struct Loaded {
    pub names: Vec<String>,
    pub bodies: Vec<(Shape, Pose)>,
    pub sides: Vec<Side>,
    pub unit: Option<Unit>,
    /// The greatest that any scene asks for.
    pub touch: Option<f64>,
    pub clearance: f64,
    /// What the user should know about the files.
    pub notes: Vec<String>,
    rounding: Rounding,
}

enum Content {
    Meshes(Assembly),
    Scene(Scene),
}

impl Loaded {
    /// The bar advances by two for each file.
    pub fn new(inputs: &Inputs, rules: &[UnitRule], bar: &ProgressBar) -> Result<Self> {
        let contents = read_all(&inputs.files, bar)?;
        let stated =
            Vec::from_iter(inputs.files.iter().zip(&contents).map(|(it, read)| (&*it.path, read.unit())));
        let readings = UnitRule::apply(rules, &stated)?;
        let units = Vec::from_iter(readings.iter().map(|reading| reading.unit));
        let unit = common_unit(&contents, &units, rules)?;
        let notes = unit_notes(&readings, unit).chain(inputs.note()).collect();
        let mut loaded = Self { unit, notes, ..Self::default() };
        let scales = Vec::from_iter(readings.iter().map(|it| it.scale * Unit::factor(it.unit, unit)));
        contents.iter().zip(&scales).for_each(|(content, &scale)| loaded.allow_for(content, scale));
        let built = contents.into_par_iter().zip(scales).map(|(content, scale)| content.build(scale));
        let built: Vec<_> = built.inspect(|_| bar.inc(1)).collect();
        let mut joined = 0;
        for (input, built) in inputs.files.iter().zip(built) {
            let (scene, patches) =
                built.map_err(|error| Error::new(format_args!("{}: {error}", input.path.display())))?;
            scene
                .unscaled
                .check(unit)
                .map_err(|cause| Error::new(format_args!("{}: {cause}", input.path.display())))?;
            loaded.add(input, scene);
            joined += patches;
        }
        loaded.notes.extend(
            (joined > 0).then(|| format!("{joined} open parts were joined to those that close them")),
        );
        let mut seen = HashSet::new();
        match loaded.names.iter().find(|&name| !seen.insert(name)) {
            Some(name) => Err(Error::new(format_args!("two parts would be named `{name}`; rename a file"))),
            None => Ok(loaded),
        }
    }

    /// What the scenes ask for, or else what hides the rounding. A note says if that cannot be hidden.
    pub fn default_touch(&mut self) -> f64 {
        self.touch.unwrap_or_else(|| {
            let (touch, rounding) = (default_touch(&self.bodies, self.rounding), self.rounding.length());
            self.notes.extend((rounding > touch).then(|| {
                let rounding = figure(rounding);
                format!(
                    "the files may be rounded by {rounding}, so a clash of less may be false; see --touch"
                )
            }));
            touch
        })
    }

    fn allow_for(&mut self, content: &Content, scale: f64) {
        self.rounding = self.rounding.and(match content {
            Content::Meshes(it) => Rounding::measured(it.rounding * scale, it.single_precision),
            Content::Scene(_) => Rounding::SINGLE,
        });
    }

    /// The parts as a report shows them.
    pub fn into_parts(self) -> Result<Vec<Part>> {
        let reach =
            (REACH_PER_TOUCH * default_touch(&self.bodies, Rounding::SINGLE)).min(styk::MAX_COORDINATE / 4.0);
        let part = |(name, (shape, pose)): (String, (Shape, Pose))| {
            let closed = shape.is_closed();
            Ok(Part { name, mesh: shape.tessellated(reach).map_err(Error::new)?, pose, closed })
        };
        self.names.into_par_iter().zip(self.bodies).map(part).collect()
    }

    fn add(&mut self, input: &Input, scene: Scene) {
        self.notes.extend(scene.void_note(&input.path));
        self.names.extend(input.labelled(scene.names));
        self.touch = self.touch.into_iter().chain(scene.touch).reduce(f64::max);
        self.clearance = self.clearance.max(scene.clearance.unwrap_or(0.0));
        self.bodies.extend(scene.parts);
        self.sides.resize(self.names.len(), input.side);
    }
}

impl Content {
    fn unit(&self) -> Stated {
        match self {
            Self::Meshes(assembly) => Stated::by(assembly),
            Self::Scene(scene) => Stated::unscaled(scene.unit),
        }
    }

    /// Also counts the parts that were joined to others.
    fn build(self, scale: f64) -> Result<(Scene, usize), styk::Error> {
        let assembly = match self {
            Self::Meshes(assembly) => assembly,
            Self::Scene(scene) => return Ok((scene, 0)),
        };
        let Joined { names, meshes, voids, .. } = assembly.joined(scale)?;
        let joined = assembly.parts.len() - names.len();
        let parts = meshes.into_iter().map(|(mesh, pose)| (Shape::from(mesh), pose)).collect();
        let mut scene = Scene::default();
        (scene.names, scene.parts, scene.voids) = (names, parts, voids);
        Ok((scene, joined))
    }
}

/// Scenes are read on this thread, since their cache of files must not be used by rayon's.
fn read_all(files: &[Input], bar: &ProgressBar) -> Result<Vec<Content>> {
    let read = |file: &Input| (!file.is_scene()).then(|| styk_io::read_assembly(&file.path));
    let assemblies: Vec<_> = files.par_iter().map(read).inspect(|_| bar.inc(1)).collect();
    let content = |(file, assembly): (&Input, Option<Result<_, _>>)| match assembly {
        Some(assembly) => assembly.map(Content::Meshes).map_err(Error::new),
        None => Ok(Content::Scene(
            Scene::read(&file.path).inspect(|it| it.warnings.iter().for_each(crate::error::warn))?,
        )),
    };
    files.iter().zip(assemblies).map(content).collect()
}

/// That of the scenes, which are never scaled; or else that of `--unit`; or else the smallest.
fn common_unit(contents: &[Content], units: &[Option<Unit>], rules: &[UnitRule]) -> Result<Option<Unit>> {
    let scenes = contents.iter().zip(units).filter(|(content, _)| matches!(content, Content::Scene(_)));
    let mut fixed = scenes.filter_map(|(_, &unit)| unit);
    let first = fixed.next();
    if fixed.any(|unit| Some(unit) != first) {
        return Err(Error::new("the JSON scenes have different units; they must share one"));
    }
    let smallest = units.iter().flatten().copied().min_by(|a, b| a.metres.total_cmp(&b.metres));
    Ok(first.or(UnitRule::general(rules)).or(smallest))
}

fn unit_notes(readings: &[Reading], common: Option<Unit>) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (reading, (taken, common)) in readings.iter().filter_map(|it| Some((it, it.unit.zip(common)?))) {
        let overruled = reading
            .overruled
            .map(|metres| format!("read as {}, not the stated {}", taken.symbol, Unit::name(metres)));
        let converted =
            (taken != common).then(|| format!("converted from {} to {}", taken.symbol, common.symbol));
        overruled.into_iter().chain(converted).for_each(|note| *counts.entry(note).or_default() += 1);
    }
    counts.into_iter().map(|(note, count)| format!("{} {note}", counted(count, "file")))
}
