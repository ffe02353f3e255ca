//! The shells of a mesh: bodies, voids and sheets. docs/solids.md states the rule.

use super::Rule;
use super::clusters;
use super::cracks::Cracks;
use super::nesting::find_voids;
use super::patches::Patches;
use super::version_1::face_open_patches;
use crate::math::Aabb;
use crate::mesh::Surface;
use crate::topology::Edges;

/// A shell whose holes have this share of its own area is a sheet. A cube without one side has 0.2, a hemisphere 0.5.
const SHEET: f64 = 0.45;

pub(super) struct Shell {
    /// Its patches, each with the sign that winds it outwards, or with 0 if it is a wall.
    pub patches: Vec<(u32, i32)>,
    pub bounds: Aabb,
    /// The share of its area that is given as wound outwards, less the share inwards.
    pub outwardness: f64,
    pub is_closed: bool,
    pub is_sheet: bool,
    /// The area of its holes, as a share of its own.
    pub openness: f64,
    /// Whether it holds bodies that overlap, and that could not be told apart.
    pub is_in_doubt: bool,
    /// How often it is given.
    pub repeats: u32,
    /// If it is a void, the shell that it is a void of.
    pub holder: Option<usize>,
}

pub(super) struct Shells {
    pub patches: Patches,
    /// The largest first.
    pub list: Vec<Shell>,
    /// The edges at which a shell ends and no other edge lies.
    pub hole_edges: usize,
    /// One edge at which a shell ends.
    pub open_edge: Option<[u32; 2]>,
}

impl Shells {
    pub fn new(surface: &Surface, edges: &Edges, group: impl Fn(u32) -> u32, rule: Rule) -> Self {
        let patches = Patches::new(surface, edges, group);
        let (mut layers, repeats) = clusters::layers(surface, &patches, rule);
        let (loose, count) = (layers.loose_edges(&patches), layers.list.len());
        let cracks = Cracks::new(surface, &loose);
        cracks.close(&mut layers);
        let holes = cracks.hole_areas(&mut layers.sets, count);

        let (mut is_open, mut is_in_doubt) = (vec![false; count], vec![false; count]);
        let open = if loose.is_empty() { Vec::new() } else { layers.loose_edges(&patches) };
        open.iter().for_each(|edge| is_open[layers.sets.find(edge.layer).0 as usize] = true);
        layers.in_doubt().into_iter().for_each(|set| is_in_doubt[set as usize] = true);
        let shell = |(name, mut own): (u32, Vec<(u32, i32)>)| {
            let (name, moments) = (name as usize, patches.moments(own.iter().copied()));
            let has_inside =
                own.iter().any(|it| it.1 != 0) && (!is_open[name] || holes[name] < SHEET * moments.area);
            own.iter_mut().for_each(|it| it.1 *= if moments.volume() < 0.0 { -1 } else { 1 });
            Shell {
                bounds: own
                    .iter()
                    .map(|it| patches.list[it.0 as usize].bounds)
                    .fold(Aabb::EMPTY, Aabb::union),
                outwardness: outwardness(&patches, &own),
                is_closed: !is_open[name] && has_inside,
                is_sheet: !has_inside && rule == Rule::Winding,
                openness: if is_open[name] { holes[name] / moments.area } else { 0.0 },
                is_in_doubt: is_in_doubt[name],
                repeats: repeats[own[0].0 as usize],
                holder: None,
                patches: own,
            }
        };
        let mut list = Vec::from_iter(layers.by_set().into_iter().map(shell));
        list.sort_by(|a, b| b.bounds.girth().total_cmp(&a.bounds.girth()));
        let holders = find_voids(surface, &patches, &list, rule);
        list.iter_mut().zip(holders).for_each(|(shell, holder)| shell.holder = holder);
        if rule == Rule::Nesting {
            face_open_patches(surface, &patches, &mut list);
        }
        Self { patches, list, hole_edges: cracks.hole_edges(), open_edge: open.first().map(|edge| edge.ends) }
    }

    /// By triangle, how many of the chosen shells have material behind it, less how many in front.
    pub fn weights(&self, is_chosen: impl Fn(&Shell) -> bool) -> Vec<i8> {
        let mut sums = vec![0; self.patches.list.len()];
        for shell in self.list.iter().filter(|shell| !shell.is_sheet && is_chosen(shell)) {
            shell.patches.iter().for_each(|&(patch, sign)| sums[patch as usize] += sign * shell.sign());
        }
        let weight = |(&patch, &sign): (&u32, &i8)| {
            sums.get(patch as usize).map_or(0, |&sum: &i32| sum.clamp(-127, 127) as i8 * sign)
        };
        self.patches.of.iter().zip(&self.patches.signs).map(weight).collect()
    }
}

impl Shell {
    /// Those that are no walls, each with its outward sign.
    pub fn triangles<'a>(&'a self, patches: &'a Patches) -> impl Iterator<Item = (u32, i8)> + Clone {
        let Patches { members, signs, .. } = patches;
        self.patches.iter().filter(|it| it.1 != 0).flat_map(move |&(patch, sign)| {
            members.row(patch).iter().map(move |&triangle| (triangle, sign as i8 * signs[triangle as usize]))
        })
    }

    /// -1 for a void, else 1.
    pub fn sign(&self) -> i32 {
        if self.holder.is_some() { -1 } else { 1 }
    }
}

/// Patches that are given both ways say nothing.
fn outwardness(patches: &Patches, signed: &[(u32, i32)]) -> f64 {
    let (mut outwards, mut all) = (0.0, f64::MIN_POSITIVE);
    for &(patch, sign) in signed.iter().filter(|it| it.1 != 0) {
        let patch = &patches.list[patch as usize];
        if patch.copies[1] == 0 {
            outwards += f64::from(sign) * patch.agreement;
            all += patch.moments.area;
        }
    }
    outwards / all
}
