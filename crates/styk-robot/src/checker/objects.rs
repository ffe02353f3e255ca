//! Obstacles and attached objects.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use styk::{BodyId, HeightField, Pose, Scene, Shape, Voxels};

use super::{Checker, check_length, check_position};
use crate::error::{MAX_COLLIDERS, MAX_VALUE, check_count, check_values};
use crate::proxy::{Cluster, LinkProxy, Sample};
use crate::{Error, Result, Warning};

#[derive(Clone)]
pub(super) struct Object {
    /// A compound is taken apart, so that its convex parts are treated as such, and so is a cloud that stands still.
    pub parts: Vec<Part>,
    /// The robot and the link that carry it.
    pub link: Option<[usize; 2]>,
    pub pose: Pose,
}

#[derive(Clone)]
pub(super) struct Part {
    pub proxy: Arc<LinkProxy>,
    /// In the object's frame.
    pub pose: Pose,
    /// How many poses were composed for that one, and the sum of their translations.
    pub levels: usize,
    pub length: f64,
}

impl Part {
    /// The same part, in the frame in which `outer` is given.
    fn inside(self, outer: &Frame) -> Result<Self> {
        let pose = if self.levels == 0 { outer.pose } else { outer.pose.compose(&self.pose)? };
        Ok(Self { pose, levels: self.levels + outer.levels, length: self.length + outer.length, ..self })
    }

    fn of_cluster(cluster: Cluster) -> Self {
        let (pose, length) = (cluster.pose, DVec3::from(cluster.pose.position()).length());
        Self { proxy: Arc::new(LinkProxy::of_cluster(cluster)), pose, levels: 1, length }
    }
}

/// The place of a member of a compound, with the fields of a [`Part`].
#[derive(Clone, Copy)]
struct Frame {
    pose: Pose,
    levels: usize,
    length: f64,
}

/// Prepares each mesh once, however many bodies share it.
#[derive(Default)]
struct Preparer {
    /// By where the vertices are, and whether the mesh is solid or hollow.
    meshes: HashMap<(usize, bool, bool), Arc<LinkProxy>>,
    is_attached: bool,
}

impl Preparer {
    fn parts(&mut self, shape: Shape) -> Result<Vec<Part>> {
        let whole = Frame { pose: Pose::IDENTITY, levels: 0, length: 0.0 };
        let (mut parts, mut pending) = (Vec::new(), vec![(shape, whole)]);
        while let Some((shape, frame)) = pending.pop() {
            let Some(members) = shape.compound_parts() else {
                for part in self.split(shape)? {
                    parts.push(part.inside(&frame)?);
                }
                continue;
            };
            check_count(
                "parts of one obstacle",
                parts.len() + pending.len() + members.len(),
                styk::MAX_BODIES,
            )?;
            for (member, local) in members.into_iter().rev() {
                check_position(local)?;
                let length = frame.length + DVec3::from(local.position()).length();
                let pose = frame.pose.compose(&local)?;
                pending.push((member, Frame { pose, levels: frame.levels + 1, length }));
            }
        }
        Ok(parts)
    }

    /// The parts of a shape that is no compound.
    fn split(&mut self, shape: Shape) -> Result<Vec<Part>> {
        if shape.as_voxels().is_some_and(Voxels::is_empty)
            || shape.as_height_field().is_some_and(HeightField::is_empty)
        {
            return Ok(Vec::new());
        }
        Ok(match (!self.is_attached).then(|| Cluster::all_of(&shape)).flatten() {
            Some(clusters) => clusters.into_iter().map(Part::of_cluster).collect(),
            None => vec![Part { proxy: self.proxy(shape)?, pose: Pose::IDENTITY, levels: 0, length: 0.0 }],
        })
    }

    fn proxy(&mut self, shape: Shape) -> Result<Arc<LinkProxy>> {
        let key = shape.as_mesh().map(|it| (it.vertices().as_ptr().addr(), it.is_solid(), it.is_hollow()));
        if let Some(known) = key.and_then(|key| self.meshes.get(&key)) {
            return Ok(known.clone());
        }
        let new = if self.is_attached { LinkProxy::of_attached } else { LinkProxy::of_obstacle };
        let proxy = Arc::new(new(shape)?);
        self.meshes.extend(key.map(|key| (key, proxy.clone())));
        Ok(proxy)
    }

    fn obstacle(&mut self, shape: Shape, pose: Pose) -> Result<Object> {
        check_position(pose)?;
        Ok(Object { parts: self.parts(shape)?, link: None, pose })
    }
}

impl Checker {
    /// Adds a body of any kind that stands still. A mesh is solid unless it is [hollow](styk::Mesh::hollow), or its
    /// holes have a twentieth of its area or more.
    pub fn add_obstacle(&mut self, name: &str, shape: impl Into<Shape>, pose: Pose) -> Result<()> {
        self.check_unused(name)?;
        let object = Preparer::default().obstacle(shape.into(), pose)?;
        self.edit().objects.insert(name.into(), object);
        Ok(())
    }

    /// What a user should be told about the obstacles and attached objects with these names: which are meshes with
    /// large holes, and were made neither solid nor hollow.
    pub fn obstacle_warning<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<Warning> {
        let is_open = |object: &Object| object.parts.iter().any(|it| it.proxy.is_open());
        let open = names.into_iter().filter(|&name| self.objects.get(name).is_some_and(is_open));
        let obstacles = Vec::from_iter(open.map(String::from));
        (!obstacles.is_empty()).then_some(Warning::OpenMeshes { obstacles })
    }

    /// Adds every body of a scene, as it is now, as an obstacle with the name that `name` gives it.
    pub fn add_scene(&mut self, scene: &Scene, mut name: impl FnMut(BodyId) -> String) -> Result<()> {
        let (mut preparer, mut added) = (Preparer::default(), std::collections::BTreeMap::new());
        for (id, body) in scene.iter() {
            let (name, object) = (name(id), preparer.obstacle(scene.shape(id)?.clone(), body.pose())?);
            self.check_unused(&name)?;
            if added.insert(Arc::from(&*name), object).is_some() {
                return Err(Error::Duplicate { kind: "link or obstacle", name });
            }
        }
        self.edit().objects.append(&mut added);
        Ok(())
    }

    /// Fixes a body to a link, at `pose` in the link's frame.
    ///
    /// It is tested against everything but that link and those joined to it rigidly. Use [`Self::allow`] for
    /// the fingers that hold it.
    #[doc(alias("attached collision object"))]
    pub fn attach(&mut self, name: &str, link: &str, shape: impl Into<Shape>, pose: Pose) -> Result<()> {
        self.check_unused(name)?;
        let unknown = || Error::unknown("link", link, self.links.keys().map(|name| &**name));
        let link = Some(*self.links.get(link).ok_or_else(unknown)?);
        check_position(pose)?;
        let parts = self.carried_parts(name, shape.into())?;
        self.edit().objects.insert(name.into(), Object { parts, link, pose });
        Ok(())
    }

    /// Gives an obstacle or an attached object another shape. It keeps its pose, and the rules for its pairs.
    pub fn set_shape(&mut self, name: &str, shape: impl Into<Shape>) -> Result<()> {
        self.check_is_object(name)?;
        let parts = match self.objects[name].link {
            Some(_) => self.carried_parts(name, shape.into())?,
            None => Preparer::default().parts(shape.into())?,
        };
        self.edit().objects.entry(name.into()).and_modify(|object| object.parts = parts);
        Ok(())
    }

    /// Makes an obstacle of a sensor's points, each a ball of this `radius`, with the sensor at `pose`.
    ///
    /// Call it for each frame: an obstacle of that name is replaced, and keeps the rules for its pairs. There may
    /// be no points, and those with a NaN or an infinity are passed over.
    #[doc(alias("point cloud", "depth camera"))]
    pub fn set_points(&mut self, name: &str, points: &[[f64; 3]], radius: f64, pose: Pose) -> Result<()> {
        let (sample, mut kept) =
            (Sample::Ball(check_length("radius", radius)?), Vec::with_capacity(points.len()));
        for (number, &point) in points.iter().enumerate() {
            if DVec3::from(point).abs().cmple(DVec3::splat(MAX_VALUE)).all() {
                kept.push(point.into());
            } else if DVec3::from(point).is_finite() {
                check_values(&point, || format!("point {number}"))?;
            }
        }
        self.set_samples(name, kept, sample, pose)
    }

    /// As [`Self::set_points`], for the occupied cells of a map. They are numbered as for [`Shape::voxels`].
    #[doc(alias("octomap", "occupancy grid"))]
    pub fn set_voxels(&mut self, name: &str, cells: &[[i32; 3]], size: f64, pose: Pose) -> Result<()> {
        let sample = Sample::Voxel(check_length("size of a voxel", size)?);
        self.set_samples(name, cells.iter().map(|cell| cell.map(f64::from).into()).collect(), sample, pose)
    }

    fn set_samples(&mut self, name: &str, places: Vec<DVec3>, sample: Sample, pose: Pose) -> Result<()> {
        if self.objects.get(name).is_none_or(|object| object.link.is_some()) {
            self.check_unused(name)?;
        }
        check_position(pose)?;
        check_count("points or voxels", places.len(), styk::MAX_BODIES)?;
        let parts = Cluster::all(places, sample).into_iter().map(Part::of_cluster).collect();
        self.edit().objects.insert(name.into(), Object { parts, link: None, pose });
        Ok(())
    }

    /// Moves an obstacle in the world, or an attached object in its link's frame.
    pub fn set_pose(&mut self, name: &str, pose: Pose) -> Result<()> {
        check_position(pose)?;
        self.check_is_object(name)?;
        self.edit().objects.entry(name.into()).and_modify(|object| object.pose = pose);
        Ok(())
    }

    /// Takes an obstacle or an attached object away, with the rules for its pairs.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.check_is_object(name)?;
        self.edit().objects.remove(name);
        self.forget_rules(name);
        Ok(())
    }

    /// The parts of an attached object, which take the place of any that it has.
    fn carried_parts(&self, name: &str, shape: Shape) -> Result<Vec<Part>> {
        let parts = Preparer { is_attached: true, ..Preparer::default() }.parts(shape)?;
        if parts.iter().any(|part| part.proxy.extent.is_none()) {
            return Err(Error::Unbounded { name: name.into() });
        }
        let others = self.moving_colliders() - self.objects.get(name).map_or(0, |old| old.parts.len());
        check_count("colliders", others + parts.len(), MAX_COLLIDERS)?;
        Ok(parts)
    }

    fn check_is_object(&self, name: &str) -> Result<()> {
        match self.objects.contains_key(name) {
            true => Ok(()),
            false => Err(Error::unknown(
                "obstacle or attached object",
                name,
                self.objects.keys().map(|name| &**name),
            )),
        }
    }
}
