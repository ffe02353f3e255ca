//! The time of impact of two moving bodies.

use styk::{Sweep, Swept};
use styk_io::json::{Result, length, whole};
use styk_io::scene::Bodies;

use super::Query;
use crate::answer::Answer;

pub(super) fn answer<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let (a, b) = (query.a.read(|a| bodies.build(a, &["to"]))?, query.b.read(|b| bodies.build(b, &["to"]))?);
    let (a, b) = (query.a.read(|it| bodies.motion(it, &a))?, query.b.read(|it| bodies.motion(it, &b))?);
    let swept = options(query)?.run(a, b)?;
    // A script that reads only `hit` and `time` must stay safe when the work runs out.
    answer.put("hit", !swept.is_free());
    match swept {
        Swept::Free => {}
        Swept::FreeUntil(time) => {
            answer.put("time", time);
            answer.put("certain", false);
        }
        Swept::Hit(impact) => {
            answer.put("time", impact.time);
            answer.put("distance", impact.distance);
            answer.put_vector("point_a", impact.point_a);
            answer.put_vector("point_b", impact.point_b);
            answer.put_vector("normal", impact.normal);
            answer.put_some("part_a", impact.part_a);
            answer.put_some("part_b", impact.part_b);
        }
    }
    Ok(())
}

fn options(query: &Query) -> Result<Sweep> {
    let options = query.ignore_parting.value.into_iter().fold(Sweep::new(), Sweep::ignore_parting);
    let options = query.tolerance.optional(length)?.into_iter().fold(options, Sweep::tolerance);
    let options = query.clearance.optional(length)?.into_iter().fold(options, Sweep::clearance);
    Ok(query.max_steps.optional(whole)?.into_iter().fold(options, Sweep::max_steps))
}
