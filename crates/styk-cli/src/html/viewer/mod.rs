//! The 3D view: the geometry that a page carries, and the scripts that draw it.

mod budget;
mod model;
mod numbers;
mod simplify;

use std::collections::HashMap;

use rayon::prelude::*;
use serde_json::{Value, json};
use styk::{Mesh, Pose};
use styk_io::text::printable;

use model::{Grid, Model};
use numbers::Numbers;

pub const STYLE: &str = concat!(include_str!("page.css"), include_str!("viewer.css"));

/// They share one scope, and each uses only those before it.
pub const SCRIPTS: &[&str] = &[
    include_str!("page.js"),
    include_str!("vectors.js"),
    include_str!("geometry.js"),
    include_str!("camera.js"),
    include_str!("controls.js"),
    include_str!("shaders.js"),
    include_str!("renderer.js"),
    include_str!("overlay.js"),
    include_str!("section.js"),
    include_str!("viewer.js"),
];

/// Each part is a draw call of its own.
const MAX_DRAWN_PARTS: usize = 50_000;

pub struct Actor<'a> {
    pub name: &'a str,
    pub mesh: &'a Mesh,
    pub pose: Pose,
    /// If the page must be cut down, the lowest ranks keep their detail.
    pub rank: usize,
}

/// Everything that a page can draw.
pub struct Stage {
    numbers: Numbers,
    models: Vec<Value>,
    parts: Vec<Value>,
}

/// A mesh and how many parts are instances of it.
struct Shared<'a> {
    mesh: &'a Mesh,
    instances: usize,
}

impl Stage {
    /// The viewer numbers its parts as `actors` does.
    pub fn new(actors: &[Actor]) -> Self {
        let (shared, model_of) = share(actors);
        let sizes: Vec<_> = shared.iter().map(|it| (it.mesh.triangles().len(), it.instances)).collect();
        let limits = budget::triangle_limits(&sizes);
        let built: Vec<_> =
            shared.par_iter().zip(limits).map(|(it, limit)| Model::new(it.mesh, limit)).collect();
        let mut numbers = Numbers::new();
        let models = built.iter().map(|model| model.store(&mut numbers)).collect();
        let part = |(actor, model): (&Actor, _)| json!({"name": printable(actor.name), "model": model, "pose": pose_numbers(&actor.pose)});
        Self { numbers, models, parts: actors.iter().zip(model_of).map(part).collect() }
    }

    /// Stores line segments, and returns what `Viewer.show` takes for them.
    pub fn add_lines(&mut self, segments: &[[[f64; 3]; 2]]) -> Value {
        let ends = segments.as_flattened();
        let grid = Grid::around(ends.iter().copied());
        let points: Vec<_> = ends.iter().map(|&point| grid.snap(point)).collect();
        json!({"center": grid.center, "radius": grid.radius, "points": self.numbers.push(&points)})
    }

    pub(super) fn finish(self) -> (Value, String) {
        let stage = json!({"steps": Grid::STEPS, "models": self.models, "parts": self.parts});
        (stage, self.numbers.into_text())
    }
}

/// The rows of the rotation, then the position.
pub fn pose_numbers(pose: &Pose) -> Vec<f64> {
    [pose.rotation().as_flattened(), &pose.position()].concat()
}

/// The distinct meshes in order of rank, and the place among them of each actor that is drawn.
fn share<'a>(actors: &[Actor<'a>]) -> (Vec<Shared<'a>>, Vec<Option<usize>>) {
    let mut by_rank: Vec<_> = (0..actors.len()).collect();
    by_rank.sort_by_key(|&actor| actors[actor].rank);
    let (mut shared, mut places, mut model_of) = (Vec::new(), HashMap::new(), vec![None; actors.len()]);
    for actor in by_rank.into_iter().take(MAX_DRAWN_PARTS) {
        let mesh = actors[actor].mesh;
        let place = *places.entry(mesh.vertices().as_ptr()).or_insert(shared.len());
        if place == shared.len() {
            shared.push(Shared { mesh, instances: 0 });
        }
        shared[place].instances += 1;
        model_of[actor] = Some(place);
    }
    (shared, model_of)
}
