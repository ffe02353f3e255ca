//! Many bodies, with a tree over them.

use std::sync::atomic::{AtomicU64, Ordering};

use styk::{BodyId, Groups, MAX_BODIES, Scene};

use crate::answers::{styk_body_id, styk_gap, styk_impact, styk_ray_hit, styk_sweep_options, sweep_of};
use crate::handles::{Handle, Kind, Object};
use crate::input::{array, given};
use crate::output::{handle, list, one, put_with};
use crate::pose::styk_pose;
use crate::queries::ray_of;
use crate::shape::{Posed, owned, styk_body};
use crate::status::{Error, Result, call, styk_status};

/// The handle of a scene: many bodies, with a tree over them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_scene {
    pub id: u64,
}

/// Two bodies of a scene. After an error, both are 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_body_pair {
    pub a: styk_body_id,
    pub b: styk_body_id,
}

/// The mask that leaves no group out.
#[allow(dead_code)]
pub const STYK_ALL_GROUPS: u32 = 0xffff_ffff;

/// A `BodyId` cannot be made from bits, so C has numbers of its own: the index, over a serial number.
#[derive(Default)]
struct Numbered {
    scene: Scene,
    /// The latest body at each index.
    ids: Vec<(styk_body_id, BodyId)>,
}

// SAFETY: it is the one type of this kind.
unsafe impl Object for Numbered {
    const KIND: Kind = Kind::Scene;
}

const SERIAL_BITS: u32 = u64::BITS - MAX_BODIES.ilog2();

impl Numbered {
    fn enter(&mut self, id: BodyId) -> styk_body_id {
        static INSERTIONS: AtomicU64 = AtomicU64::new(0);
        let serial = 1 + INSERTIONS.fetch_add(1, Ordering::Relaxed) % ((1 << SERIAL_BITS) - 1);
        let entry = ((id.index() as u64) << SERIAL_BITS | serial, id);
        match self.ids.get_mut(id.index()) {
            Some(old) => *old = entry,
            None => self.ids.push(entry),
        }
        entry.0
    }

    /// The scene itself refuses a body that was removed.
    #[inline(always)]
    fn id(&self, number: styk_body_id) -> Result<BodyId> {
        match self.ids.get((number >> SERIAL_BITS) as usize) {
            Some(&(latest, id)) if latest == number => Ok(id),
            _ => Err(Error::argument("id", "the body was removed, or is not of this scene")),
        }
    }

    #[inline(always)]
    fn number(&self, id: BodyId) -> styk_body_id {
        self.ids[id.index()].0
    }
}

impl styk_scene {
    #[inline(always)]
    fn handle(self) -> Handle<Numbered> {
        Handle::new("scene", self.id)
    }

    #[inline(always)]
    fn with_body<R>(
        self,
        body: Option<&styk_body>,
        work: impl FnOnce(&Numbered, Posed) -> Result<R>,
    ) -> Result<R> {
        let (body, mut spare) = (given("body", body)?, None);
        let pose = body.pose.checked("body", &mut spare)?;
        self.handle().read_with(body.shape.handle("body"), |it, stored| work(it, Posed(&stored.shape, pose)))
    }
}

/// An empty scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_new(scene: *mut styk_scene) -> styk_status {
    unsafe { handle(scene, || Ok(Numbered::default())) }
}

/// Frees a scene, once the calls that are using it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn styk_scene_free(scene: styk_scene) -> styk_status {
    call(|| scene.handle().free())
}

/// Adds a body, which is in every group and meets every group.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_insert(
    scene: styk_scene,
    body: Option<&styk_body>,
    id: *mut styk_body_id,
) -> styk_status {
    unsafe {
        one(id, &0, |out| {
            let (shape, pose) = owned("body", body)?;
            scene.handle().edit(|it| {
                let id = it.scene.insert(shape, pose)?;
                out.put(it.enter(id))
            })
        })
    }
}

/// Takes a body out.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_scene_remove(scene: styk_scene, id: styk_body_id) -> styk_status {
    call(|| scene.handle().edit(|it| Ok(it.scene.remove(it.id(id)?).map(drop)?)))
}

/// Moves a body.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_scene_set_pose(
    scene: styk_scene,
    id: styk_body_id,
    pose: Option<&styk_pose>,
) -> styk_status {
    call(|| scene.handle().edit(|it| Ok(it.scene.set_pose(it.id(id)?, given("pose", pose)?.get("pose")?)?)))
}

/// Moves `ids[count]` to `poses[count]` in one edit. After an error, none has moved.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_set_poses(
    scene: styk_scene,
    ids: *const styk_body_id,
    poses: *const styk_pose,
    count: usize,
) -> styk_status {
    call(|| {
        let moves = unsafe { array("ids", ids, count)?.iter().zip(array("poses", poses, count)?) };
        scene.handle().edit(|it| {
            for (index, (&id, pose)) in moves.clone().enumerate() {
                let checked = it.id(id).and_then(|id| Ok(it.scene.shape(id)?)).and_then(|_| pose.get("pose"));
                checked.map_err(|error| error.at("item", index))?;
            }
            moves
                .into_iter()
                .try_for_each(|(&id, pose)| Ok(it.scene.set_pose(it.id(id)?, pose.get("pose")?)?))
        })
    })
}

/// Sets a body's groups, a bit for each. Two bodies form a pair only if each is in a group of the other's mask.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_scene_set_groups(
    scene: styk_scene,
    id: styk_body_id,
    member_of: u32,
    mask: u32,
) -> styk_status {
    call(|| scene.handle().edit(|it| Ok(it.scene.set_groups(it.id(id)?, Groups::new(member_of, mask))?)))
}

/// Leaves a pair out of the lists of pairs, or lets it in again.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn styk_scene_set_ignored(
    scene: styk_scene,
    a: styk_body_id,
    b: styk_body_id,
    is_ignored: bool,
) -> styk_status {
    call(|| scene.handle().edit(|it| Ok(it.scene.set_ignored(it.id(a)?, it.id(b)?, is_ignored)?)))
}

/// Lists the pairs that are at most `distance` apart, sorted. With 0 they are those that intersect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_pairs_within(
    scene: styk_scene,
    distance: f64,
    pairs: *mut styk_body_pair,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list((pairs, capacity, count), &styk_body_pair { a: 0, b: 0 }, |out| {
            scene.handle().read(|it| {
                let pairs = it.scene.pairs_within(distance)?;
                out.extend(pairs.iter().map(|&[a, b]| styk_body_pair { a: it.number(a), b: it.number(b) }))
            })
        })
    }
}

/// Lists the bodies in a group of `mask` that are at most `distance` from this one, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_bodies_within(
    scene: styk_scene,
    body: Option<&styk_body>,
    distance: f64,
    mask: u32,
    ids: *mut styk_body_id,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list((ids, capacity, count), &0, |out| {
            scene.with_body(body, |it, body| {
                let found = it.scene.view().in_groups(mask).bodies_within(body, distance)?;
                out.extend(found.iter().map(|&id| it.number(id)))
            })
        })
    }
}

/// The nearest body in a group of `mask`, which is side b. With none, the distance is infinity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_nearest(
    scene: styk_scene,
    body: Option<&styk_body>,
    mask: u32,
    gap: *mut styk_gap,
) -> styk_status {
    unsafe {
        one(gap, &styk_gap::FAILED, |out| {
            scene.with_body(body, |it, body| match &it.scene.view().in_groups(mask).nearest(body) {
                Some((id, found)) => out.put(styk_gap::of(it.number(*id), found)),
                None => out.put(styk_gap::beyond(f64::INFINITY)),
            })
        })
    }
}

/// As styk_raycast, for the first body in a group of `mask`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_raycast(
    scene: styk_scene,
    origin: *const f64,
    direction: *const f64,
    max_time: f64,
    mask: u32,
    hit: *mut styk_ray_hit,
) -> styk_status {
    unsafe {
        one(hit, &styk_ray_hit::FAILED, |out| {
            scene.handle().read(|it| {
                let found = it.scene.view().in_groups(mask).raycast(&ray_of(origin, direction, max_time)?);
                out.put(styk_ray_hit::of(found.as_ref().map(|(id, hit)| (it.number(*id), hit))))
            })
        })
    }
}

/// As styk_sweep, for the first body in a group of `mask`, which is side b. The scene stands still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_scene_sweep(
    scene: styk_scene,
    body: Option<&styk_body>,
    end: Option<&styk_pose>,
    mask: u32,
    options: Option<&styk_sweep_options>,
    impact: *mut styk_impact,
) -> styk_status {
    unsafe {
        one(impact, &styk_impact::FAILED, |out| {
            scene.with_body(body, |it, body| {
                let spare = &mut None;
                let moving = body.moving_to(given("end", end)?.checked("end", spare)?);
                let swept = it
                    .scene
                    .view()
                    .in_groups(mask)
                    .sweep_with(moving, sweep_of(options)?.unwrap_or_default());
                put_with(&swept, |swept| out.put(styk_impact::of(swept, |(id, hit)| (it.number(*id), hit))))
            })
        })
    }
}
