//! Rewrites each edge on a hyperbola or a parabola, which `stepmesh` refuses, as the rational quadratic Bézier curve
//! that it is. The flats of a nut cut its chamfer in such edges.

use glam::DVec3;
use stepmesh::p21::{Entity, Exchange, Record, Value};

use super::records::{first, named, reference};

/// A longer chain of curves that wrap another is a cycle.
const MAX_WRAPPERS: usize = 8;

pub(super) fn rewrite(file: &mut Exchange) {
    if named(file, &["HYPERBOLA", "PARABOLA"]).is_empty() {
        return;
    }
    let edges = named(file, &["EDGE_CURVE"]).into_iter();
    let arcs = Vec::from_iter(edges.filter_map(|(id, edge)| Some((id, Arc::of(file, edge)?))));
    // Numbers from the top are not those that a damaged file refers to and lacks.
    let mut unused = (0..u64::MAX).rev();
    for (edge, Arc { ends, apex, weight }) in arcs {
        let mut add = |records: Vec<(&str, Vec<Value>)>| {
            let id = unused.find(|id| !file.entities.contains_key(id)).unwrap_or_default();
            let records = records.into_iter().map(|(name, params)| Record { name: name.into(), params });
            file.entities.insert(id, Entity { records: records.collect() });
            Value::Ref(id)
        };
        let reals = |values: [f64; 3]| Value::List(values.map(Value::Real).into());
        let apex = add(vec![("CARTESIAN_POINT", vec![Value::Unset, reals(apex.into())])]);
        let points = Value::List(vec![Value::Ref(ends[0]), apex, Value::Ref(ends[1])]);
        let curve = add(vec![
            ("B_SPLINE_CURVE", vec![Value::Int(2), points]),
            ("BEZIER_CURVE", Vec::new()),
            ("RATIONAL_B_SPLINE_CURVE", vec![reals([1.0, weight, 1.0])]),
        ]);
        let records = file.entities.get_mut(&edge).into_iter().flat_map(|it| &mut it.records);
        for record in records.filter(|it| it.name == "EDGE_CURVE") {
            record.params.truncate(3);
            record.params.extend([curve.clone(), Value::Enum("T".into())]);
        }
    }
}

/// The numbers of the points at an edge's ends, and the point where their tangents meet, with its weight.
struct Arc {
    ends: [u64; 2],
    apex: DVec3,
    weight: f64,
}

impl Arc {
    /// By the parametrisations of ISO 10303-42.
    fn of(file: &Exchange, edge: &Record) -> Option<Self> {
        let target = |record: &Record, index| first(file, reference(record, index)?);
        let wrappers = ["SURFACE_CURVE", "SEAM_CURVE", "INTERSECTION_CURVE", "TRIMMED_CURVE"];
        let mut chain = std::iter::successors(target(edge, 3), |&curve| target(curve, 1)).take(MAX_WRAPPERS);
        let conic = chain.find(|it| !wrappers.contains(&&*it.name))?;
        let frame = target(conic, 1)?;
        let direction = |index| target(frame, index).and_then(coordinates);
        let (origin, z) = (coordinates(target(frame, 1)?)?, direction(2).unwrap_or(DVec3::Z));
        let x = direction(3).unwrap_or(DVec3::X).reject_from(z).try_normalize()?;
        let y = z.cross(x).try_normalize()?;
        let ends = [reference(target(edge, 1)?, 1)?, reference(target(edge, 2)?, 1)?];
        let height = |point| Some((coordinates(first(file, point)?)? - origin).dot(y));
        let (from, to, a) = (height(ends[0])?, height(ends[1])?, number(conic.params.get(2)?)?);
        let (along, across, weight) = match &*conic.name {
            "PARABOLA" => (from * to / (4.0 * a), from.midpoint(to), 1.0),
            "HYPERBOLA" => {
                // The sines and cosines of the ends' parameters give those of their mean and half their difference.
                let b = number(conic.params.get(3)?)?;
                let [c, d] = [from, to].map(|it| (1.0 + (it / b).powi(2)).sqrt());
                let squared = (1.0 + c * d - from * to / (b * b)) / 2.0;
                (a * c.midpoint(d) / squared, from.midpoint(to) / squared, squared.sqrt())
            }
            _ => return None,
        };
        Some(Self { ends, apex: origin + x * along + y * across, weight }).filter(|it| it.apex.is_finite())
    }
}

/// Of a point or a direction.
fn coordinates(record: &Record) -> Option<DVec3> {
    let Value::List(values) = record.params.get(1)? else { return None };
    let [x, y, z] = &values[..] else { return None };
    Some(DVec3::new(number(x)?, number(y)?, number(z)?))
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Real(real) => Some(*real),
        Value::Int(whole) => Some(*whole as f64),
        Value::Typed(_, inner) => number(inner),
        _ => None,
    }
}
