//! The queries of `styk query`, listed in [`Kind::ALL`].

mod clash;
mod contacts;
mod deform;
pub mod proximity;
mod query;
mod rays;
mod robot_sweep;
mod sweep;

use std::panic::{self, AssertUnwindSafe};

use serde_json::json;
use serde_json::value::RawValue;
use styk::Counts;
use styk_io::json::{Error, Result};
use styk_io::scene::{Bodies, Files};
use styk_io::text::quoted;

pub use query::{Query, parse_line};

use crate::answer::Answer;

/// The keys that every query may have.
const COMMON_KEYS: &[&str] = &["id", "query", "volume", "arity", "build", "stats", "note", "expect"];

const ELEMENT_KEYS: &[&str] = &["start", "end", "thickness", "tolerance"];

/// A query's name, its own keys, and what answers it.
struct Kind<const D: usize>(
    &'static str,
    &'static [&'static str],
    fn(&Query, &Bodies<D>, &mut Answer) -> Result<()>,
);

impl<const D: usize> Kind<D> {
    const ALL: &'static [Self] = &[
        Kind("intersect", &["a", "b", "budget"], proximity::intersect),
        Kind("distance", &["a", "b", "accuracy", "max_distance", "signed", "budget"], proximity::distance),
        Kind("within", &["a", "b", "distance"], proximity::within),
        Kind("pairs", &["a", "b"], proximity::pairs),
        Kind("self_pairs", &["a"], deform::self_pairs),
        Kind("near_pairs", &["a", "b", "distance"], deform::near_pairs),
        Kind("vertex_face", ELEMENT_KEYS, deform::vertex_face),
        Kind("edge_edge", ELEMENT_KEYS, deform::edge_edge),
        Kind("deform", &["a", "all", "check_start", "thickness", "tolerance"], deform::deform),
        Kind("raycast", &["a", "origin", "direction", "max_time", "faces"], rays::raycast),
        Kind("sweep", &["a", "b", "tolerance", "clearance", "ignore_parting", "max_steps"], sweep::answer),
        Kind("clash", clash::KEYS, clash::answer),
        Kind("project", &["a", "point"], rays::project),
        Kind("contacts", &["a", "b", "max_distance", "accuracy"], contacts::manifolds),
        Kind("deepest_point", &["a", "b"], proximity::deepest_point),
        Kind("separating_axis", &["a", "b"], contacts::separating_axis),
        Kind("robot_sweep", robot_sweep::KEYS, robot_sweep::answer),
        Kind("info", &["a"], info),
    ];

    fn named(name: &str) -> Result<&'static Self> {
        Self::ALL.iter().find(|kind| kind.0 == name).ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|kind| kind.0)).join(", ");
            Error::new(format_args!("{} is unknown; there are {names}", quoted(name.as_bytes())))
        })
    }
}

/// The line of output for a line of input: `Ok` with an answer, or `Err` with a report of the error.
pub fn answer_line(number: u64, text: &[u8], files: &Files) -> Result<Vec<u8>, Vec<u8>> {
    let attempt = AssertUnwindSafe(|| answer(&parse_line(text)?, files));
    let bug = |_| Err(Error::new("internal error; please report this line as a bug"));
    let outcome = panic::catch_unwind(attempt).unwrap_or_else(bug);
    files.take_warnings().iter().for_each(crate::error::warn);
    outcome.map_err(|error| {
        let mut report = answer_with(query::id_of(text));
        report.put("line", number);
        report.put("error", error.to_string());
        report.into_line()
    })
}

fn answer_with(id: Option<&RawValue>) -> Answer {
    let mut answer = Answer::new();
    answer.put_some("id", id);
    answer
}

fn answer(query: &Query, files: &Files) -> Result<Vec<u8>> {
    let (layout, mut answer) = (query.layout()?, answer_with(query.id.value.as_deref()));
    let (answered, counts) = Counts::of(|| match query.is_planar() {
        true => dispatch(query, &Bodies::in_plane(files), &mut answer),
        false => dispatch(query, &Bodies::in_space(files, layout), &mut answer),
    });
    if query.stats.value == Some(true) {
        let stats = json!({
            "volume_updates": counts.volume_updates,
            "volume_tests": counts.volume_tests,
            "primitive_tests": counts.primitive_tests,
        });
        answer.put("stats", stats);
    }
    answered.map(|()| answer.into_line())
}

fn dispatch<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let Kind(_, keys, run) = query.query.read(|name| Kind::named(name))?;
    query.allow_keys(&[keys, COMMON_KEYS])?;
    run(query, bodies, answer)
}

fn info<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let (mesh, vertices) = deform::posed_mesh(&query.a, bodies)?;
    crate::measures::Measures::of(&vertices, mesh.triangles(), mesh.volume()).put(answer);
    Ok(())
}
