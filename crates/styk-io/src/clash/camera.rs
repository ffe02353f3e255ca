//! From where a finding can be seen.

use glam::DVec3;
use styk::{BodyId, Ray, Scene, Shape};

use super::{Finding, Part};

/// The camera looks along a diagonal, and downwards if it can.
const DIRECTION: DVec3 = DVec3::new(-2.0 / 3.0, 2.0 / 3.0, -1.0 / 3.0);

/// It is this many radii from what it shows, or else this share of the way to the part that would hide it.
const RADII_AWAY: f64 = 4.0;
const SHARE_OF_ROOM: f64 = 0.8;

/// Of the smaller part's radius: the least that it shows.
const LEAST_SHOWN: f64 = 0.25;

/// How often its distance is doubled to get out of the parts.
const DOUBLINGS: u32 = 10;

pub(super) struct Cameras<'a> {
    parts: &'a [Part],
    scene: Scene,
    bodies: Vec<BodyId>,
}

impl<'a> Cameras<'a> {
    pub fn new(parts: &'a [Part]) -> styk::Result<Self> {
        let mut scene = Scene::new();
        let solid =
            |shape: &Shape| shape.as_mesh().map_or_else(|| shape.clone(), |it| it.clone().solid().into());
        let bodies = parts.iter().map(|part| scene.insert(solid(&part.shape), part.pose));
        let bodies = bodies.collect::<styk::Result<_>>()?;
        scene.refresh();
        Ok(Self { parts, scene, bodies })
    }

    /// The eye and its direction. The eye is in no part, and no third part is in its way if that can be helped.
    pub fn of(&self, finding: &Finding) -> (DVec3, DVec3) {
        let (target, wanted) = (DVec3::from(finding.location), RADII_AWAY * self.radius(finding));
        let sign = |number: u32| DVec3::from([1, 2, 4].map(|bit| if number & bit == 0 { 1.0 } else { -1.0 }));
        let directions = (0..8).map(|number| DIRECTION * sign(number));
        let mut near = Vec::from_iter(directions.clone().map(|it| (self.room(finding, -it, wanted), it)));
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let far =
            (0..=DOUBLINGS).flat_map(|n| directions.clone().map(move |it| (wanted * f64::from(1 << n), it)));
        let mut views = near.into_iter().chain(far).map(|(away, it)| (target - it * away, it));
        views.find(|&(eye, _)| self.is_outside(eye)).unwrap_or((target - DIRECTION * wanted, DIRECTION))
    }

    fn radius(&self, finding: &Finding) -> f64 {
        let radii = finding.numbers.iter().filter_map(|&part| Some(self.parts[part].bounding_ball()?.1));
        let least = radii.reduce(f64::min).map(|it| LEAST_SHOWN * it);
        let sizes = [finding.sites.first().map(|site| site.radius), least, finding.distance];
        sizes.into_iter().flatten().fold(0.0, f64::max)
    }

    /// How far the eye can go from the finding. A part that holds the finding hides it from everywhere.
    fn room(&self, finding: &Finding, outwards: DVec3, wanted: f64) -> f64 {
        let ray = Ray::new(finding.location, outwards).and_then(|ray| ray.max_time(wanted / SHARE_OF_ROOM));
        let pair = finding.numbers.map(|part| self.bodies[part]);
        let hits = ray.map(|ray| self.scene.view().exclude(&pair).raycast_all(&ray)).unwrap_or_default();
        let mut distances = hits.iter().map(|(_, hit)| SHARE_OF_ROOM * hit.time);
        distances.find(|&distance| distance > finding.touch).unwrap_or(wanted)
    }

    fn is_outside(&self, eye: DVec3) -> bool {
        Ray::new(eye, DVec3::Z)
            .and_then(|ray| ray.max_time(0.0))
            .is_ok_and(|it| self.scene.raycast(&it).is_none())
    }
}
