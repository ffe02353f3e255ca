//! Which parts overlap, touch or come too near?

use styk_io::clash::{Check, Parts};
use styk_io::json::{Error, Result, length};
use styk_io::scene::{Bodies, Scene};

use super::Query;
use crate::answer::Answer;

pub(super) const KEYS: &[&str] = &["parts", "unit", "touch", "clearance", "allow_touch", "facets", "split"];

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let mut check = Check::default();
    check.clearance = query.clearance.optional(length)?.map(Into::into);
    check.touch = query.touch.optional(length)?.map(Into::into);
    [check.allow_touch, check.facets, check.split] =
        [&query.allow_touch, &query.facets, &query.split].map(|key| key.value == Some(true));
    let mut scene = Scene::of_parts(&query.parts, &bodies.only_in_space()?)?;
    scene.unit = query.unit.value;
    let report = Parts::of_scene(scene).and_then(|parts| check.run(parts)).map_err(Error::new)?;
    answer.put("failures", report.failures());
    answer.put("findings", &report.findings);
    answer.put("open_parts", report.open_parts());
    for (key, sentences) in [("unchecked", &report.unchecked), ("warnings", &report.notes)] {
        if !sentences.is_empty() {
            answer.put(key, sentences);
        }
    }
    Ok(())
}
