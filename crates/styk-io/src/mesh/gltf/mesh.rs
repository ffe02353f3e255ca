//! The triangles of a glTF mesh, morphed and skinned as the file poses it.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::data::Data;
use super::draco::{self, corners_of_box};
use super::schema::{Mesh, Primitive, Whole};
use super::source::{Source, draco_of};
use crate::assembly::{Graph, Selector};
use crate::error::entry;
use crate::limits::check_points;
use crate::mesh::builder::{fan, strip};
use crate::mesh::relay::BYTES_WORTH_THREADS;
use crate::text::whole_number;
use crate::{Cause, MeshData};

/// The modes below these are points and lines.
const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// Integer positions that span fewer steps are taken as exact, as those of voxels are.
const FEWEST_STEPS: f64 = 1000.0;

/// The accessors of a primitive's positions and indices, its mode, and its view of Draco data.
type PrimitiveKey = [Option<Whole>; 4];

/// A mesh's morph weights and skin.
#[derive(Clone, Copy)]
pub(super) struct Deformation<'a> {
    pub(super) weights: &'a [f64],
    /// From the mesh's frame to the world, for each joint of its skin.
    pub(super) joints: Option<&'a [DAffine3]>,
    /// What moves the primitives that name no joints.
    pub(super) unskinned: DAffine3,
}

impl Deformation<'_> {
    fn is_none(self) -> bool {
        self.joints.is_none() && self.weights.iter().all(|&weight| weight == 0.0)
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    /// Meshes that differ only in their materials are one geometry.
    by_primitives: HashMap<Vec<PrimitiveKey>, usize>,
    /// The latest positions, and their accessor unless they are deformed. Primitives often share them.
    positions: Vec<[f64; 3]>,
    accessor: Option<Whole>,
    selector: Selector,
    /// The largest step of any grid that each geometry's positions were rounded to.
    grid_steps: Vec<f64>,
}

impl Meshes {
    /// The number of the mesh's geometry in `graph`, and the step of its grid.
    pub(super) fn geometry(
        &mut self,
        mesh: &Mesh,
        deformation: Deformation,
        data: &mut Data,
        graph: &mut Graph,
    ) -> Result<(usize, f64), Cause> {
        data.budget.spend(mesh.primitives.len() + deformation.weights.len())?;
        let key_of = |it: &Primitive| {
            [
                it.attributes.get("POSITION").copied(),
                it.indices,
                it.mode,
                draco_of(it).map(|it| it.buffer_view),
            ]
        };
        let key = deformation.is_none().then(|| mesh.primitives.iter().map(key_of).collect());
        if let Some(&geometry) = key.as_ref().and_then(|key| self.by_primitives.get(key)) {
            return Ok((geometry, self.grid_steps[geometry]));
        }
        let (mut whole, mut grid_step) = (MeshData::EMPTY, 0.0_f64);
        for primitive in &mesh.primitives {
            let is_skinned = primitive.attributes.contains_key("JOINTS_0");
            let transform = if is_skinned { DAffine3::IDENTITY } else { deformation.unskinned };
            let (piece, step) = self.primitive(primitive, deformation, data)?;
            whole.take(piece, transform);
            grid_step = grid_step.max(step);
        }
        check_points(&whole.vertices)?;
        let geometry = graph.add_geometry(whole);
        self.by_primitives.extend(key.map(|key| (key, geometry)));
        self.grid_steps.push(grid_step);
        Ok((geometry, grid_step))
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        deformation: Deformation,
        data: &mut Data,
    ) -> Result<(MeshData, f64), Cause> {
        let mode = primitive.mode.map_or(TRIANGLES, |Whole(mode)| mode);
        if mode < TRIANGLES || has_no_positions(primitive) {
            return Ok((MeshData::EMPTY, 0.0));
        }
        let accessor = *primitive
            .attributes
            .get("POSITION")
            .ok_or_else(|| Cause::invalid("a primitive has no POSITION"))?;
        let source = Source::new(primitive, accessor, data)?;
        let shared = (deformation.is_none() && source.draco.is_none()).then_some(accessor);
        if shared.is_none() || shared != self.accessor {
            (self.positions, self.accessor) = (positions(&source, deformation, data)?, shared);
        }
        let mode = if source.draco.is_some() { TRIANGLES } else { mode };
        let count = self.positions.len();
        let triangles = match (mode == TRIANGLES).then(|| source.plain_triangles(count, data)).flatten() {
            Some(triangles) => triangles,
            None => triangles(mode, &source.corners(count, data)?)?,
        };
        let draco_step = source.draco.as_ref().map(|_| draco::grid_step(&self.positions));
        let piece = if uses_all(&triangles, count) {
            self.accessor = None;
            MeshData { vertices: std::mem::take(&mut self.positions), triangles, ..MeshData::EMPTY }
        } else {
            self.selector.select(&self.positions, triangles)
        };
        let step = match data.step(accessor)? {
            _ if !deformation.is_none() => 0.0,
            0.0 => draco_step.unwrap_or(0.0),
            step if step > 0.0 && longest_side(&piece.vertices) >= FEWEST_STEPS * step => step,
            _ => 0.0,
        };
        Ok((piece, step))
    }
}

fn uses_all(triangles: &[[u32; 3]], vertices: usize) -> bool {
    if 3 * triangles.len() < vertices {
        return false;
    }
    let used_by = |triangles: &[[u32; 3]]| {
        let mut is_used = vec![false; vertices];
        triangles.as_flattened().iter().for_each(|&corner| is_used[corner as usize] = true);
        is_used
    };
    let is_used = if (size_of_val(triangles) as u64) < BYTES_WORTH_THREADS {
        used_by(triangles)
    } else {
        let (first, second) = triangles.split_at(triangles.len() / 2);
        let (mut is_used, by_second) = rayon::join(|| used_by(first), || used_by(second));
        is_used.iter_mut().zip(by_second).for_each(|(used, other)| *used |= other);
        is_used
    };
    is_used.iter().fold(true, |all, &used| all & used)
}

fn longest_side(points: &[[f64; 3]]) -> f64 {
    let [low, high] = corners_of_box(points);
    (high - low).max_element()
}

/// Such a primitive is valid and shows nothing, unless an extension or a misspelt attribute holds them.
fn has_no_positions(primitive: &Primitive) -> bool {
    primitive.extensions.is_none()
        && !primitive.attributes.keys().any(|name| name.to_ascii_uppercase().contains("POSITION"))
}

fn triangles(mode: usize, corners: &[u32]) -> Result<Vec<[u32; 3]>, Cause> {
    match (mode, corners.as_chunks()) {
        (TRIANGLES, (triangles, [])) => Ok(triangles.to_vec()),
        (TRIANGLES, _) => {
            Err(Cause::invalid(format_args!("{} corners do not make whole triangles", corners.len())))
        }
        (STRIP, _) => Ok(strip(corners).collect()),
        (FAN, _) => Ok(fan(corners).collect()),
        _ => Err(Cause::invalid(format_args!("there is no primitive mode {mode}"))),
    }
}

fn positions(source: &Source, deformation: Deformation, data: &mut Data) -> Result<Vec<[f64; 3]>, Cause> {
    let (primitive, mut positions) =
        (source.primitive, source.attribute("POSITION", data)?.unwrap_or_default());
    data.budget.spend(primitive.targets.len())?;
    for (target, &weight) in primitive.targets.iter().zip(deformation.weights) {
        if let Some(&shifts) = target.get("POSITION").filter(|_| weight != 0.0) {
            let shifts = read_exactly::<3>(shifts, positions.len(), data)?;
            for (x, shift) in positions.as_flattened_mut().iter_mut().zip(shifts.as_flattened()) {
                *x += weight * shift;
            }
        }
    }
    match deformation.joints {
        Some(joints) => skin(source, &positions, joints, data),
        None => Ok(positions),
    }
}

/// Each vertex goes to the weighted mean of where its joints take it.
fn skin(
    source: &Source,
    positions: &[[f64; 3]],
    joints: &[DAffine3],
    data: &mut Data,
) -> Result<Vec<[f64; 3]>, Cause> {
    let mut sums = vec![(DVec3::ZERO, 0.0); positions.len()];
    for set in 0.. {
        let mut read = |name| source.attribute::<4>(&format!("{name}_{set}"), data);
        let Some((numbers, weights)) = read("JOINTS")?.zip(read("WEIGHTS")?) else { break };
        if [numbers.len(), weights.len()] != [positions.len(); 2] {
            return Err(Cause::invalid("a primitive has not as many joints and weights as positions"));
        }
        for (slot, (&number, &weight)) in
            numbers.as_flattened().iter().zip(weights.as_flattened()).enumerate()
        {
            if weight != 0.0 {
                let (joint, (sum, total)) =
                    (entry(joints, "joint", whole_number(number)?)?, &mut sums[slot / 4]);
                *sum += weight * joint.transform_point3(positions[slot / 4].into());
                *total += weight;
            }
        }
    }
    let mean = |(&position, (sum, total)): (_, (DVec3, f64))| {
        if total == 0.0 { position } else { (sum / total).to_array() }
    };
    Ok(positions.iter().zip(sums).map(mean).collect())
}

pub(super) fn read_exactly<const N: usize>(
    accessor: Whole,
    count: usize,
    data: &mut Data,
) -> Result<Vec<[f64; N]>, Cause> {
    let elements = data.read(accessor)?;
    if elements.len() != count {
        return Err(Cause::invalid(format_args!(
            "accessor {} has {} elements, not {count}",
            accessor.0,
            elements.len()
        )));
    }
    Ok(elements)
}
