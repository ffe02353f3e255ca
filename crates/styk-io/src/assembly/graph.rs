//! The nodes of glTF, COLLADA and 3MF, which any number of parents may share, unfolded into parts.

use glam::{DAffine3, DVec3};

use super::digits::Notation;
use super::{Assembly, Part, Rounding, names, rounding};
use crate::limits::check_point;
use crate::text::quoted;
use crate::{Cause, MeshData, limits};

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) transform: DAffine3,
    pub(crate) geometry: Option<usize>,
    /// The step of the grid that its geometry was quantised to, or 0.
    pub(crate) grid_step: f64,
    pub(crate) children: Vec<usize>,
}

impl Node {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: names::tidy(name), ..Self::default() }
    }
}

/// The reader sees to it that all indices are in range. A geometry may be empty.
#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) geometries: Vec<MeshData>,
    /// The names of parts say little without those of their parents.
    pub(crate) always_qualify: bool,
}

impl Graph {
    pub(crate) fn add_node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(crate) fn add_geometry(&mut self, geometry: MeshData) -> usize {
        self.geometries.push(geometry);
        self.geometries.len() - 1
    }

    /// Counts first, in time linear in the file, so that an explosion of instances is refused at once.
    pub(crate) fn unfold(mut self, root: Node, metres_per_unit: f64) -> Result<Assembly, Cause> {
        let root = self.add_node(root);
        let mut states = vec![State::Unseen; self.nodes.len()];
        let count = self.measure(root, 0, &mut states)?.parts;
        if count == 0 {
            return Err(Cause::NoFaces);
        }
        let (mut parts, parents) = self.place(root);
        names::qualify(&mut parts, &parents, self.always_qualify);
        let geometries = keep_used(self.geometries, &mut parts);
        check_range(&geometries, &parts)?;
        Ok(Assembly { metres_per_unit: Some(metres_per_unit), ..Assembly::new(parts, geometries) })
    }

    fn surface(&self, node: &Node) -> Option<usize> {
        node.geometry.filter(|&geometry| !self.geometries[geometry].triangles.is_empty())
    }

    fn measure(&self, index: usize, depth: u64, states: &mut [State]) -> Result<Size, Cause> {
        let node = &self.nodes[index];
        match states[index] {
            State::Measured(size) => return Ok(size),
            State::Open => return Err(cycle(node)),
            State::Unseen => states[index] = State::Open,
        }
        limits::DEPTH.check(depth)?;
        let mut size = Size::of(self.surface(node).map(|geometry| &self.geometries[geometry]));
        for &child in &node.children {
            size.add_child(self.measure(child, depth + 1, states)?)?;
        }
        states[index] = State::Measured(size);
        Ok(size)
    }

    /// The parts in depth-first order, and the name of each one's nearest named ancestor.
    fn place(&self, root: usize) -> (Vec<Part>, Vec<&str>) {
        let (mut parts, mut parents) = (Vec::new(), Vec::new());
        // Only a translation needs it, and finding it takes longer than reading a small file.
        let has_shifts = self.nodes.iter().any(|node| node.transform.translation != DVec3::ZERO);
        let file = Notation::of_file(if has_shifts { &self.geometries } else { &[] });
        let notation_of = |siblings: &[usize]| {
            rounding::notation_of_shifts(
                file,
                siblings.iter().map(|&it| self.nodes[it].transform.translation),
            )
        };
        let mut pending = vec![(root, DAffine3::IDENTITY, "", Vec::new(), notation_of(&[root]))];
        while let Some((index, above, parent, mut shifts, notation)) = pending.pop() {
            let node = &self.nodes[index];
            let transform = above * node.transform;
            rounding::add_shifts(&mut shifts, &above, node.transform.translation, notation);
            if let Some(geometry) = self.surface(node) {
                let rounding = Rounding::placed(shifts.clone(), node.grid_step, &transform);
                parts.push(Part { rounding, ..Part::new(node.name.clone(), geometry, transform) });
                parents.push(parent);
            }
            let (name, notation) =
                (if node.name.is_empty() { parent } else { &node.name }, notation_of(&node.children));
            pending.extend(
                node.children.iter().rev().map(|&child| (child, transform, name, shifts.clone(), notation)),
            );
        }
        (parts, parents)
    }
}

fn cycle(node: &Node) -> Cause {
    let name = if node.name.is_empty() { "one".into() } else { quoted(node.name.as_bytes()) };
    Cause::invalid(format_args!("the nodes form a cycle: {name} contains itself"))
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Open,
    Measured(Size),
}

/// What a node unfolds into.
#[derive(Clone, Copy)]
struct Size {
    depth: u64,
    nodes: u64,
    parts: u64,
    triangles: u64,
    vertices: u64,
}

impl Size {
    fn of(geometry: Option<&MeshData>) -> Self {
        let (triangles, vertices) = geometry.map_or((0, 0), |it| (it.triangles.len(), it.vertices.len()));
        let parts = geometry.is_some().into();
        Self { depth: 0, nodes: 1, parts, triangles: triangles as u64, vertices: vertices as u64 }
    }

    fn add_child(&mut self, child: Self) -> Result<(), Cause> {
        self.depth = self.depth.max(child.depth + 1);
        self.nodes += child.nodes;
        self.parts += child.parts;
        self.triangles += child.triangles;
        self.vertices += child.vertices;
        limits::DEPTH.check(self.depth)?;
        limits::PARTS.check(self.parts)?;
        limits::NODES.check(self.nodes)?;
        limits::TRIANGLES.check(self.triangles)?;
        limits::VERTICES.check(self.vertices)
    }
}

fn keep_used(mut geometries: Vec<MeshData>, parts: &mut [Part]) -> Vec<MeshData> {
    let (mut numbers, mut used) = (vec![None; geometries.len()], Vec::new());
    for part in parts {
        part.geometry = *numbers[part.geometry].get_or_insert_with(|| {
            used.push(std::mem::replace(&mut geometries[part.geometry], MeshData::EMPTY));
            used.len() - 1
        });
    }
    used
}

/// Checks a bound on each part's coordinates, which takes no time for each vertex of an instance.
pub(crate) fn check_range(geometries: &[MeshData], parts: &[Part]) -> Result<(), Cause> {
    let reach =
        |mesh: &MeshData| mesh.vertices.iter().fold(DVec3::ZERO, |far, &v| far.max(DVec3::from(v).abs()));
    let reaches: Vec<_> = geometries.iter().map(reach).collect();
    parts.iter().try_for_each(|part| {
        let DAffine3 { matrix3, translation } = part.affine();
        let bound = matrix3.abs() * reaches[part.geometry] + translation.abs();
        check_point(bound.to_array()).map(drop).map_err(|cause| {
            Cause::invalid(format_args!("part {}, once in place: {cause}", quoted(part.name.as_bytes())))
        })
    })
}
