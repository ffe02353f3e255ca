//! The cells that a half-space takes from a solid.

use glam::{DAffine3, DMat4, DVec3};
use ifc_lite_core::{DecodedEntity, EntityDecoder, IfcType};
use ifc_lite_geometry::placement::Axis2Placement;
use ifc_lite_geometry::{ProfileProcessor, TessellationQuality};

use crate::Mesh;
use crate::carve::{Cell, Plane, Polyhedron};

// Attributes of an `IfcHalfSpaceSolid`, and of one that is polygonally bounded.
const BASE_SURFACE: usize = 0;
const AGREEMENT_FLAG: usize = 1;
const POSITION: usize = 2;
pub(super) const BOUNDARY: usize = 3;

/// They reach beyond `solid`. It is `None` unless the half-space is sound and has a plane.
pub(super) fn cells(
    half_space: &DecodedEntity,
    solid: &Mesh,
    flush: f64,
    decoder: &mut EntityDecoder,
    library: &ProfileProcessor,
) -> Option<Vec<Cell>> {
    let surface = decoder.decode_by_id(half_space.get_ref(BASE_SURFACE)?).ok()?;
    let base = frame(surface.get_ref(0).filter(|_| surface.ifc_type == IfcType::IfcPlane)?, decoder).ok()?;
    let outward = base.z_axis * if half_space.get_bool(AGREEMENT_FLAG)? { 1.0 } else { -1.0 };
    let plane = Plane::through(Some(base.translation).filter(|it| it.is_finite())?, outward.try_normalize()?);
    if half_space.ifc_type != IfcType::IfcPolygonalBoundedHalfSpace {
        return Some(vec![vec![plane]]);
    }
    let frame = frame(half_space.get_ref(POSITION)?, decoder).ok()?;
    let boundary = decoder.decode_by_id(half_space.get_ref(BOUNDARY)?).ok()?;
    let points = library.get_curve_points(&boundary, decoder, TessellationQuality::Medium).ok()?;
    let (level, (low, high)) = (frame.z_axis.dot(solid.centre() - frame.translation), solid.bounds());
    let outline =
        Vec::from_iter(points.iter().map(|it| frame.transform_point3(DVec3::new(it.x, it.y, level))));
    let mut cells = Polyhedron::prism(&outline, frame.z_axis * low.distance(high), flush)?.into_cells()?;
    cells.iter_mut().for_each(|cell| cell.push(plane));
    Some(cells)
}

/// That of an `IfcAxis2Placement3D`.
pub(super) fn frame(id: u32, decoder: &mut EntityDecoder) -> Result<DAffine3, crate::Error> {
    let matrix = Axis2Placement::read_id(id, decoder).map_err(crate::Error::invalid)?.matrix();
    Ok(DAffine3::from_mat4(DMat4::from_cols_slice(matrix.as_slice())))
}
