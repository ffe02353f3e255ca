//! The compiled model: everything in a checker, in flat lists for queries. It is built by the first query after an
//! edit.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use styk::Pose;
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::LANES;

use super::objects::Object;
use super::obstacles::{MOST_ROOTS, ObstacleTree};
use super::pairs::Rule;
use super::rules::RuleTable;
use super::single::ProxyF32;
use super::{Checker, Mechanism};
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
    /// Its number among the pieces of that name.
    pub part: usize,
    pub frame: usize,
    pub place: Place,
    /// In the frame.
    pub sphere: Sphere,
    tables: Vec<TableEntry>,
}

pub(crate) enum Place {
    Carried { offset: Rigid, mechanism: Mechanism },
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

    /// In the world, given the pose of each frame.
    #[inline(always)]
    pub fn pose_among(&self, frames: &[Rigid]) -> Pose {
        self.pose(
            #[inline(always)]
            |offset| frames[self.frame] * offset,
        )
    }

    /// `None` for an obstacle.
    #[inline(always)]
    fn mechanism(&self) -> Option<Mechanism> {
        if let Place::Carried { mechanism, .. } = self.place { Some(mechanism) } else { None }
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
    /// For each carried piece, lower bounds on its distance from each root of `obstacles`, in any configuration.
    pub least_gaps: Vec<[f32; MOST_ROOTS]>,
    pub chain_f32: ChainF32,
    proxies_f32: OnceLock<Vec<ProxyF32>>,
    pub obstacles: ObstacleTree,
    /// An obstacle with no pieces, such as an empty cloud, makes pairs too.
    pub tests_any_pair: bool,
    /// By owner: the links, the attached objects, the obstacles that move, the others, and a copy of an obstacle for
    /// each that rests on it.
    pub names: Arc<Vec<Arc<str>>>,
    /// By robot, the number of its first frame.
    pub first_frames: Vec<usize>,
    rules: RuleTable,
    clearance: f64,
    self_clearance: f64,
    /// Whether any pair has a clearance other than `clearance`.
    pub clearances_differ: bool,
}

impl Model {
    pub(super) fn new(checker: &Checker) -> Self {
        let self_clearance = checker.self_clearance.unwrap_or(checker.clearance);
        let mut model = Self { clearance: checker.clearance, self_clearance, ..Self::default() };
        let mut allowed = Vec::new();
        (0..checker.robots.len()).for_each(|robot| model.add_robot(checker, robot, &mut allowed));
        let mut first_moving = 0;
        for is_obstacle in [false, true] {
            first_moving = model.names.len();
            for (name, object) in &checker.objects {
                if let Some([robot, link]) = object.link
                    && checker.robots[robot].is_obstacle == is_obstacle
                {
                    let placement = model.placement(checker, [robot, link]);
                    model.add_attached(name, object, placement, checker.mechanism([robot, link]));
                }
            }
        }
        model.carried = model.pieces.len();
        model.chain_f32 = ChainF32::new(&model.chain);
        let first_obstacle = model.names.len();
        for (name, object) in checker.objects.iter().filter(|(_, object)| object.link.is_none()) {
            model.add_obstacle(name, object, DVec3::ZERO);
        }
        for moving in first_moving..first_obstacle {
            allowed.extend((moving + 1..model.names.len()).map(|other| [moving, other]));
        }
        model.add_rules(checker, first_obstacle, allowed);
        model.obstacles = ObstacleTree::new(&model.pieces);
        let ranges = model.pieces[..model.carried].iter().map(|it| model.chain.range(it.frame, it.sphere));
        model.least_gaps = ranges.map(|range| model.obstacles.root_gaps(range)).collect();
        model.partners =
            (0..model.carried).map(|piece| model.partners_of(piece, checker.self_collision)).collect();
        model.tests_any_pair = model.pieces.iter().zip(&model.partners).any(|(piece, partners)| {
            let is_tested =
                |obstacle| !matches!(model.rules.get([piece.owner, obstacle]), Some(Rule::Allowed));
            !partners.is_empty() || (first_obstacle..model.names.len()).any(is_tested)
        });
        model
    }

    /// For each carried piece. The first call for a robot builds its approximations, which takes milliseconds a mesh.
    #[inline(always)]
    pub fn proxies_f32(&self) -> &[ProxyF32] {
        self.proxies_f32.get_or_init(|| {
            let of_piece = |Piece { proxy, frame, place, .. }: &Piece| {
                let Place::Carried { offset, .. } = place else { return None };
                Some(ProxyF32::new(proxy, *frame, self.chain_f32.aligned(*frame, offset)))
            };
            self.pieces.iter().map_while(of_piece).collect()
        })
    }

    /// Whether the approximations of all carried pieces have been built.
    #[inline(always)]
    pub fn is_prepared(&self) -> bool {
        self.proxies_f32.get().is_some()
            || self.pieces[..self.carried].iter().all(|it| it.proxy.has_approximations())
    }

    pub fn names(&self, pair: [usize; 2]) -> [Arc<str>; 2] {
        pair.map(|piece| self.names[self.pieces[piece].owner].clone())
    }

    #[inline(always)]
    pub fn is_allowed(&self, pair: [usize; 2]) -> bool {
        matches!(self.rule(pair), Some(Rule::Allowed))
    }

    /// The gap that a tested pair of pieces must keep.
    #[inline(always)]
    pub fn clearance(&self, pair: [usize; 2]) -> f64 {
        if self.clearances_differ { self.own_clearance(pair) } else { self.clearance }
    }

    fn own_clearance(&self, [a, b]: [usize; 2]) -> f64 {
        match self.rule([a, b]) {
            Some(Rule::Clearance(own)) => own,
            _ if self.pieces[a].mechanism() == self.pieces[b].mechanism() => self.self_clearance,
            _ => self.clearance,
        }
    }

    #[inline(always)]
    fn rule(&self, [a, b]: [usize; 2]) -> Option<Rule> {
        self.rules.get([self.pieces[a].owner, self.pieces[b].owner])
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

    /// Of a robot's link.
    pub fn placement(&self, checker: &Checker, [robot, link]: [usize; 2]) -> Placement {
        checker.robots[robot].robot.0.links[link].renumbered(self.first_frames[robot])
    }

    /// It adds the owners that its description lets touch to `allowed`.
    fn add_robot(&mut self, checker: &Checker, number: usize, allowed: &mut Vec<[usize; 2]>) {
        let mounted = &checker.robots[number];
        let (robot, first_name) = (&mounted.robot.0, self.names.len());
        let first_frame = self.chain.mount(&robot.chain, mounted.base.into(), mounted.first_variable);
        Arc::make_mut(&mut self.names).extend_from_slice(&mounted.link_names);
        allowed.extend(robot.allowed.iter().map(|pair| pair.map(|link| link + first_name)));
        let first_piece = self.pieces.len();
        for collider in &robot.colliders {
            let placement = collider.placement.renumbered(first_frame);
            let mechanism = checker.mechanism([number, collider.link]);
            self.add_carried(&collider.proxy, first_name + collider.link, placement, mechanism);
        }
        for ([a, b], table) in robot.tables() {
            let frames = table.frames().map(|frame| frame + first_frame);
            self.pieces[b + first_piece].tables.push(TableEntry {
                partner: a + first_piece,
                frames,
                table: table.clone(),
            });
        }
        self.first_frames.push(first_frame);
    }

    fn add_attached(&mut self, name: &Arc<str>, object: &Object, link: Placement, mechanism: Mechanism) {
        let placement = link.moved(object.pose.into());
        for part in &object.parts {
            self.chain.reach = self.chain.reach.max(placement.length + part.length + part.proxy.reach());
            self.add_carried(&part.proxy, self.names.len(), placement.moved(part.pose.into()), mechanism);
        }
        self.chain.steps += 1 + object.parts.iter().map(|part| part.levels).max().unwrap_or(0);
        Arc::make_mut(&mut self.names).push(name.clone());
    }

    fn add_carried(&mut self, proxy: &Arc<LinkProxy>, owner: usize, at: Placement, mechanism: Mechanism) {
        let Placement { frame, offset, .. } = at;
        let sphere = Sphere { center: offset.apply(proxy.sphere().center), ..proxy.sphere() };
        self.add_piece(proxy, owner, frame, Place::Carried { offset, mechanism }, sphere);
    }

    /// The pieces of one owner are added together.
    fn add_piece(
        &mut self,
        proxy: &Arc<LinkProxy>,
        owner: usize,
        frame: usize,
        place: Place,
        sphere: Sphere,
    ) {
        let part = self.pieces.last().filter(|last| last.owner == owner).map_or(0, |last| last.part + 1);
        self.pieces.push(Piece {
            proxy: proxy.clone(),
            owner,
            part,
            frame,
            place,
            sphere,
            tables: Vec::new(),
        });
    }

    fn add_obstacle(&mut self, name: &Arc<str>, object: &Object, shift: DVec3) {
        const IN_RANGE: &str = "`MAX_VALUE` keeps poses in range";
        let position = DVec3::from(object.pose.position());
        let whole = object.pose.with_position(position + shift).expect(IN_RANGE);
        for part in &object.parts {
            let pose = if part.levels == 0 { whole } else { whole.compose(&part.pose).expect(IN_RANGE) };
            let reach = position.length() + shift.length() + part.length + part.proxy.reach();
            let rounding = ROUNDING_OF_OBSTACLE * f64::EPSILON * reach * (1 + part.levels) as f64;
            let place = Place::Static { pose, rounding };
            self.add_piece(&part.proxy, self.names.len(), ROOT, place, Sphere::default());
        }
        Arc::make_mut(&mut self.names).push(name.clone());
    }

    /// The user's rules come before the pairs that the descriptions allow.
    fn add_rules(&mut self, checker: &Checker, first_obstacle: usize, mut allowed: Vec<[usize; 2]>) {
        let mut rules = Vec::new();
        if !checker.rules.is_empty() {
            let owners: HashMap<_, _> = self.names.iter().zip(0_usize..).collect();
            rules.extend(checker.rules.iter().map(|([a, b], &rule)| ([owners[a], owners[b]], rule)));
        }
        for (pair, rule) in &mut rules {
            let Rule::Resting(sink) = *rule else { continue };
            let (load, obstacle, copy) = (pair[0].min(pair[1]), pair[0].max(pair[1]), self.names.len());
            let name = self.names[obstacle].clone();
            self.add_obstacle(&name, &checker.objects[&name], sink);
            allowed.extend((0..first_obstacle).map(|owner| [owner, copy]).chain([[load, obstacle]]));
            (*pair, *rule) = ([load, copy], Rule::Clearance(0.0));
        }
        self.clearances_differ = self.self_clearance != self.clearance
            || rules.iter().any(|(_, rule)| matches!(*rule, Rule::Clearance(own) if own != self.clearance));
        let allowed = allowed.into_iter().map(|pair| (pair, Rule::Allowed));
        self.rules = RuleTable::new(self.names.len(), rules.into_iter().chain(allowed));
    }

    fn partners_of(&self, piece: usize, self_collision: bool) -> Vec<(usize, u8)> {
        let own = &self.pieces[piece];
        let is_tested = |&other: &usize| match (self.rule([other, piece]), &self.pieces[other]) {
            (Some(rule), _) => !matches!(rule, Rule::Allowed),
            (None, other) => {
                other.frame != own.frame && (self_collision || other.mechanism() != own.mechanism())
            }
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
