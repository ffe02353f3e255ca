//! Two bodies on the command line. They are put in the query format, so one reader checks them all.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use styk_io::json::{Error, ListOr, Result};
use styk_io::scene::Body;
use styk_io::text::quoted;

use crate::queries::{Query, parse_line};

pub const HELP: &str = r#"Bodies:
  part.obj, part.stl   a mesh file (a surface, unless `styk distance` is given --solid)
  part.field           a field that `styk field` has saved
  hull:part.stl        the convex hull of a mesh file
  point
  sphere:R             circle:R in 2D
  box:X,Y,Z            half extents, so box:1,1,1 has sides of 2; box:X,Y in 2D
  capsule:R,H          radius and half height, along z; also cylinder:R,H and cone:R,H
  ellipsoid:X,Y,Z      radii
  halfspace:X,Y,Z      all that lies behind the plane with this normal
  '{"type":…}'         any body of `styk query`

A body is scaled, then turned about its own origin, then moved. Angles are radians, or degrees as in 90deg."#;

/// The shapes that are written as a name, a colon and numbers.
const SHAPES: &[&str] = &["sphere", "circle", "box", "capsule", "cylinder", "cone", "ellipsoid", "halfspace"];

#[derive(clap::Args)]
pub struct Operands {
    /// A mesh file, or a shape such as sphere:0.5
    a: OsString,
    /// The other body
    #[arg(required = true)]
    b: Option<OsString>,

    /// Move A
    #[arg(long, value_name = "X,Y,Z", value_parser = lengths, allow_hyphen_values = true)]
    position_a: Option<Numbers>,
    /// Move B
    #[arg(long, value_name = "X,Y,Z", value_parser = lengths, allow_hyphen_values = true)]
    position_b: Option<Numbers>,
    /// Turn A about the fixed x, y and z axes, in that order
    #[arg(long, value_name = "R,P,Y", value_parser = angles, allow_hyphen_values = true)]
    rpy_a: Option<Numbers>,
    /// Turn B likewise
    #[arg(long, value_name = "R,P,Y", value_parser = angles, allow_hyphen_values = true)]
    rpy_b: Option<Numbers>,
    /// Turn A by a quaternion, w last
    #[arg(long, value_name = "X,Y,Z,W", value_parser = lengths, allow_hyphen_values = true)]
    quaternion_a: Option<Numbers>,
    /// Turn B likewise
    #[arg(long, value_name = "X,Y,Z,W", value_parser = lengths, allow_hyphen_values = true)]
    quaternion_b: Option<Numbers>,
    /// Turn A counter-clockwise, in 2D
    #[arg(long, value_name = "ANGLE", value_parser = angles, allow_hyphen_values = true)]
    angle_a: Option<Numbers>,
    /// Turn B likewise
    #[arg(long, value_name = "ANGLE", value_parser = angles, allow_hyphen_values = true)]
    angle_b: Option<Numbers>,
    /// Scale mesh A by one factor, or one for each axis
    #[arg(long, value_name = "FACTOR", value_parser = lengths, allow_hyphen_values = true)]
    scale_a: Option<Numbers>,
    /// Scale mesh B likewise
    #[arg(long, value_name = "FACTOR", value_parser = lengths, allow_hyphen_values = true)]
    scale_b: Option<Numbers>,
}

impl Operands {
    /// A query with the bodies `a` and `b`.
    pub fn to_query(&self) -> Result<Query> {
        let ([options_a, options_b], mut query) = (self.options(), Query::default());
        query.a.value = Some(query.a.check(posed(&self.a, options_a))?);
        query.b.value = Some(query.b.check(posed(self.b.as_deref().unwrap_or_default(), options_b))?);
        Ok(query)
    }

    /// The only operand, for a subcommand that lets B be left out.
    pub fn alone(&self) -> Result<Option<&OsStr>> {
        if self.b.is_none() && self.options().as_flattened().iter().any(|option| option.is_some()) {
            return Err(Error::new("pose options need two bodies; a query holds its own poses"));
        }
        Ok(self.b.is_none().then_some(&self.a))
    }

    fn options(&self) -> [[&Option<Numbers>; 5]; 2] {
        [
            [&self.position_a, &self.rpy_a, &self.quaternion_a, &self.angle_a, &self.scale_a],
            [&self.position_b, &self.rpy_b, &self.quaternion_b, &self.angle_b, &self.scale_b],
        ]
    }
}

fn posed(operand: &OsStr, options: [&Option<Numbers>; 5]) -> Result<Box<Body>> {
    let mut body = Box::new(body(operand)?);
    let [position, rpy, quaternion, angle, scale] =
        options.map(|it| it.as_ref().map(|numbers| numbers.0.as_slice()));
    for (key, numbers) in
        [(&mut body.position, position), (&mut body.rpy, rpy), (&mut body.quaternion_xyzw, quaternion)]
    {
        numbers.map_or(Ok(()), |numbers| key.set(numbers.into()))?;
    }
    match angle {
        Some(&[angle]) => body.angle.set(angle)?,
        Some(_) => return Err(Error::new("--angle-a and --angle-b take one angle")),
        None => {}
    }
    match scale {
        Some(_) if !body.is("mesh") => return Err(Error::new("--scale-a and --scale-b are for meshes only")),
        Some(&[factor]) => body.scale.set(ListOr::One(factor))?,
        Some(factors) => body.scale.set(ListOr::List(factors.into()))?,
        None => {}
    }
    Ok(body)
}

fn body(operand: &OsStr) -> Result<Body> {
    let path = Path::new(operand);
    let text = operand.to_str().filter(|_| !path.is_file()).unwrap_or_default().trim();
    match text.split_once(':') {
        _ if text == "point" => Ok(of_type("point", None)),
        Some(_) if text.starts_with('{') => parse_line(text.as_bytes()),
        Some(("hull", file)) => Ok(of_type("hull", Some(Path::new(file)))),
        // One letter before the colon is a Windows drive.
        Some((name, numbers)) if name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            shape(name, numbers)
        }
        None if SHAPES.contains(&text) => {
            Err(Error::new(format_args!("`{text}` needs its sizes after a colon; see `styk help distance`")))
        }
        _ if path.is_file() && styk_io::is_field_file(path) => Ok(of_type("field", Some(path))),
        _ => Ok(of_type("mesh", Some(path))),
    }
}

fn of_type(name: &str, file: Option<&Path>) -> Body {
    let mut body = Body::default();
    (body.kind.value, body.file.value) = (Some(name.into()), file.map(Into::into));
    body
}

fn shape(name: &str, numbers: &str) -> Result<Body> {
    if !SHAPES.contains(&name) {
        return Err(Error::new(format_args!(
            "unknown shape `{name}`; there are point, hull, {}",
            SHAPES.join(", ")
        )));
    }
    let (mut body, Numbers(numbers)) = (of_type(name, None), lengths(numbers).map_err(Error::new)?);
    let expected = |keys| Err(Error::new(format_args!("expected {name}:{keys}, with decimal points")));
    match (name, &*numbers) {
        ("box", _) => body.half_extents.value = Some(numbers),
        ("ellipsoid", _) => body.radii.value = Some(numbers),
        ("halfspace", _) => body.normal.value = Some(numbers),
        ("sphere" | "circle", &[radius]) => body.radius.value = Some(radius),
        ("sphere" | "circle", _) => return expected("radius"),
        (_, &[radius, half_height]) => {
            (body.radius.value, body.half_height.value) = (Some(radius), Some(half_height))
        }
        _ => return expected("radius,half_height"),
    }
    Ok(body)
}

/// A list with commas between its numbers.
#[derive(Clone)]
struct Numbers(Vec<f64>);

fn lengths(text: &str) -> Result<Numbers, String> {
    text.split(',').map(number).collect::<Result<_, _>>().map(Numbers)
}

fn angles(text: &str) -> Result<Numbers, String> {
    let angle = |text: &str| match text.trim().strip_suffix("deg") {
        Some(degrees) => number(degrees).map(f64::to_radians),
        None => number(text),
    };
    text.split(',').map(angle).collect::<Result<_, _>>().map(Numbers)
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        format!("expected finite numbers with commas between them, found {}", quoted(text.as_bytes()))
    })
}
