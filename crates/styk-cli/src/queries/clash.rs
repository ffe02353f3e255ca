//! Which parts overlap, touch or come too near?

use styk_io::clash::{Check, Parts};
use styk_io::json::{Error, Result, length};
use styk_io::scene::{Bodies, Scene};

use super::Query;
use crate::answer::Answer;

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let mut check = Check::default();
    check.clearance = query.clearance.optional(length)?.map(Into::into);
    check.touch = query.touch.optional(length)?.map(Into::into);
    let scene = Scene::of_parts(&query.parts, &bodies.only_in_space()?)?;
    let report = check.run(Parts::new(scene.names.into_iter().zip(scene.parts))).map_err(Error::new)?;
    answer.put("findings", &report.findings);
    answer.put("open_parts", report.open_parts());
    Ok(())
}
