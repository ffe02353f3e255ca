//! Where a model says that it lies on the map.

use glam::{DAffine3, DMat3, DVec3};
use ifc_lite_core::{GeoRefExtractor, GeoRefSource, GeoReference, IfcType};

use super::file::File;
use super::units;
use crate::Error;

/// A projection's scale is this close to 1. One that is not comes from an exporter that mistook the units.
const MOST_DISTORTION: f64 = 0.01;

/// In metres. No map reaches so far, even with the number of its zone before each easting.
const OFF_THE_MAP: f64 = 1e8;

/// In metres. A projection's false origin keeps the land that it serves this far away.
const FALSE_ORIGIN: f64 = 1e5;

/// The attribute of an `IfcProjectedCRS`.
const MAP_UNIT: usize = 6;

/// In metres. It is `None` without a conversion, and for the identity, which exporters write in place of none.
pub(super) fn to_map(file: &File) -> Result<Option<DAffine3>, Error> {
    let found = GeoRefExtractor::extract(&mut file.decoder(), &file.georeferences);
    let found = found.map_err(|error| Error::invalid(format_args!("its map conversion: {error}")))?;
    let is_conversion =
        |source| matches!(source, GeoRefSource::MapConversion | GeoRefSource::EPSetMapConversion);
    let Some(map) = found.filter(|it| it.source.is_some_and(is_conversion)) else { return Ok(None) };
    let map_unit = map_unit(file, &map);
    let scale =
        DVec3::new(map.factor_x, map.factor_y, map.factor_z) * map.scale * map_unit / file.metres_per_unit;
    let scale = if scale.abs_diff_eq(DVec3::ONE, MOST_DISTORTION) { scale } else { DVec3::ONE };
    let x = DVec3::new(map.x_axis_abscissa, map.x_axis_ordinate, 0.0).normalize_or(DVec3::X);
    let turn = DMat3::from_cols(x, DVec3::Z.cross(x), DVec3::Z);
    let shift = DVec3::new(map.eastings, map.northings, map.orthogonal_height) * map_unit;
    let conversion = DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), shift);
    Ok((!conversion.abs_diff_eq(DAffine3::IDENTITY, 1e-12)).then_some(conversion))
}

/// The unit of the eastings and northings, in metres. Exporters leave it out, or write them in the project's.
fn map_unit(file: &File, map: &GeoReference) -> f64 {
    let (project, mut decoder) = (file.metres_per_unit, file.decoder());
    let systems = file.georeferences.iter().filter(|it| it.1 == IfcType::IfcProjectedCRS);
    let mut units = systems.filter_map(|&(id, _)| {
        units::metres(decoder.decode_by_id(id).ok()?.get_ref(MAP_UNIT)?, &mut decoder).ok()
    });
    let is_near = |a: f64, b: f64| (a / b - 1.0).abs() < MOST_DISTORTION;
    let stated = map.map_unit_scale.map(|rough| units.find(|&it| is_near(it, rough)).unwrap_or(rough));
    let reach = map.eastings.hypot(map.northings);
    let is_projection = map.crs_name.as_deref().is_some_and(|name| name.to_uppercase().contains("EPSG"));
    let is_in_metres = is_near(map.scale, project) && !is_near(1.0, project)
        || is_projection && project < 0.1 && (reach * project..reach).contains(&FALSE_ORIGIN);
    let unit = stated.unwrap_or(if is_in_metres { 1.0 } else { project });
    if unit * reach > OFF_THE_MAP { project.min(unit) } else { unit }
}
