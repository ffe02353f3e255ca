//! Queries on the elements of meshes: self-intersection, proximity and continuous collision.

use styk::deform::{Deformable, Detector, Impact, NearPair};
use styk::{Feature, Mesh};
use styk_io::json::{Key, Result, array, length, vector};
use styk_io::scene::{Bodies, Body};

use super::Query;
use super::contacts::feature;
use crate::answer::Answer;

pub(super) fn self_pairs<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let pairs = query.a.read(|a| bodies.only_in_space()?.build_mesh(a, &[]))?.0.self_pairs();
    answer.put("count", pairs.len());
    answer.put("pairs", pairs);
    Ok(())
}

pub(super) fn near_pairs<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let surface = |key| {
        let (mesh, vertices) = posed_mesh(key, bodies)?;
        key.check(Deformable::surface(&vertices, mesh.triangles()))
    };
    let (a, limit) = (surface(&query.a)?, query.distance.read(length)?);
    let pairs = query.distance.check(match query.b.value {
        Some(_) => a.near_pairs_with(&surface(&query.b)?, limit),
        None => a.near_pairs(limit),
    })?;
    answer.put("count", pairs.len());
    answer.put_list("pairs", pairs.iter().map(near_pair));
    Ok(())
}

pub(super) fn vertex_face<const D: usize>(query: &Query, _: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    put_time(answer, detector(query)?.vertex_face(points::<D>(&query.start)?, points(&query.end)?)?);
    Ok(())
}

pub(super) fn edge_edge<const D: usize>(query: &Query, _: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    put_time(answer, detector(query)?.edge_edge(points::<D>(&query.start)?, points(&query.end)?)?);
    Ok(())
}

pub(super) fn deform<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let (bodies, detector, wants_all) =
        (bodies.only_in_space()?, detector(query)?, query.all.value == Some(true));
    // One pose holds for both ends, so it changes no contact.
    let (mesh, _) = query.a.read(|a| bodies.build_mesh(a, &["to"]))?;
    let start = query.a.check(Deformable::surface(mesh.vertices(), mesh.triangles()))?;
    let motion = query.a.read(|a| a.to.check(start.moving_to(&bodies.end_vertices(a, &mesh)?)))?;

    let impacts = if wants_all { detector.all(&motion) } else { Vec::from_iter(detector.first(&motion)) };
    put_time(answer, impacts.first().map(|first| first.time));
    answer.put_some("elements", impacts.first().map(|first| first.elements.map(feature)));
    if query.check_start.value == Some(true) {
        answer.put("start_crossings", start.self_pairs().len());
    }
    if wants_all {
        put_all(answer, &impacts);
    }
    Ok(())
}

/// A mesh body, and its vertices in world coordinates.
pub(super) fn posed_mesh<const D: usize>(
    key: &Key<Box<Body>>,
    bodies: &Bodies<D>,
) -> Result<(Mesh, Vec<[f64; 3]>)> {
    let (mesh, pose) = key.read(|body| bodies.only_in_space()?.build_mesh(body, &[]))?;
    let vertices = mesh.vertices().iter().map(|&vertex| pose.transform(vertex)).collect();
    Ok((mesh, vertices))
}

fn points<const D: usize>(key: &Key<Vec<Vec<f64>>>) -> Result<[[f64; D]; 4]> {
    key.read(|points| array(points, "points", vector))
}

fn detector(query: &Query) -> Result<Detector> {
    let (thickness, tolerance) = (query.thickness.optional(length)?, query.tolerance.optional(length)?);
    let detector =
        query.thickness.check(thickness.into_iter().try_fold(Detector::new(), Detector::thickness))?;
    query.tolerance.check(tolerance.into_iter().try_fold(detector, Detector::tolerance))
}

fn near_pair(near: &NearPair) -> Answer {
    let mut answer = Answer::new();
    answer.put("elements", near.elements.map(feature));
    answer.put("distance", near.distance);
    answer.put("weights", near.weights);
    answer.put_points(near.points);
    answer.put_vector("normal", near.normal);
    answer
}

fn put_time(answer: &mut Answer, time: Option<f64>) {
    answer.put("hit", time.is_some());
    answer.put_some("time", time);
}

fn put_all(answer: &mut Answer, impacts: &[Impact]) {
    let (mut vertex_face, mut edge_edge) = (Vec::new(), Vec::new());
    for &Impact { time, elements, .. } in impacts {
        match elements {
            [Feature::Vertex(vertex), Feature::Face(face)] => vertex_face.push((vertex, face, time)),
            [Feature::Edge(a, b), Feature::Edge(c, d)] => edge_edge.push((a, b, c, d, time)),
            _ => unreachable!("a surface meets itself in no other way"),
        }
    }
    answer.put("vertex_face", vertex_face);
    answer.put("edge_edge", edge_edge);
}
