//! From files to named parts in one unit.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::parts::{Origin, Parts, prepare};
use super::provenance::Provenance;
use crate::scene::Scene;
use crate::text::counted;
use crate::{Assembly, Error, Input, Inputs, Reading, Result, Stated, Unit, UnitRule};

/// The steps of reading one file.
const READING_STEPS: usize = 16;

impl Parts {
    /// Reads the files, brings them to one unit, and joins the open parts that close each other.
    ///
    /// It fails if the unit of a file is in doubt.
    pub fn read(inputs: &Inputs, units: &[UnitRule]) -> Result<Self> {
        Self::read_with_progress(inputs, units, &|_| ())
    }

    /// Also calls `step` after each step, on any thread, with the number of all steps.
    pub fn read_with_progress(
        inputs: &Inputs,
        units: &[UnitRule],
        step: &(dyn Fn(usize) + Sync),
    ) -> Result<Self> {
        let (files, step) = (&inputs.files, || step((READING_STEPS + 1) * inputs.files.len()));
        let mut contents = read_all(files, &step)?;
        let moves = align_models(files, &mut contents);
        let stated = Vec::from_iter(files.iter().zip(&contents).map(|(file, it)| (&*file.path, it.stated())));
        let readings = UnitRule::apply(units, &stated)?;
        let unit = common_unit(files, &readings, units)?;
        let notes = unit_notes(&readings, unit).chain(moves).chain(inputs.note()).collect();
        let (sources, has_sides) = (inputs.sources.clone(), inputs.has_sides);
        let mut parts = Self { unit, notes, sources, has_sides, are_files: true, ..Self::default() };
        let scales = readings.par_iter().map(|it| it.scale * Unit::factor(it.unit, unit));
        let built = contents.into_par_iter().zip(scales).map(|(content, scale)| content.build(scale));
        parts.add(files, built.inspect(|_| step()).collect())?;
        Ok(parts)
    }

    fn add(&mut self, files: &[Input], built: Vec<Result<Built, styk::Error>>) -> Result<()> {
        let (mut named, mut all_joined) = (Vec::new(), 0);
        for (file, built) in files.iter().zip(built) {
            let Built { scene, mut provenance, joined } =
                built.map_err(|error| Error::invalid_file(&file.path, error))?;
            self.notes.extend(scene.void_note(&file.path));
            self.take_options(&scene).map_err(|cause| Error::invalid_file(&file.path, cause))?;
            let (side, path) = (file.side, Arc::<Path>::from(&*file.path));
            let origin = |name: &str, attributes| Origin {
                side,
                file: Some(path.clone()),
                label_length: file.label_length(name),
                attributes,
            };
            let attributes = Vec::from_iter(scene.names.iter().map(|name| provenance.parts.remove(name)));
            for ((name, body), attributes) in file.labelled(scene.names).zip(scene.parts).zip(attributes) {
                let origin = origin(&name, attributes.unwrap_or_default());
                named.push((name, body, origin));
            }
            for (name, attributes) in provenance.failed {
                let name = file.within(name);
                let origin = origin(&name, attributes);
                self.failed.push((name, origin));
            }
            all_joined += joined;
        }
        if all_joined > 0 {
            self.notes.push(format!("{all_joined} open parts were joined to those that close them"));
        }
        self.list = prepare(named);
        Ok(())
    }
}

enum Content {
    Meshes(Assembly),
    Scene(Scene),
}

/// The bodies of one file, in the common unit.
struct Built {
    scene: Scene,
    provenance: Provenance,
    /// How many parts were joined to others.
    joined: usize,
}

impl Content {
    fn stated(&self) -> Stated {
        match self {
            Self::Meshes(assembly) => Stated::by(assembly),
            Self::Scene(scene) => Stated::unscaled(scene.stated_unit()),
        }
    }

    fn build(self, scale: f64) -> Result<Built, styk::Error> {
        let assembly = match self {
            Self::Meshes(assembly) => assembly,
            Self::Scene(scene) => {
                return Ok(Built { provenance: Provenance::default(), scene, joined: 0 });
            }
        };
        let joined = assembly.joined(scale)?;
        let provenance = Provenance::new(&assembly, &joined, scale);
        let crate::Joined { names, meshes, voids, .. } = joined;
        let parts = meshes.into_iter().map(|(mesh, pose)| (mesh.into(), pose)).collect();
        Ok(Built {
            provenance,
            joined: assembly.parts.len() - names.len(),
            scene: Scene { names, parts, voids, ..Scene::default() },
        })
    }
}

/// Scenes are read on this thread, since their cache of files must not be used by rayon's.
fn read_all(files: &[Input], step: &(dyn Fn() + Sync)) -> Result<Vec<Content>> {
    let read = |file: &Input| {
        let done = AtomicUsize::new(0);
        let advance = |share: f64| {
            let due = (share * READING_STEPS as f64) as usize;
            (done.fetch_max(due, Relaxed)..due).for_each(|_| step());
        };
        let assembly = (!file.is_scene()).then(|| crate::read_partial_assembly(&file.path, &advance));
        advance(1.0);
        assembly
    };
    let assemblies: Vec<_> = files.par_iter().map(read).collect();
    let content = |(file, assembly): (&Input, Option<Result<_>>)| match assembly {
        Some(assembly) => assembly.map(Content::Meshes),
        None => Scene::read(&file.path).map(Content::Scene),
    };
    files.iter().zip(assemblies).map(content).collect()
}

fn align_models(files: &[Input], contents: &mut [Content]) -> Vec<String> {
    crate::assembly::align(files.iter().zip(contents).filter_map(|(file, content)| match content {
        Content::Meshes(assembly) => Some((&*file.path, assembly)),
        Content::Scene(_) => None,
    }))
}

/// That of the scenes, which are never scaled; or else the one given for all files; or else the smallest.
fn common_unit(files: &[Input], readings: &[Reading], rules: &[UnitRule]) -> Result<Option<Unit>> {
    let mut of_scenes =
        files.iter().zip(readings).filter(|(file, _)| file.is_scene()).filter_map(|(_, it)| it.unit);
    let first = of_scenes.next();
    if of_scenes.any(|unit| Some(unit) != first) {
        return Err(Error::invalid("the JSON scenes have different units; they must share one"));
    }
    let smallest = readings.iter().filter_map(|it| it.unit).min_by(|a, b| a.metres.total_cmp(&b.metres));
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
