//! Subtracts openings: as convex cells if that succeeds, and else with the library's exact kernel.
//!
//! The library's own routine is made for viewing. It extends a recess through its wall, and cuts a bounding box
//! where a cut fails. Either would hide a clash.

use glam::DVec3;
use ifc_lite_geometry::kernel::{budget, mesh_bridge};
use ifc_lite_geometry::{ClippingProcessor, GroupCut, Mesh as Operand};

use super::items::from_library;
use crate::carve::Polyhedron;
use crate::{Error, Mesh};

/// The kernel rounds to this grid in its own unit, and takes faces within eight steps for flush.
const GRID: f64 = 1.0 / 65536.0;

/// The kernel's unit is the power of two of the file's that is nearest to this, in metres.
const KERNEL_UNIT: f64 = 0.25;

/// The kernel's cracks are at most this many times as wide as faces may be apart and yet flush.
pub(super) const WIDEST_CRACK: f64 = 4.0;

/// A cut fails if some gap is just about flush, and seldom does so at each of these shares of that length.
pub(super) const FLUSH_SHARES: [f64; 8] = [1.0, 1.5, 0.6, 2.2, 0.3, 0.1, 0.01, 0.001];

/// Once so many openings of a solid are left to the kernel, the rest is no longer tried one by one.
const MOST_DECLINED: usize = 8;

type Bounds = (DVec3, DVec3);

/// Returns how far rounding may have moved two such surfaces against each other.
pub(super) fn cut(solid: &mut Mesh, openings: &[Mesh], metres_per_unit: f64) -> Result<f64, Error> {
    if openings.is_empty() {
        return Ok(0.0);
    }
    let unit = kernel_unit(metres_per_unit);
    let frame = Frame { unit, origin: (solid.centre() / unit).round() * unit, drawn: solid.clone() };
    let whole = solid.bounds();
    let openings = Vec::from_iter(openings.iter().filter(|it| overlap(whole, it.bounds()) > GRID * unit));
    if openings.is_empty() {
        return Ok(0.0);
    }
    let rounding = 2.0 * GRID * unit + super::SHARE_OF_REACH * whole.0.distance(whole.1);
    let mut declined = Vec::new();
    match solid.is_closed() {
        true => frame.carve_some(solid, &openings, &mut declined),
        false => declined = openings,
    }
    let _budget = budget::enter_element();
    for group in disjoint_groups(declined.into_iter(), 16.0 * GRID * unit) {
        match frame.subtract_together(solid, &group) {
            Some(rest) => *solid = rest,
            None => {
                for opening in group {
                    *solid = frame.subtract(solid, opening)?;
                }
            }
        }
    }
    Ok(rounding)
}

fn kernel_unit(metres_per_unit: f64) -> f64 {
    (KERNEL_UNIT / metres_per_unit).log2().round().exp2()
}

/// In the file's unit: faces that are this near are flush, for the kernel too.
pub(super) fn flush(metres_per_unit: f64) -> f64 {
    8.0 * GRID * kernel_unit(metres_per_unit)
}

fn carve(solid: &Mesh, openings: &[&Mesh], flush: f64) -> Option<Mesh> {
    let mut rest = Polyhedron::new(solid, flush)?;
    for opening in openings {
        Polyhedron::new(opening, flush)?.into_cells()?.iter().try_for_each(|cell| rest.subtract(cell))?;
    }
    rest.into_mesh()
}

/// It is negative if the boxes are apart.
fn overlap(a: Bounds, b: Bounds) -> f64 {
    (a.1 - b.0).min(b.1 - a.0).min_element()
}

/// The kernel cuts openings in one pass if they are apart. Its time grows faster than their number.
fn disjoint_groups<'a>(openings: impl Iterator<Item = &'a Mesh>, gap: f64) -> Vec<Vec<&'a Mesh>> {
    const MOST: usize = 16;
    let mut groups = Vec::<Vec<(&Mesh, Bounds)>>::new();
    for opening in openings {
        let own = opening.bounds();
        let fits =
            |group: &&mut Vec<(_, _)>| group.len() < MOST && group.iter().all(|it| overlap(it.1, own) < -gap);
        match groups.iter_mut().rev().take(MOST).find(fits) {
            Some(group) => group.push((opening, own)),
            None => groups.push(vec![(opening, own)]),
        }
    }
    groups.into_iter().map(|group| group.into_iter().map(|it| it.0).collect()).collect()
}

/// The frame of the kernel.
struct Frame {
    unit: f64,
    origin: DVec3,
    /// The solid before any cut.
    drawn: Mesh,
}

impl Frame {
    /// Cuts the openings as cells: all at once, or else each half of them in turn.
    fn carve_some<'a>(&self, solid: &mut Mesh, openings: &[&'a Mesh], declined: &mut Vec<&'a Mesh>) {
        let shares = if openings.len() == 1 { &FLUSH_SHARES[..] } else { &FLUSH_SHARES[..1] };
        let mut carved =
            shares.iter().filter_map(|share| carve(solid, openings, share * 8.0 * GRID * self.unit));
        if let Some(rest) = carved.find(|rest| self.is_plausible(solid, openings, rest)) {
            *solid = rest.without_flaps(&self.drawn);
        } else if openings.len() == 1 || declined.len() >= MOST_DECLINED {
            declined.extend(openings);
        } else {
            openings
                .chunks(openings.len().div_ceil(2))
                .for_each(|half| self.carve_some(solid, half, declined));
        }
    }

    fn operand(&self, mesh: &Mesh) -> Operand {
        let inward =
            |&point: &[f64; 3]| ((DVec3::from(point) - self.origin) / self.unit).as_vec3().to_array();
        let mut operand = Operand::new();
        operand.positions = mesh.vertices.iter().flat_map(inward).collect();
        operand.normals = vec![0.0; operand.positions.len()];
        operand.indices = mesh.triangles.as_flattened().to_vec();
        operand
    }

    /// It is `None` if it has a hole that `solid` has not, or an implausible volume.
    fn result(&self, rest: &Operand, solid: &Mesh, openings: &[&Mesh]) -> Option<Mesh> {
        let rest = from_library(rest, self.unit, self.origin);
        if !solid.is_closed() {
            return Some(rest);
        }
        let rest = rest.sealed(WIDEST_CRACK * 8.0 * GRID * self.unit)?.without_flaps(&self.drawn);
        Some(rest).filter(|rest| self.is_plausible(solid, openings, rest))
    }

    fn subtract_together(&self, solid: &Mesh, openings: &[&Mesh]) -> Option<Mesh> {
        if openings.len() == 1 {
            return None;
        }
        let cutters = Vec::from_iter(openings.iter().map(|opening| self.operand(opening)));
        let cut =
            ClippingProcessor::new().subtract_mesh_many(&self.operand(solid), &Vec::from_iter(&cutters));
        self.result(&cut.into_mesh()?, solid, openings)
    }

    /// Merging the fragments of each face may tear a closed result. The fragments then serve instead.
    fn subtract(&self, solid: &Mesh, opening: &Mesh) -> Result<Mesh, Error> {
        let (host, cutter) = (self.operand(solid), self.operand(opening));
        let failed = || Error::invalid("an opening cannot be cut");
        let merged = match ClippingProcessor::new().subtract_mesh(&host, &cutter) {
            GroupCut::Cut(rest) => self.result(&rest, solid, &[opening]),
            missed if missed.found_no_overlap() => return Ok(solid.clone()),
            _ => return Err(failed()),
        };
        let fragments = || self.result(&mesh_bridge::subtract(&host, &cutter), solid, &[opening]);
        merged.or_else(|| fragments().filter(|it| !it.triangles.is_empty())).ok_or_else(failed)
    }

    /// A cut of a closed solid adds no volume, and takes no more than that of the openings.
    fn is_plausible(&self, solid: &Mesh, openings: &[&Mesh], rest: &Mesh) -> bool {
        let area: f64 = solid.corners().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        let (slack, taken) = (16.0 * GRID * self.unit * area, solid.volume().abs() - rest.volume().abs());
        let most: f64 = openings.iter().map(|opening| opening.volume().abs()).sum();
        (-slack..=most + slack).contains(&taken)
    }
}
