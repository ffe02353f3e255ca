//! Which parts overlap, touch or come too near?

use styk::clash::{Check, Finding};
use styk_io::json::{Result, length};
use styk_io::scene::{Bodies, Scene};

use super::Query;
use crate::answer::Answer;
use crate::clash::json;

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let check = Check::new().clearance(query.clearance.optional(length)?.unwrap_or(0.0));
    let check = query.touch.optional(length)?.into_iter().fold(check, Check::touch);
    let scene = Scene::of_parts(&query.parts, &bodies.only_in_space()?)?;
    let findings = check.run(&scene.parts)?;
    let listed = |found: &Finding| json::finding(found, found.parts.map(|part| scene.names[part].as_str()));
    answer.put_list("findings", findings.iter().map(listed));
    let open = scene.names.iter().zip(&scene.parts).filter(|(_, (shape, _))| !shape.is_closed());
    answer.put("open_parts", Vec::from_iter(open.map(|(name, _)| name)));
    Ok(())
}
