use fastrand::Rng;
use serde_json::json;

use crate::{assembly, corners, gltf, names, read};

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

#[test]
fn a_group_that_resumes_is_one_part_and_keeps_its_place_in_the_whole() {
    let obj = format!("{VERTICES}f 1 2 3\ng a#1 # note\nf 1 2 4\ng b\nf 1 3 4\ng a#1\nf 2 3 4\ng empty\n");
    let parts = assembly("file.obj", &obj);
    assert_eq!(names(&parts), ["file", "a#1", "b"]);
    let whole = corners(&read("file.obj", &obj).unwrap());
    assert_eq!(corners(&parts.geometries[1]), [whole[1], whole[3]]);
    assert_eq!(parts.metres_per_unit, None);
}

#[test]
fn bodies_of_one_name_are_not_merged() {
    for keyword in ["o", "g"] {
        let body = |name| format!("{keyword} {name}\n{VERTICES}f -1 -2 -3\n");
        let parts = assembly("a.obj", ["Body", "Body #1", "Body"].map(body).concat());
        assert_eq!(names(&parts), ["Body #2", "Body #1", "Body #3"]);
    }
    let solid = b"solid pi\xE8ce 1\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n";
    assert_eq!(names(&assembly("a.stl", solid.repeat(2))), ["pi\u{FFFD}ce 1 #1", "pi\u{FFFD}ce 1 #2"]);
}

#[test]
fn precision_shows_in_the_digits() {
    for (x, single) in [("0.123456791", true), ("12345.678901", true), ("0.1234567890123", false)] {
        let parts = assembly("a.obj", format!("v {x} 0 0\n{VERTICES}f 1 3 4\n"));
        assert_eq!(parts.single_precision, single, "{x}");
    }
}

#[test]
fn rigid_instances_share_a_mesh_and_all_keep_their_place_and_front() {
    let mut file = gltf::square();
    let turn = [0.1, 0.2, 0.3, 0.9];
    file["nodes"] = json!([
        {"mesh": 0}, {"mesh": 0, "rotation": turn, "translation": [1, 2, 3]},
        {"mesh": 0, "scale": [1, 2, 3], "rotation": turn}, {"mesh": 0, "scale": [-1, 1, 1]},
        {"mesh": 0, "scale": [1, -2, 3]}, {"mesh": 0, "scale": [1.0001, 1.0001, 1.0001]},
    ]);
    let parts = assembly("a.gltf", file.to_string());
    let meshes = parts.meshes(10.0).unwrap();
    let shares = meshes.iter().map(|(mesh, _)| mesh.vertices().as_ptr() == meshes[0].0.vertices().as_ptr());
    assert!(shares.eq([true, true, false, false, false, false]));
    let flat = corners(&parts.flatten());
    for ((mesh, pose), expected) in meshes.iter().zip(flat.chunks(2)) {
        let found = mesh.triangles()[0].map(|corner| pose.transform(mesh.vertices()[corner as usize]));
        let mut pairs = found.as_flattened().iter().zip(expected[0].as_flattened());
        assert!(pairs.all(|(a, b)| (a - 10.0 * b).abs() < 1e-12), "{found:?}");
    }
    assert_eq!(flat[6], [[0.0; 3], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]], "a mirrored front still faces +z");
}

#[test]
fn noise_at_zero_does_not_open_a_part_but_a_real_gap_does() {
    for (twin, closed) in [("-2.4e-16", true), ("1e-9", false)] {
        let obj = format!("{VERTICES}v 1 {twin} 0\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 5 3 4\n");
        assert_eq!(assembly("a.obj", obj).meshes(1.0).unwrap()[0].0.report().closed, closed);
    }
}

#[test]
fn rounding_follows_the_way_that_the_numbers_are_written() {
    let rounding = |offset: f64, write: fn(f64) -> String| {
        let number = |n: u8| write(offset + f64::from(n).sin());
        let vertex = |n: u8| format!("v {} {} {}\n", number(3 * n), number(3 * n + 1), number(3 * n + 2));
        assembly("a.obj", String::from_iter((1..5).map(vertex)) + "f 1 2 3\nf 2 3 4\n").rounding
    };
    let found_and_expected = [
        (rounding(5e6, |x| format!("{x:.6}")), 2e-6),
        (rounding(5e6, |x| format!("{:.6}", x as f32)), 2.5e-7 * 5e6 * 3.0_f64.sqrt()),
        (rounding(0.0, |x| format!("{x:.4}")), 2e-4),
        (rounding(1100.0, |x| format!("{x:.5e}")), 2e-2),
    ];
    for (found, expected) in found_and_expected {
        assert!((found / expected - 1.0).abs() < 1e-3, "{found} {expected}");
    }
    assert!(rounding(0.0, |x| format!("{x:.1}")) < 1e-6 && rounding(5e6, |x| x.to_string()) < 1e-8);
}

#[test]
fn a_node_that_moves_the_whole_adds_no_rounding() {
    let rounding = |whole: f64, own: f64| {
        let mut file = gltf::square();
        file["nodes"] = json!([
            {"children": [1, 2], "translation": [whole, 0, 0]}, {"mesh": 0}, {"mesh": 0, "translation": [own, 0, 0]},
        ]);
        assembly("a.gltf", file.to_string()).rounding
    };
    let single = 1e6 + 0.5;
    assert!(rounding(single, 0.0) < 1e-6 && rounding(0.0, 1e6 + 0.001) < 1e-6 && rounding(0.0, single) > 0.1);
}

/// The unit cube at height `z`, as an object for each of these faces. The first is its bottom, the second its top.
fn split_cube(name: &str, z: u8, faces: std::ops::Range<usize>) -> String {
    let corners = (0..8).map(|n| format!("v {} {} {}\n", n & 1, n >> 1 & 1, z + (n >> 2)));
    let all = ["-8 -6 -5 -7", "-4 -3 -1 -2", "-8 -7 -3 -4", "-6 -2 -1 -5", "-8 -4 -2 -6", "-7 -5 -1 -3"];
    corners.chain(faces.map(|face| format!("o {name}{face}\nf {}\n", all[face]))).collect()
}

#[test]
fn faces_are_joined_into_their_solids() {
    let joined = |more: &str| {
        let joined = assembly("a.obj", split_cube("a", 0, 0..6) + more).joined(1.0).unwrap();
        let volumes = joined.meshes.iter().map(|(mesh, _)| mesh.volume());
        assert_eq!(joined.voids.len(), usize::from(more.contains("void")));
        Vec::from_iter(joined.names.iter().zip(volumes).map(|(name, volume)| format!("{name}: {volume:?}")))
    };
    for z in [1, 2] {
        assert_eq!(
            joined(&split_cube("b", z, 0..6)),
            ["a0 and 5 more: Some(1.0)", "b0 and 5 more: Some(1.0)"]
        );
    }
    assert_eq!(joined(&split_cube("b", 1, 1..6)), ["a0 and 10 more: Some(2.0)"]);
    let twins =
        assembly("a.obj", split_cube("a", 0, 0..6) + &split_cube("twin", 0, 1..6)).joined(1.0).unwrap();
    assert_eq!((twins.names.len(), twins.unjoined.len()), (11, 11));
    // Swapping x and y mirrors it.
    let inwards = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        ["v", x, y, z] => {
            format!("v {}\n", [y, x, z].map(|end| if end == "0" { "0.25" } else { "0.75" }).join(" "))
        }
        _ => format!("{line}\n"),
    };
    assert_eq!(
        joined(&String::from_iter(split_cube("void", 0, 0..6).lines().map(inwards))),
        ["a0 and 5 more: Some(0.875)"]
    );
    assert_eq!(joined(&split_cube("b", 1, 2..3)), ["a0 and 5 more: Some(1.0)", "b2: None"]);
    assert_eq!(joined("o a0 and 5 more\nv 9 9 9\nv 8 9 9\nf 1 -1 -2\n")[0], "a0 and 5 more+: Some(1.0)");
}

/// The sides of a box between two corners, each as the lines of an OBJ file. Some have a T-junction.
fn sides(rng: &mut Rng, ends: [[usize; 3]; 2], has_t_junctions: bool) -> Vec<String> {
    let side = |side: usize| {
        let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
            let mut corner = if side % 2 == 1 { [1, u, v] } else { [0, v, u] };
            corner.rotate_right(side / 2);
            [0, 1, 2].map(|k| ends[corner[k]][k] as f64)
        });
        let corners = [a, b, c, d, [0, 1, 2].map(|k| 0.5 * (a[k] + b[k]))];
        let is_split = has_t_junctions && rng.usize(..3) == 0;
        String::from_iter(corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")))
            + if is_split { "f -5 -1 -3\nf -1 -4 -3\nf -5 -3 -2\n" } else { "f -5 -4 -3 -2\n" }
    };
    (0..6).map(side).collect()
}

#[test]
fn faces_in_any_order_make_the_boxes_that_they_came_from() {
    let mut unjoined = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let boxes = [(); 2].map(|()| {
            let low = [(); 3].map(|()| rng.usize(..3) / 2);
            [low, low.map(|end| end + 1 + rng.usize(..2))]
        });
        let mut faces = Vec::from_iter(boxes.iter().flat_map(|&ends| sides(rng, ends, seed % 2 == 1)));
        (0..faces.len()).for_each(|at| faces.swap(at, rng.usize(..=at)));
        let obj = String::from_iter(faces.iter().enumerate().map(|(at, face)| format!("o f{at}\n{face}")));
        let joined = assembly("a.obj", obj).joined(1.0).unwrap();
        if seed % 2 == 1 && !joined.unjoined.is_empty() {
            unjoined += 1;
            continue;
        }
        // With T-junctions, boxes that only touch may become one.
        assert!(joined.names.len() == 2 || seed % 2 == 1, "{seed}: {boxes:?}");
        for cell in (0..27).map(|at| [at % 3, at / 3 % 3, at / 9]) {
            let covers =
                |[low, high]: &&[[usize; 3]; 2]| (0..3).all(|k| (low[k]..high[k]).contains(&cell[k]));
            let holds = |(mesh, _): &&(styk::Mesh, _)| {
                styk::contains(&mesh.clone().solid(), cell.map(|k| k as f64 + 0.4)).unwrap()
            };
            let found = joined.meshes.iter().filter(holds).count();
            assert_eq!(found, boxes.iter().filter(covers).count(), "{seed}: {boxes:?}");
        }
    }
    assert!(unjoined < 20, "flush faces with T-junctions may be in doubt, but not {unjoined} times");
}

#[test]
fn a_named_part_inside_another_is_no_cavity_however_it_is_wound() {
    let (rng, folder) = (&mut Rng::with_seed(0), tempfile::tempdir().unwrap());
    let outer = sides(rng, [[0; 3], [3; 3]], false).concat();
    for (inner, name, volume) in [([1, 2], "o b\n", 27.0), ([2, 1], "o b\n", 27.0), ([2, 1], "", 26.0)] {
        let (inner, path) =
            (sides(rng, inner.map(|end| [end; 3]), false).concat(), folder.path().join("a.obj"));
        std::fs::write(&path, format!("o a\n{outer}{name}{inner}")).unwrap();
        assert_eq!(styk_io::load_mesh(path).unwrap().volume().map(f64::round), Some(volume));
    }
}
