//! The SVG of `styk explain`: two bodies, their Minkowski difference, and each step of GJK.

mod canvas;
pub mod slice;
mod steps;

use styk::{Distance, Pose, Shape, minkowski};
use styk_io::scene::Placed;

pub use canvas::escaped;
use canvas::{Canvas, Pixel};

const WIDTH: f64 = 960.0;
const GUTTER: f64 = 16.0;
/// The heights of the page's header and of a panel's caption.
const HEADER: f64 = 104.0;
const CAPTION: f64 = 48.0;
/// The canvases that go two and three to a row.
const WIDE: Pixel = Pixel((WIDTH - 3.0 * GUTTER) / 2.0, 280.0);
const NARROW: Pixel = Pixel((WIDTH - 4.0 * GUTTER) / 3.0, 230.0);

/// An outline is the support points of four times so many directions, which is true to a pixel.
const DIRECTIONS_PER_SIDE: u32 = 96;

/// As much of an id as fits in the title.
const LONGEST_ID: usize = 48;

struct Panel {
    title: String,
    note: String,
    canvas: Canvas,
}

/// It fails unless both bodies are convex.
pub fn draw([a, b]: &[Placed<2>; 2], id: Option<&str>) -> styk::Result<String> {
    let (trace, found) = (styk::trace_gjk(a.body(), b.body())?, styk::distance(a.body(), b.body()));
    let difference = Outline::new(&minkowski::difference(b.body(), a.body())?, Pose::IDENTITY, trace.margin)?;
    let outline = |body: &Placed<2>| {
        Outline::new(&body.shape, body.pose, body.shape.polytope().map_or(0.0, |core| core.margin))
    };
    let overview = [bodies_panel([outline(a)?, outline(b)?], &found), difference_panel(&difference, &found)];
    let steps = steps::panels(&trace, &difference.around_origin(NARROW));
    let rows: Vec<&[Panel]> = [&overview[..]].into_iter().chain(steps.chunks(3)).collect();
    Ok(page(&title(&found, id), &rows))
}

/// The boundary of a convex body, and of its core.
struct Outline {
    grown: Vec<[f64; 2]>,
    core: Vec<[f64; 2]>,
}

impl Outline {
    fn new(shape: &Shape<2>, pose: Pose<2>, margin: f64) -> styk::Result<Self> {
        let mut outline = Self { grown: Vec::new(), core: Vec::new() };
        for index in 0..4 * DIRECTIONS_PER_SIDE {
            let t = 2.0 * f64::from(index % DIRECTIONS_PER_SIDE) / f64::from(DIRECTIONS_PER_SIDE) - 1.0;
            let on_square =
                [[1.0, t], [-t, 1.0], [-1.0, -t], [t, -1.0]][(index / DIRECTIONS_PER_SIDE) as usize];
            let point = shape.at(pose).support_point(on_square)?;
            outline.grown.push(point);
            outline
                .core
                .push([0, 1].map(|axis| point[axis] - margin * on_square[axis] / (1.0 + t * t).sqrt()));
        }
        Ok(outline)
    }

    fn draw(&self, canvas: &mut Canvas, class: &str) {
        if self.grown != self.core {
            canvas.polygon(&format!("{class} grown"), &canvas.all_at(&self.grown));
        }
        let core = canvas.all_at(&self.core);
        canvas.polygon(class, &core);
        if core.iter().all(|&corner| (corner - core[0]).dot(corner - core[0]) < 1.0) {
            canvas.dot(class, core[0], 2.5);
        }
    }

    fn around_origin(&self, size: Pixel) -> Canvas {
        let mut canvas = Canvas::showing(size, &[&self.grown[..], &[[0.0; 2]]].concat());
        self.draw(&mut canvas, "difference");
        canvas
    }

    fn middle(&self, canvas: &Canvas) -> Pixel {
        let corners = canvas.all_at(&self.core).into_iter();
        corners.fold(Pixel(0.0, 0.0), |sum, corner| sum + corner * (1.0 / self.core.len() as f64))
    }
}

fn bodies_panel([a, b]: [Outline; 2], found: &Distance<2>) -> Panel {
    let mut canvas = Canvas::showing(WIDE, &[&a.grown[..], &b.grown[..]].concat());
    let towards_b = Pixel(found.normal[0], -found.normal[1]) * 12.0;
    for (outline, class, name, beside) in [(&a, "a", "A", towards_b * -1.0), (&b, "b", "B", towards_b)] {
        outline.draw(&mut canvas, class);
        canvas.text("name", outline.middle(&canvas) + beside + Pixel(0.0, 5.0), name);
    }
    let ends = canvas.all_at(&[found.point_a, found.point_b]);
    canvas.polygon("gap", &ends);
    ends.iter().for_each(|&end| canvas.dot("gap", end, 2.5));
    let points = if found.distance < 0.0 { "deepest" } else { "closest" };
    let cores = if a.grown == a.core && b.grown == b.core { "" } else { "; GJK sees only the inner cores" };
    Panel { title: "The bodies".into(), note: format!("with their {points} points{cores}"), canvas }
}

fn difference_panel(difference: &Outline, found: &Distance<2>) -> Panel {
    let mut canvas = difference.around_origin(WIDE);
    let (origin, nearest) = (canvas.at([0.0; 2]), canvas.at(found.normal.map(|x| x * found.distance)));
    canvas.polygon("gap", &[origin, nearest]);
    canvas.dot("gap", nearest, 2.5);
    canvas.cross(origin);
    let note = match found.distance < 0.0 {
        true => "holds the origin as deep as the bodies overlap",
        false => "is as far from the origin as the bodies are apart",
    };
    Panel { title: "Their Minkowski difference B − A".into(), note: note.into(), canvas }
}

fn title(found: &Distance<2>, id: Option<&str>) -> String {
    let verdict = match found {
        _ if found.lower > 0.0 => format!("Apart by {}", figure(found.distance)),
        _ if found.upper < 0.0 => format!("Overlapping by {}", figure(-found.distance)),
        _ => "Touching".into(),
    };
    let Some(id) = id else { return verdict };
    let cut = id.char_indices().nth(LONGEST_ID).map(|(end, _)| format!("{}…", &id[..end]));
    format!("{verdict} · {}", cut.as_deref().unwrap_or(id))
}

/// Four significant digits.
fn figure(number: f64) -> String {
    let number = format!("{number:.3e}").parse().unwrap_or(number) + 0.0;
    format!("{number:?}").trim_end_matches(".0").replace('-', "−")
}

fn header(title: &str) -> String {
    let mut canvas = Canvas::showing(Pixel(WIDTH, HEADER), &[]);
    canvas.text("title", Pixel(GUTTER + 4.0, 36.0), title);
    let summary = "Each step keeps the part of the simplex nearest to the origin, and adds the farthest point of B − A in the origin's direction.";
    canvas.text("", Pixel(GUTTER + 4.0, 58.0), summary);
    let mut key = |x: f64, name: &str| {
        canvas.text("", Pixel(x + 16.0, 88.0), name);
        Pixel(x, 84.0)
    };
    let origin = key(28.0, "origin");
    let (kept, dropped) = (key(124.0, "simplex, kept"), key(256.0, "dropped"));
    let region = key(364.0, "Voronoi region of what is kept");
    let (direction, support) = (key(604.0, "search direction"), key(756.0, "support point and its line"));
    canvas.cross(origin);
    canvas.polygon("feature", &[kept - Pixel(18.0, 0.0), kept]);
    canvas.dot("feature", kept, 3.5);
    canvas.dot("simplex", dropped, 3.5);
    canvas.dot("region", region, 9.0);
    canvas.arrow(direction - Pixel(14.0, 0.0), Pixel(1.0, 0.0), 22.0);
    canvas.dot("support", support, 6.0);
    canvas.svg
}

fn card(Panel { title, note, canvas }: &Panel, x: f64, y: f64) -> String {
    let (Pixel(width, height), title, note) = (canvas.size, escaped(title), escaped(note));
    format!(
        r#"<g transform="translate({x:.1} {y:.1})">
<rect class="card" width="{width:.1}" height="{}" rx="8"/>
<text class="heading" x="14" y="22">{title}</text>
<text x="14" y="39">{note}</text>
<svg y="{CAPTION}" width="{width:.1}" height="{height}">
{}</svg>
</g>
"#,
        CAPTION + height + 8.0,
        canvas.svg
    )
}

fn page(title: &str, rows: &[&[Panel]]) -> String {
    let (mut content, mut y) = (header(title), HEADER);
    for row in rows {
        let Pixel(width, height) = row[0].canvas.size;
        for (column, panel) in row.iter().enumerate() {
            content += &card(panel, GUTTER + column as f64 * (width + GUTTER), y);
        }
        y += CAPTION + height + 8.0 + GUTTER;
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" viewBox="0 0 {WIDTH} {y}" role="img">
<title>{}</title>
<style>
{}</style>
<rect class="page" width="{WIDTH}" height="{y}" rx="10"/>
{content}</svg>
"#,
        escaped(title),
        include_str!("style.css")
    )
}
