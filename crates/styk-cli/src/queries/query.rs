//! A query as JSON describes it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use styk::Layout;
use styk::budget::Budget;
use styk_io::json::{self, Entries, Error, Key, ListOr, Result, length, whole};
use styk_io::scene::{Bodies, Body, Placed};
use styk_io::{Unit, json_object};

json_object! {
    /// The keys of all queries. Each kind allows its own.
    pub struct Query {
        id: Box<RawValue>,
        query: String,
        a: Box<Body>,
        b: Box<Body>,
        accuracy: f64,
        max_distance: f64,
        signed: bool,
        distance: f64,
        budget: Limits,
        origin: Vec<f64>,
        direction: Vec<f64>,
        max_time: f64,
        faces: String,
        point: Vec<f64>,
        tolerance: f64,
        clearance: f64,
        ignore_parting: bool,
        max_steps: f64,
        start: Vec<Vec<f64>>,
        end: Vec<Vec<f64>>,
        thickness: f64,
        all: bool,
        check_start: bool,
        parts: Vec<Body>,
        touch: f64,
        urdf: String,
        srdf: String,
        xacro_args: Entries<String>,
        collada_unit: String,
        gltf_up: String,
        lock: Entries<f64>,
        from_state: String,
        to_state: String,
        allow_touch: bool,
        facets: bool,
        split: bool,
        unit: Unit,
        package_path: ListOr<PathBuf>,
        from: Entries<f64>,
        to: Entries<f64>,
        trajectory: Box<RawValue>,
        fixed: Entries<f64>,
        interpolation: String,
        wrap: String,
        moving: Box<RawValue>,
        obstacles: Vec<Body>,
        self_collision: bool,
        allow: Vec<Vec<String>>,
        forbid: Vec<Vec<String>>,
        attached: Vec<Body>,
        self_clearance: f64,
        pair_clearances: Vec<PairRule>,
        resting: Vec<PairRule>,
        volume: String,
        arity: f64,
        build: String,
        stats: bool,
        note: IgnoredAny,
        expect: IgnoredAny,
    }
}

json_object! {
    pub struct Limits {
        tests: f64,
        seconds: f64,
    }
}

json_object! {
    pub struct PairRule {
        between: Vec<String>,
        clearance: f64,
        sink: Vec<f64>,
    }
}

impl Query {
    /// Whether any coordinates have two components, or any body's type exists only in 2D.
    pub fn is_planar(&self) -> bool {
        let vectors = [&self.origin, &self.direction, &self.point].into_iter().flat_map(|key| &key.value);
        let points = [&self.start, &self.end].into_iter().flat_map(|key| &key.value).flatten();
        let pair = [&self.a, &self.b].into_iter().flat_map(|key| key.value.as_deref());
        vectors.chain(points).any(|vector| vector.len() == 2)
            || pair.chain(self.parts.value.iter().flatten()).any(Body::is_planar)
    }

    /// The bodies `a` and `b`.
    pub fn pair<const D: usize>(&self, bodies: &Bodies<D>) -> Result<[Placed<D>; 2]> {
        Ok([self.a.read(|a| bodies.build(a, &[]))?, self.b.read(|b| bodies.build(b, &[]))?])
    }

    pub(super) fn layout(&self) -> Result<Layout> {
        let mut layout = Layout::new();
        choose(&self.volume, &mut layout.volume)?;
        choose(&self.arity, &mut layout.arity)?;
        choose(&self.build, &mut layout.build)?;
        Ok(layout)
    }

    pub(super) fn budget(&self) -> Result<Option<Budget>> {
        self.budget.optional(|limits| {
            let budget = limits.tests.optional(whole)?.map(Budget::tests);
            let Some(seconds) = limits.seconds.optional(length)? else {
                return budget.ok_or_else(|| Error::new("expected the key `tests` or `seconds`"));
            };
            let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
            Ok(budget.unwrap_or(Budget::UNLIMITED).or_time(time))
        })
    }
}

pub(super) fn choose<T: FromStr<Err = styk::Error>>(key: &Key<impl ToString>, choice: &mut T) -> Result<()> {
    if let Some(name) = &key.value {
        *choice = key.check(name.to_string().parse())?;
    }
    Ok(())
}

/// Reads a query or a body from one line.
pub fn parse_line<T: DeserializeOwned>(text: &[u8]) -> Result<T> {
    let text = str::from_utf8(text).map_err(|error| {
        Error::new(format_args!("column {}: not UTF-8; save the file as UTF-8", error.valid_up_to() + 1))
    })?;
    if text.trim_start().starts_with('[') {
        return Err(Error::new(
            "expected an object, found a list; write one query a line, with no brackets around them",
        ));
    }
    // The text is one line of its file, so serde_json's "line 1" would mislead.
    json::parse(text).map_err(|error| {
        let message = error.to_string().replace(" at line 1 column ", " at column ");
        Error::new(message.replace("JSON is cut short", "JSON is cut short (a query takes exactly one line)"))
    })
}

/// The `id` of a line that has failed, if the syntax is right up to there.
pub(super) fn id_of(text: &[u8]) -> Option<&RawValue> {
    let mut id = None;
    let _ = serde_json::Deserializer::from_slice(text).deserialize_map(IdFinder(&mut id));
    id
}

struct IdFinder<'a, 'de>(&'a mut Option<&'de RawValue>);

impl<'de> Visitor<'de> for IdFinder<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            *self.0 = self.0.or((key == "id").then_some(value));
        }
        Ok(())
    }
}
