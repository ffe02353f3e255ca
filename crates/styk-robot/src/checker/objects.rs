//! Obstacles and attached objects.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use styk::{BodyId, Pose, Scene, Shape};

use super::{Checker, check_position};
use crate::error::{MAX_COLLIDERS, check_count};
use crate::proxy::LinkProxy;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Object {
    /// A compound is taken apart, so that its convex parts are treated as such.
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

/// Prepares each mesh once, however many bodies share it. The key is where its vertices are.
#[derive(Default)]
struct Preparer(HashMap<usize, Arc<LinkProxy>>);

impl Preparer {
    fn parts(&mut self, shape: Shape) -> Result<Vec<Part>> {
        let (mut parts, mut pending) = (Vec::new(), vec![(shape, Pose::IDENTITY, 0, 0.0)]);
        while let Some((shape, pose, levels, length)) = pending.pop() {
            let Some(members) = shape.compound_parts() else {
                parts.push(Part { proxy: self.proxy(shape)?, pose, levels, length });
                continue;
            };
            check_count(
                "parts of one obstacle",
                parts.len() + pending.len() + members.len(),
                styk::MAX_BODIES,
            )?;
            for (member, local) in members.into_iter().rev() {
                check_position(local)?;
                let length = length + DVec3::from(local.position()).length();
                pending.push((member, pose.compose(&local)?, levels + 1, length));
            }
        }
        Ok(parts)
    }

    fn proxy(&mut self, shape: Shape) -> Result<Arc<LinkProxy>> {
        let key = shape.as_mesh().map(|mesh| mesh.vertices().as_ptr().addr());
        if let Some(known) = key.and_then(|key| self.0.get(&key)) {
            return Ok(known.clone());
        }
        let proxy = Arc::new(LinkProxy::new(shape)?);
        self.0.extend(key.map(|key| (key, proxy.clone())));
        Ok(proxy)
    }

    fn obstacle(&mut self, shape: Shape, pose: Pose) -> Result<Object> {
        check_position(pose)?;
        Ok(Object { parts: self.parts(shape)?, link: None, pose })
    }
}

impl Checker {
    /// Adds a body of any kind that stands still. A mesh is a surface unless it is [solid](styk::Mesh::solid).
    pub fn add_obstacle(&mut self, name: &str, shape: impl Into<Shape>, pose: Pose) -> Result<()> {
        self.check_unused(name)?;
        let object = Preparer::default().obstacle(shape.into(), pose)?;
        self.edit().objects.insert(name.into(), object);
        Ok(())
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
        let object = Object { link, ..Preparer::default().obstacle(shape.into(), pose)? };
        if object.parts.iter().any(|part| part.proxy.extent.is_none()) {
            return Err(Error::Unbounded { name: name.into() });
        }
        check_count("colliders", self.moving_colliders() + object.parts.len(), MAX_COLLIDERS)?;
        self.edit().objects.insert(name.into(), object);
        Ok(())
    }

    /// Moves an obstacle in the world, or an attached object in its link's frame.
    pub fn set_pose(&mut self, name: &str, pose: Pose) -> Result<()> {
        check_position(pose)?;
        self.check_is_object(name)?;
        self.edit().objects.entry(name.into()).and_modify(|object| object.pose = pose);
        Ok(())
    }

    /// Takes an obstacle or an attached object away, with the pairs that were allowed for it.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.check_is_object(name)?;
        self.edit().objects.remove(name);
        self.allowed.retain(|pair| pair.iter().all(|member| &**member != name));
        Ok(())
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
