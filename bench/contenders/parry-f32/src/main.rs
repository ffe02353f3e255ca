//! parry in single precision: its contacts, and here its tree as a broad phase.
//!
//! The variant `UPKEEP-PERIOD-MARGIN` says how the tree is kept in shape (`optimize`, `binned` or `ploc`),
//! every how many frames, and by what percentage of the typical edge its leaves are grown. With a margin,
//! pairs of leaves that did not change are kept from the frame before, as Rapier keeps them.

mod api;
mod contacts;
mod shapes;
mod single;

use crowd::{BroadPhase, serve_frames};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};
use protocol::Request;

#[derive(Default)]
struct Parry {
    /// `None` optimises the tree a little instead.
    rebuild: Option<BvhBuildStrategy>,
    period: usize,
    margin: f32,
    frames: usize,
    tree: Bvh,
    workspace: BvhWorkspace,
    halves: Vec<Vector>,
    boxes: Vec<Aabb>,
    changed: Vec<bool>,
    grown_pairs: Vec<[u32; 2]>,
    pairs: Vec<[u32; 2]>,
}

impl Parry {
    fn new(variant: &str, halves: &[[f64; 3]], centres: &[[f64; 3]]) -> Self {
        let [upkeep, period, percent] = Vec::from_iter(variant.split('-'))[..] else { panic!("a variant") };
        let rebuilds = [("binned", BvhBuildStrategy::Binned), ("ploc", BvhBuildStrategy::Ploc)];
        let mut parry = Self {
            rebuild: rebuilds.into_iter().find(|&(name, _)| name == upkeep).map(|(_, strategy)| strategy),
            period: period.parse().expect("a period"),
            margin: percent.parse::<f32>().expect("a percentage") / 100.0,
            halves: halves.iter().map(vector).collect(),
            boxes: vec![Aabb::new_invalid(); halves.len()],
            changed: vec![true; halves.len()],
            ..Self::default()
        };
        parry.frame(centres);
        parry.tree.rebuild(&mut parry.workspace, BvhBuildStrategy::Binned);
        parry
    }

    fn move_leaves(&mut self, centres: &[[f64; 3]]) {
        for (index, (centre, &half)) in centres.iter().zip(&self.halves).enumerate() {
            let aabb = Aabb::from_half_extents(vector(centre), half);
            let status = self.tree.insert_or_update_partially(aabb, index as u32, self.margin);
            if self.margin > 0.0 {
                self.boxes[index] = aabb;
                self.changed[index] = !matches!(status, BvhLeafUpdateStatus::Unchanged);
            }
        }
    }

    fn repair_tree(&mut self) {
        self.frames += 1;
        match self.rebuild {
            _ if !self.frames.is_multiple_of(self.period) => {}
            Some(strategy) => self.tree.rebuild(&mut self.workspace, strategy),
            None => self.tree.optimize_incremental(&mut self.workspace),
        }
        self.tree.refit(&mut self.workspace);
    }
}

impl BroadPhase for Parry {
    fn frame(&mut self, centres: &[[f64; 3]]) {
        self.move_leaves(centres);
        self.repair_tree();
        let Self { tree, workspace, boxes, changed, grown_pairs, pairs, .. } = self;
        pairs.clear();
        if self.margin == 0.0 {
            return tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| pairs.push([a, b]));
        }
        grown_pairs.retain(|&[a, b]| !(changed[a as usize] | changed[b as usize]));
        tree.traverse_bvtt_single_tree::<true>(workspace, &mut |a, b| grown_pairs.push([a, b]));
        pairs.extend(grown_pairs.iter().filter(|&&[a, b]| boxes[a as usize].intersects(&boxes[b as usize])));
    }

    fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.pairs.iter().copied()
    }
}

fn vector(point: &[f64; 3]) -> Vector {
    Vector::from_array(point.map(|x| x as f32))
}

fn main() {
    let request = Request::from_arguments();
    match request.task.as_str() {
        "contacts" => contacts::serve(&request.job),
        "frame" => contacts::serve_frames(&request.job),
        task if task.starts_with("api-") => api::serve(&task["api-".len()..], &request.job),
        task if task.starts_with("single-") => single::serve(task, &request.job),
        _ => serve_frames(&request.job, |halves, centres| Parry::new(&request.variant, halves, centres)),
    }
}
