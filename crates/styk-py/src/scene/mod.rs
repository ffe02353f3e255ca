//! Many bodies: edits and the queries on their pairs. [`Probe`] has those from outside.

mod numbers;
mod probe;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use styk::{Against, BodyId, Groups, HeightField};

use crate::either::Either;
use crate::error::{Error, Result};
use crate::grids;
use crate::input::{Stack, pose_of, rows_of};
use crate::output::{Table, contact_row, distance_row, listed, table_of};
use crate::plain::{self, Any};
use crate::queries::Options;
use crate::shape::Shape;
use crate::threads::{detached, interruptible};
use numbers::Numbers;
pub use probe::Probe;

#[pyclass(module = "styk._native")]
pub struct Scene {
    inner: Either<styk::Scene<2>, styk::Scene<3>>,
    numbers: Numbers,
}

type Pairs<'py> = Table<'py, i64>;

impl Scene {
    fn edit(&mut self, body: usize, edit: impl FnOnce(&mut styk::Shape) -> Result<()>) -> Result<()> {
        let Either::Space(scene) = &mut self.inner else {
            return Err(Error::value("a scene in 2 dimensions has no height fields and no voxels"));
        };
        scene.edit_shape(self.numbers.id(body)?, edit)?
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new(is_planar: bool) -> Self {
        let inner =
            if is_planar { Either::Plane(styk::Scene::new()) } else { Either::Space(styk::Scene::new()) };
        Self { inner, numbers: Numbers::default() }
    }

    /// Adds the shape at each pose, or at none if one is wrong. The numbers start at `first`.
    fn insert(&mut self, count: usize, first: usize, shape: &Shape, poses: Stack) -> Result<()> {
        fn add<const D: usize>(
            scene: &mut styk::Scene<D>,
            count: usize,
            shape: &Shape,
            poses: &Stack,
        ) -> Result<Vec<BodyId>> {
            let (shape, poses) = (shape.get::<D>("shape")?, poses.poses()?);
            if count > styk::MAX_BODIES - scene.len() {
                return Err(Error::value(format_args!("a scene holds at most {} bodies", styk::MAX_BODIES)));
            }
            let poses = (0..count).map(|at| poses.get(at)).collect::<Result<Vec<_>>>()?;
            poses.into_iter().map(|pose| Ok(scene.insert(shape.clone(), pose)?)).collect()
        }
        let (ids, rows) =
            (either!(&mut self.inner, scene => add(scene, count, shape, &poses)?), poses.rows()?);
        ids.into_iter().enumerate().for_each(|(at, id)| self.numbers.insert(id, first + at, rows.get(at)));
        Ok(())
    }

    fn remove(&mut self, body: usize) -> Result<()> {
        either!(&mut self.inner, scene => {
            scene.remove(self.numbers.id(body)?)?;
            self.numbers.remove(body, !scene.last_step().pairs.is_empty());
        });
        Ok(())
    }

    /// Moves all the bodies, or none.
    fn set_poses(&mut self, bodies: PyReadonlyArray1<usize>, poses: Stack) -> Result<()> {
        let ids = self.numbers.ids(bodies.as_slice().map_err(Error::value)?)?;
        either!(&mut self.inner, scene => {
            let poses = poses.poses()?;
            let checked = (0..ids.len()).map(|at| poses.get(at)).collect::<Result<Vec<_>>>()?;
            for (at, (id, pose)) in ids.into_iter().zip(checked).enumerate() {
                scene.set_pose(id, pose)?;
                self.numbers.set_matrix(id, poses.rows.get(at));
            }
        });
        Ok(())
    }

    /// Whether the arguments were plain, so that the body has moved.
    fn plain_set_pose(&mut self, body: &Any, pose: &Any) -> bool {
        let mut moved = || {
            let id = self.numbers.id(plain::integer(body)?.try_into().ok()?).ok()?;
            let matrix = plain::matrix(pose, self.inner.dimension() + 1)?;
            either!(&mut self.inner, scene => scene.set_pose(id, pose_of(&matrix).ok()?).ok()?);
            self.numbers.set_matrix(id, &matrix);
            Some(())
        };
        moved().is_some()
    }

    fn set_shape(&mut self, body: usize, shape: &Shape) -> Result<()> {
        fn set<const D: usize>(scene: &mut styk::Scene<D>, id: BodyId, shape: &Shape) -> Result<()> {
            Ok(scene.set_shape(id, shape.get::<D>("shape")?.clone())?)
        }
        either!(&mut self.inner, scene => set(scene, self.numbers.id(body)?, shape))
    }

    /// It shares the geometry.
    fn shape(&self, body: usize) -> Result<Shape> {
        either!(&self.inner, scene => Ok(scene.shape(self.numbers.id(body)?)?.clone().into()))
    }

    fn set_voxels(
        &mut self,
        body: usize,
        cells: PyReadonlyArray2<i32>,
        filled: PyReadonlyArray1<bool>,
    ) -> Result<()> {
        let (cells, filled) = (rows_of(&cells)?, filled.as_slice().map_err(Error::value)?);
        self.edit(body, |shape| grids::set_voxels(shape, cells, filled))
    }

    fn set_heights(
        &mut self,
        body: usize,
        places: PyReadonlyArray2<usize>,
        heights: PyReadonlyArray1<f64>,
    ) -> Result<()> {
        let (places, heights) = (rows_of(&places)?, heights.as_slice().map_err(Error::value)?);
        self.edit(body, |shape| grids::set_ground(shape, places, heights, 0, HeightField::set_height))
    }

    fn set_holes(
        &mut self,
        body: usize,
        cells: PyReadonlyArray2<usize>,
        holes: PyReadonlyArray1<bool>,
    ) -> Result<()> {
        let (cells, holes) = (rows_of(&cells)?, holes.as_slice().map_err(Error::value)?);
        self.edit(body, |shape| grids::set_ground(shape, cells, holes, 1, HeightField::set_hole))
    }

    fn set_groups(&mut self, body: usize, member_of: u32, mask: u32) -> Result<()> {
        let (id, groups) = (self.numbers.id(body)?, Groups::new(member_of, mask));
        Ok(either!(&mut self.inner, scene => scene.set_groups(id, groups))?)
    }

    fn set_ignored(&mut self, a: usize, b: usize, ignored: bool) -> Result<()> {
        let (a, b) = (self.numbers.id(a)?, self.numbers.id(b)?);
        Ok(either!(&mut self.inner, scene => scene.set_ignored(a, b, ignored))?)
    }

    /// In the order that settles ties.
    fn bodies(&self) -> Vec<usize> {
        either!(&self.inner, scene => scene.iter().map(|(id, _)| self.numbers.number(id)).collect())
    }

    fn matrix(&self, body: usize) -> Result<Vec<f64>> {
        Ok(self.numbers.matrix(self.numbers.id(body)?).to_vec())
    }

    fn groups(&self, body: usize) -> Result<(u32, u32)> {
        let groups = either!(&self.inner, scene => scene.groups(self.numbers.id(body)?)?);
        Ok((groups.member_of, groups.mask))
    }

    fn ignored_pairs<'py>(&self, py: Python<'py>) -> Pairs<'py> {
        table_of(
            py,
            2,
            self.numbers.pairs(&either!(&self.inner, scene => Vec::from_iter(scene.ignored_pairs()))),
        )
    }

    /// Updates the tree on all threads.
    fn refresh(&mut self, py: Python) -> Result<()> {
        detached(py, || {
            either!(&mut self.inner, scene => scene.refresh());
            Ok(())
        })
    }

    fn pairs<'py>(&self, py: Python<'py>, distance: f64, boxes_only: bool) -> Result<Pairs<'py>> {
        let pairs = detached(py, || {
            Ok(self.numbers.pairs(&either!(&self.inner, scene => match boxes_only {
                true => scene.candidate_pairs(distance)?,
                false => scene.pairs_within(distance)?,
            })))
        })?;
        Ok(table_of(py, 2, pairs))
    }

    /// The pairs in contact, those that began and those that ended.
    fn step<'py>(&mut self, py: Python<'py>, distance: f64) -> Result<[Pairs<'py>; 3]> {
        let lists = detached(py, || {
            let step = either!(&mut self.inner, scene => scene.step_within(distance)?);
            Ok([&step.pairs, &step.began, &step.ended].map(|pairs| self.numbers.pairs(pairs)))
        })?;
        self.numbers.removed.clear();
        Ok(lists.map(|pairs| table_of(py, 2, pairs)))
    }

    /// The lists of `step`, and a row for each contact point.
    fn step_contacts<'py>(
        &mut self,
        py: Python<'py>,
        options: Options,
    ) -> Result<([Pairs<'py>; 3], Table<'py>)> {
        let lists = detached(py, || {
            let step = either!(&mut self.inner, scene => scene.step_contacts(options.query())?);
            Ok([&step.pairs, &step.began, &step.ended].map(|pairs| self.numbers.pairs(pairs)))
        })?;
        self.numbers.removed.clear();
        let contacts = either!(&self.inner, scene => contact_table(py, scene, &self.numbers));
        Ok((lists.map(|pairs| table_of(py, 2, pairs)), contacts))
    }

    /// A row for each row of the last `step_contacts`.
    fn set_impulses(&mut self, impulses: PyReadonlyArray2<f64>) -> Result<()> {
        fn set<const D: usize>(scene: &mut styk::Scene<D>, rows: &[[f64; D]]) -> Result<()> {
            let count: usize = scene.manifolds().flat_map(|it| it.1).map(|it| it.contacts().len()).sum();
            if rows.len() != count {
                let given = rows.len();
                return Err(Error::value(format_args!(
                    "impulses has {given} rows, but the last step has {count} contacts"
                )));
            }
            let slots = scene.manifolds_mut().flat_map(|it| it.1).flat_map(|it| it.impulses_mut());
            slots.zip(rows).for_each(|(slot, row)| *slot = *row);
            Ok(())
        }
        either!(&mut self.inner, scene => set(scene, rows_of(&impulses)?))
    }

    /// Whether any pair collides: in this scene, or with a body of `other`.
    fn any_pair(&self, py: Python, other: Option<&Self>) -> Result<bool> {
        either!(&self.inner, scene => match other {
            Some(other) => against(py, scene, other, |both| Ok(both.any_collision())),
            None => detached(py, || Ok(scene.any_collision())),
        })
    }

    /// Sorted rows of a body of this scene and one of `other`.
    fn pairs_with<'py>(&self, py: Python<'py>, other: &Self, distance: f64) -> Result<Pairs<'py>> {
        let pairs =
            either!(&self.inner, it => against(py, it, other, |both| Ok(both.pairs_within(distance)?))?);
        let mut pairs = Vec::from_iter(pairs.into_iter().map(|pair| self.numbered(other, pair)));
        pairs.sort_unstable();
        Ok(table_of(py, 2, pairs.as_flattened().iter().map(|&number| number as i64).collect()))
    }

    /// One row, or none: the distance, and the two bodies.
    fn closest_pair<'py>(&self, py: Python<'py>, other: Option<&Self>) -> Result<Table<'py>> {
        either!(&self.inner, scene => {
            let found = match other {
                Some(other) => against(py, scene, other, |both| Ok(both.closest_pair())),
                None => detached(py, || Ok(scene.closest_pair())),
            }?;
            let numbered = |pair| self.numbered(other.unwrap_or(self), pair);
            Ok(listed(py, found.map(|(pair, gap)| (distance_row(Some(gap), 0.0), numbered(pair)))))
        })
    }
}

impl Scene {
    fn numbered(&self, other: &Self, [a, b]: [BodyId; 2]) -> [usize; 2] {
        [self.numbers.number(a), other.numbers.number(b)]
    }
}

fn contact_table<'py, const D: usize>(
    py: Python<'py>,
    scene: &styk::Scene<D>,
    numbers: &Numbers,
) -> Table<'py> {
    let manifolds =
        scene.manifolds().flat_map(|(pair, all)| all.iter().map(move |manifold| (pair, manifold)));
    let rows = manifolds.flat_map(|(pair, manifold)| {
        manifold.contacts().iter().enumerate().map(move |(at, contact)| {
            let ids = [manifold.id(), manifold.point_ids()[at]].map(Some);
            (
                pair.map(|id| numbers.number(id)),
                ids,
                contact_row(contact, manifold.normal),
                manifold.impulses()[at],
            )
        })
    });
    listed(py, rows)
}

/// Asks about one scene against another. After Ctrl-C no body passes the filters, which ends the work.
fn against<const D: usize, T: Send>(
    py: Python,
    scene: &styk::Scene<D>,
    other: &Scene,
    ask: impl FnOnce(Against<D>) -> Result<T> + Send,
) -> Result<T> {
    let other: &styk::Scene<D> = other.inner.get("other")?;
    interruptible(py, |stop| {
        let goes_on = |_| !stop.is_set();
        ask(scene.view().matching(&goes_on).against(other.view().matching(&goes_on)))
    })
}
