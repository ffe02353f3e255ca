//! The compiled model: everything in a checker, in flat lists for queries. It is built by the first query after an
//! edit.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;
use styk::Pose;
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::LANES;

use super::Checker;

use super::objects::Object;
use super::obstacles::ObstacleTree;
use super::single::ProxyF32;
use crate::kinematics::single::ChainF32;
use crate::kinematics::{Chain, ROOT, Rigid};
use crate::model::Placement;
use crate::proxy::pair_table::PairTable;
use crate::proxy::{LinkProxy, Posed};

/// The error of posing an obstacle and finding its support point, in ε × its reach from the world's origin.
const ROUNDING_OF_OBSTACLE: f64 = 128.0;

/// One shape of a link, an attached object or an obstacle.
pub(crate) struct Piece {
    pub proxy: Arc<LinkProxy>,
    /// The number of its name.
    pub owner: usize,
    pub frame: usize,
    pub place: Place,
    /// In the frame.
    pub sphere: Sphere,
    tables: Vec<TableEntry>,
}

pub(crate) enum Place {
    Carried { offset: Rigid, robot: usize },
    Static { pose: Pose, rounding: f64 },
}

impl Piece {
    /// `place` takes a pose in the piece's frame to the frame that is wanted. For an obstacle that is the world.
    #[inline(always)]
    pub fn pose(&self, place: impl FnOnce(Rigid) -> Rigid) -> Pose {
        match self.place {
            Place::Carried { offset, .. } => place(offset).pose(),
            Place::Static { pose, .. } => pose,
        }
    }

    /// What an obstacle adds to the chain's bound on rounding.
    #[inline(always)]
    pub fn rounding(&self) -> f64 {
        if let Place::Static { rounding, .. } = self.place { rounding } else { 0.0 }
    }
}

/// The joint-pair table of a piece and an earlier one.
pub(crate) struct TableEntry {
    partner: usize,
    pub frames: [usize; 2],
    pub table: Arc<PairTable>,
}

#[derive(Default)]
pub(crate) struct Model {
    pub chain: Chain,
    /// Those that robots have or carry come first.
    pub pieces: Vec<Piece>,
    pub carried: usize,
    /// For each carried piece, the earlier ones that it is tested against: blocks of eight, each with a mask of
    /// lanes.
    pub partners: Vec<Vec<(usize, u8)>>,
    pub chain_f32: ChainF32,
    /// For each carried piece.
    pub proxies_f32: Vec<ProxyF32>,
    pub obstacles: ObstacleTree,
    names: Vec<Arc<str>>,
    /// Sorted pairs of owners.
    allowed: HashSet<[usize; 2]>,
    /// By owner.
    is_in_allowed: Vec<bool>,
}

impl Model {
    pub(super) fn new(checker: &Checker) -> Self {
        let mut model = Self::default();
        let first_frames =
            Vec::from_iter((0..checker.robots.len()).map(|robot| model.add_robot(checker, robot)));
        for (name, object) in &checker.objects {
            if let Some([robot, link]) = object.link {
                let placement = checker.robots[robot].robot.0.links[link];
                model.add_attached(name, object, placement.renumbered(first_frames[robot]), robot);
            }
        }
        model.carried = model.pieces.len();
        model.chain_f32 = ChainF32::new(&model.chain);
        for Piece { proxy, frame, place, .. } in &model.pieces {
            if let Place::Carried { offset, .. } = place {
                model.proxies_f32.push(ProxyF32::new(proxy, *frame, model.chain_f32.aligned(*frame, offset)));
            }
        }
        for (name, object) in checker.objects.iter().filter(|(_, object)| object.link.is_none()) {
            model.add_obstacle(name, object);
        }
        model.obstacles = ObstacleTree::new(&model.pieces);
        model.add_allowed(checker);
        model.partners =
            (0..model.carried).map(|piece| model.partners_of(piece, checker.self_collision)).collect();
        model
    }

    pub fn names(&self, pair: [usize; 2]) -> [Arc<str>; 2] {
        pair.map(|piece| self.names[self.pieces[piece].owner].clone())
    }

    #[inline(always)]
    pub fn is_allowed(&self, pair: [usize; 2]) -> bool {
        let (a, b) = (self.pieces[pair[0]].owner, self.pieces[pair[1]].owner);
        self.is_in_allowed[b] && self.allowed.contains(&[a.min(b), a.max(b)])
    }

    #[inline(always)]
    pub fn table(&self, [a, b]: [usize; 2]) -> Option<&TableEntry> {
        self.pieces[b].tables.iter().find(|entry| entry.partner == a)
    }

    #[inline(always)]
    pub fn posed<'a>(&'a self, [a, b]: [usize; 2], poses: &'a [Pose; 2]) -> Posed<'a> {
        Posed { proxies: [&self.pieces[a].proxy, &self.pieces[b].proxy], poses }
    }

    /// How many pairs of pieces are tested.
    pub fn pair_count(&self) -> usize {
        let own: u32 = self.partners.iter().flatten().map(|(_, lanes)| lanes.count_ones()).sum();
        let tested = |a| (self.carried..self.pieces.len()).filter(|&b| !self.is_allowed([a, b])).count();
        own as usize + (0..self.carried).map(tested).sum::<usize>()
    }

    /// Gives the number of its first frame.
    fn add_robot(&mut self, checker: &Checker, number: usize) -> usize {
        let mounted = &checker.robots[number];
        let (robot, first_name) = (&mounted.robot.0, self.names.len());
        let first_frame = self.chain.mount(&robot.chain, mounted.base.into(), mounted.first_variable);
        self.names.extend_from_slice(&mounted.link_names);
        self.allowed
            .extend(robot.allowed.iter().map(|&[a, b]| [a.min(b) + first_name, a.max(b) + first_name]));
        let first_piece = self.pieces.len();
        for collider in &robot.colliders {
            let placement = collider.placement.renumbered(first_frame);
            self.add_carried(&collider.proxy, first_name + collider.link, placement, number);
        }
        for ([a, b], table) in robot.tables() {
            let frames = table.frames().map(|frame| frame + first_frame);
            self.pieces[b + first_piece].tables.push(TableEntry {
                partner: a + first_piece,
                frames,
                table: table.clone(),
            });
        }
        first_frame
    }

    fn add_attached(&mut self, name: &Arc<str>, object: &Object, link: Placement, robot: usize) {
        let placement = link.moved(object.pose.into());
        for part in &object.parts {
            self.chain.reach = self.chain.reach.max(placement.length + part.length + part.proxy.reach());
            self.add_carried(&part.proxy, self.names.len(), placement.moved(part.pose.into()), robot);
        }
        self.chain.steps += 1 + object.parts.iter().map(|part| part.levels).max().unwrap_or(0);
        self.names.push(name.clone());
    }

    fn add_carried(&mut self, proxy: &Arc<LinkProxy>, owner: usize, at: Placement, robot: usize) {
        let Placement { frame, offset, .. } = at;
        let sphere = Sphere { center: offset.apply(proxy.sphere().center), ..proxy.sphere() };
        let place = Place::Carried { offset, robot };
        self.pieces.push(Piece { proxy: proxy.clone(), owner, frame, place, sphere, tables: Vec::new() });
    }

    fn add_obstacle(&mut self, name: &Arc<str>, object: &Object) {
        for part in &object.parts {
            let pose = match part.levels {
                0 => object.pose,
                _ => object.pose.compose(&part.pose).expect("`MAX_VALUE` keeps poses in range"),
            };
            let reach = DVec3::from(object.pose.position()).length() + part.length + part.proxy.reach();
            let rounding = ROUNDING_OF_OBSTACLE * f64::EPSILON * reach * (1 + part.levels) as f64;
            let (proxy, place) = (part.proxy.clone(), Place::Static { pose, rounding });
            let (owner, sphere) = (self.names.len(), Sphere::default());
            self.pieces.push(Piece { proxy, owner, frame: ROOT, place, sphere, tables: Vec::new() });
        }
        self.names.push(name.clone());
    }

    fn add_allowed(&mut self, checker: &Checker) {
        if !checker.allowed.is_empty() {
            let owners: HashMap<_, _> = self.names.iter().zip(0_usize..).collect();
            let numbered = checker.allowed.iter().map(|[a, b]| (owners[a], owners[b]));
            self.allowed.extend(numbered.map(|(a, b)| [a.min(b), a.max(b)]));
        }
        self.is_in_allowed = vec![false; self.names.len()];
        for &owner in self.allowed.iter().flatten() {
            self.is_in_allowed[owner] = true;
        }
    }

    fn partners_of(&self, piece: usize, self_collision: bool) -> Vec<(usize, u8)> {
        let robot_of = |piece: usize| match self.pieces[piece].place {
            Place::Carried { robot, .. } => Some(robot),
            Place::Static { .. } => None,
        };
        let is_tested = |&other: &usize| {
            self.pieces[other].frame != self.pieces[piece].frame
                && (self_collision || robot_of(other) != robot_of(piece))
                && !self.is_allowed([other, piece])
        };
        let mut blocks: Vec<(usize, u8)> = Vec::new();
        for other in (0..piece).filter(is_tested) {
            match blocks.last_mut() {
                Some((block, lanes)) if *block == other / LANES => *lanes |= 1 << (other % LANES),
                _ => blocks.push((other / LANES, 1 << (other % LANES))),
            }
        }
        blocks
    }
}
