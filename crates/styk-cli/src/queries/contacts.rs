//! Contact manifolds, and the separating axis test.

use serde::Serialize;
use styk::{Contact, Feature, Manifold};
use styk_io::json::{Result, length};
use styk_io::scene::Bodies;

use super::Query;
use crate::answer::Answer;

pub(super) fn manifolds<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let options = styk::Query::new().max_distance(query.max_distance.optional(length)?.unwrap_or(0.0));
    let options = query.accuracy.optional(length)?.into_iter().fold(options, styk::Query::accuracy);
    let ([a, b], mut manifolds) = (query.pair(bodies)?, Vec::new());
    options.contacts_into(a.body(), b.body(), &mut manifolds)?;
    answer.put_list("manifolds", manifolds.iter().map(manifold));
    Ok(())
}

pub(super) fn separating_axis<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let [a, b] = query.pair(bodies)?;
    let best = styk::separating_axis(a.body(), b.body())?;
    answer.put("separation", best.separation);
    answer.put_vector("axis", best.axis);
    answer.put("feature_a", feature(best.feature_a));
    answer.put("feature_b", feature(best.feature_b));
    Ok(())
}

fn manifold<const D: usize>(manifold: &Manifold<D>) -> Answer {
    let mut answer = Answer::new();
    answer.put("normal", manifold.normal.as_slice());
    answer.put_list("contacts", manifold.contacts().iter().map(contact));
    answer
}

fn contact<const D: usize>(contact: &Contact<D>) -> Answer {
    let mut answer = Answer::new();
    answer.put("distance", contact.distance);
    answer.put("point_a", contact.point_a.as_slice());
    answer.put("point_b", contact.point_b.as_slice());
    answer.put("feature_a", feature(contact.id.feature_a));
    answer.put("feature_b", feature(contact.id.feature_b));
    answer.put_some("part_a", contact.id.part_a);
    answer.put_some("part_b", contact.id.part_b);
    answer
}

/// A feature as the query format writes it.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Element {
    Vertex(u32),
    Edge(u32, u32),
    Face(u32),
}

pub(super) fn feature(feature: Feature) -> Element {
    match feature {
        Feature::Vertex(number) => Element::Vertex(number),
        Feature::Edge(from, to) => Element::Edge(from, to),
        Feature::Face(number) => Element::Face(number),
    }
}
