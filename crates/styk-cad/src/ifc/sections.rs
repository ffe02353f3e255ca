//! The corners of profiles that are given by their dimensions.
//!
//! A sloping flange or leg has its stated thickness where the tables of rolled steel measure it: at half the width
//! of a channel, at half the length of a leg or of a T's web, and a quarter of the width from the tip of an I or a T.

use glam::{DVec2, dvec2};
use ifc_lite_core::{DecodedEntity, IfcType};

/// A corner, and the radius of its fillet.
pub(super) type Corner = (DVec2, f64);

/// IFC2X3's asymmetric I has this many attributes, and its last means something else than IFC4's.
const OLD_ASYMMETRIC_I: usize = 12;

/// About the centre of the box, counter-clockwise. It is `None` for a profile that the library draws rightly.
pub(super) fn section(profile: &DecodedEntity, radians_per_unit: f64) -> Option<Vec<Corner>> {
    use IfcType::*;
    let given = |at| profile.get_float(at).filter(|&value| value > 0.0);
    let radius = |at| given(at).unwrap_or(0.0);
    let slope = |at| (radius(at) * radians_per_unit).tan();
    let any = |attributes: &[usize]| attributes.iter().any(|&at| given(at).is_some());
    let a = given(3)?;
    match profile.ifc_type {
        IfcTrapeziumProfileDef => {
            let (top, y, offset) = (given(4)?, given(5)? / 2.0, profile.get_float(6)?);
            let middle = (offset.min(0.0) + a.max(offset + top)) / 2.0;
            let corners = [(0.0, -y), (a, -y), (offset + top, y), (offset, y)];
            return Some(corners.map(|(x, y)| corner(x - middle, y, 0.0)).into());
        }
        IfcLShapeProfileDef if any(&[8]) || !any(&[4]) => {
            let (half, thickness) = (dvec2(given(4).unwrap_or(a), a) / 2.0, given(5)? * DVec2::ONE);
            let (middle, tips) = (thickness - half, thickness - half - slope(8) * dvec2(half.y, half.x));
            return Some(vec![
                (-half, 0.0),
                corner(half.x, -half.y, 0.0),
                corner(half.x, tips.y, radius(7)),
                (meeting(middle, -slope(8), -slope(8)), radius(6)),
                corner(tips.x, half.y, radius(7)),
                corner(-half.x, half.y, 0.0),
            ]);
        }
        _ => {}
    }
    let [b, c, d] = [given(4)?, given(5)?, given(6)?];
    // From the lower right corner of an I up to its web.
    let flange = |width: f64, thickness: f64, [root, edge]: [f64; 2], slope: f64| {
        let (x, face) = (width / 2.0, thickness - b / 2.0);
        vec![
            corner(x, -b / 2.0, 0.0),
            corner(x, face - slope * x / 2.0, edge),
            corner(c / 2.0, face + slope * (x - c) / 2.0, root),
        ]
    };
    let (across_x, across_y) = (dvec2(1.0, -1.0), dvec2(-1.0, 1.0));
    match profile.ifc_type {
        IfcIShapeProfileDef if any(&[8, 9]) => {
            let lower = flange(a, d, [7, 8].map(radius), slope(9));
            Some(with_mirror(with_mirror(lower, across_x), across_y))
        }
        IfcAsymmetricIShapeProfileDef => {
            let edge = if profile.attributes.len() > OLD_ASYMMETRIC_I { radius(11) } else { 0.0 };
            let mut right = flange(a, d, [radius(7), edge], slope(12));
            let upper = flange(given(8)?, given(9).unwrap_or(d), [10, 13].map(radius), slope(14));
            right.extend(mirror(&upper, across_x));
            Some(with_mirror(right, across_y))
        }
        IfcTShapeProfileDef if any(&[10, 11]) => {
            let (x, y, web, flange) = (b / 2.0, a / 2.0, slope(10), slope(11));
            let right = vec![
                corner(c / 2.0 - web * y, -y, radius(9)),
                (meeting(dvec2(c / 2.0, y - d - flange * x / 2.0), web, flange), radius(7)),
                corner(x, y - d + flange * x / 2.0, radius(8)),
                corner(x, y, 0.0),
            ];
            Some(with_mirror(right, across_y))
        }
        IfcZShapeProfileDef => {
            let (y, web, tip) = (a / 2.0, c / 2.0, b - c / 2.0);
            let half = [
                corner(-web, -y, 0.0),
                corner(tip, -y, 0.0),
                corner(tip, d - y, radius(8)),
                corner(web, d - y, radius(7)),
            ];
            Some([half, half.map(|(point, radius)| (-point, radius))].concat())
        }
        IfcCShapeProfileDef => {
            let (x, y, inner) = (b / 2.0, a / 2.0, given(7)?);
            let lower = vec![
                corner(-x, -y, inner + c),
                corner(x, -y, inner + c),
                corner(x, d - y, 0.0),
                corner(x - c, d - y, 0.0),
                corner(x - c, c - y, inner),
                corner(c - x, c - y, inner),
            ];
            Some(with_mirror(lower, across_x))
        }
        IfcUShapeProfileDef if any(&[9]) => {
            let (x, y) = (b / 2.0, a / 2.0);
            let lower = vec![
                corner(-x, -y, 0.0),
                corner(x, -y, 0.0),
                corner(x, d - y - slope(9) * x, radius(8)),
                corner(c - x, d - y + slope(9) * (x - c), radius(7)),
            ];
            Some(with_mirror(lower, across_x))
        }
        _ => None,
    }
}

fn corner(x: f64, y: f64, radius: f64) -> Corner {
    (dvec2(x, y), radius)
}

/// Where the lines x = start.x + p y and y = start.y + q x meet.
fn meeting(start: DVec2, p: f64, q: f64) -> DVec2 {
    dvec2(start.x + p * start.y, start.y + q * start.x) / (1.0 - p * q)
}

fn mirror(corners: &[Corner], signs: DVec2) -> Vec<Corner> {
    corners.iter().rev().map(|&(point, radius)| (point * signs, radius)).collect()
}

fn with_mirror(half: Vec<Corner>, signs: DVec2) -> Vec<Corner> {
    let other = mirror(&half, signs);
    [half, other].concat()
}
