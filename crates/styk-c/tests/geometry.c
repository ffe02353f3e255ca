// Shapes, queries, fields and scenes, against closed forms.
#include "check.h"

static const double X[] = {1, 0, 0}, UP[] = {0, 0, 1}, DOWN[] = {0, 0, -1}, ZERO[] = {0, 0, 0};
static const double CORNERS[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const uint32_t FACES[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
static styk_shape ball, cube;

static double draw(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / (double)(UINT64_C(1) << 52) - 1;
}

// How far the shape reaches along z over the point (x, y). It is freed.
static double top(styk_shape shape, double x, double y) {
    styk_body body = {shape, STYK_IDENTITY};
    styk_ray_hit hit;
    OK(styk_raycast(&body, (double[]){x, y, 10}, DOWN, INFINITY, &hit));
    OK(styk_shape_free(shape));
    return 10 - hit.time;
}

static void shapes(void) {
    styk_shape it;
#define TOP(call, x, y, z) OK(call); NEAR(top(it, x, y), z, 1e-6)
    TOP(styk_shape_ball(5, &it), 3, 0, 4);
    TOP(styk_shape_cuboid(1, 2, 3, &it), 0.9, 1.9, 3);
    TOP(styk_shape_capsule(5, 2, &it), 3, 0, 6);
    TOP(styk_shape_cylinder(5, 2, &it), 3, 0, 2);
    TOP(styk_shape_cone(4, 2, &it), 1, 0, 1);
    TOP(styk_shape_ellipsoid(1, 5, 2.5, &it), 0, 3, 2);
    TOP(styk_shape_half_space((double[]){1, 0, 1}, &it), 3, 0, -3);
    TOP(styk_shape_hull(CORNERS, 8, &it), 0.5, 0.5, 1);
    TOP(styk_shape_mesh(CORNERS, 8, FACES, 12, STYK_MESH_SURFACE, &it), 0.5, 0.2, 1);
    TOP(styk_shape_point_cloud(CORNERS, 8, 0.5, &it), 1, 1, 1.5);
    TOP(styk_shape_height_field((double[]){0, 1, 2, 0, 1, 2}, 2, 3, 2, 7, &it), 1, 3, 1.5);
    TOP(styk_shape_voxels((int32_t[]){0, 0, 0, -1, 2, 3}, 2, 0.5, &it), -0.25, 1.25, 2);
    TOP(styk_shape_with_margin(cube, 0.25, &it), 0, 0, 1.25);
    TOP(styk_shape_scaled(cube, 3, 1, 2, &it), 2.5, 0, 2);
    styk_body parts[] = {{cube, STYK_IDENTITY}, {ball, STYK_AT(5, 0, 2)}};
    TOP(styk_shape_compound(parts, 2, &it), 5, 0, 3);

    for (styk_mesh_kind kind = 0; kind < 3; ++kind) {
        styk_body big = {{0}, STYK_IDENTITY}, small = big;
        bool is_hit;
        OK(styk_shape_mesh(CORNERS, 8, FACES, 12, kind, &big.shape));
        OK(styk_shape_ball(0.1, &small.shape));
        OK(styk_intersects(&big, &small, &is_hit));
        CHECK(is_hit == (kind == STYK_MESH_SOLID));
        OK(styk_shape_free(big.shape));
        OK(styk_shape_free(small.shape));
    }
}

static void poses(void) {
    const double at[] = {5, 0, 0}, rows[] = {0, -1, 0, 1, 0, 0, 0, 0, 1};
    styk_pose turns[] = {STYK_IDENTITY, STYK_IDENTITY, STYK_IDENTITY, {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}, 0, {5, 0, 0}}};
    OK(styk_pose_from_quaternion(at, (double[]){0, 0, 3, 3}, &turns[0]));
    OK(styk_pose_from_rpy(at, (double[]){0, 0, acos(0)}, &turns[1]));
    OK(styk_pose_from_rotation(at, rows, &turns[2]));
    styk_body dot = {{0}, STYK_IDENTITY};
    OK(styk_shape_hull(X, 1, &dot.shape));
    for (size_t i = 0; i < LENGTH(turns); ++i) {
        styk_projection found;
        dot.pose = turns[i];
        dot.pose.position[2] = 7;
        OK(styk_project(&dot, ZERO, &found));
        NEAR(hypot(hypot(found.point[0] - 5, found.point[1] - 1), found.point[2] - 7), 0, 1e-12);
    }
    OK(styk_shape_free(dot.shape));
}

// Balls round a turned cube, singly and in batches.
static void distances(void) {
    enum { COUNT = 100 };
    styk_body a[COUNT], b[COUNT];
    double points[COUNT][3], inward[COUNT][3], expected[COUNT];
    styk_pose pose;
    OK(styk_pose_from_rpy(ZERO, (double[]){0.3, -0.8, 2}, &pose));
    for (int i = 0; i < COUNT; ++i) {
        double local[] = {2.5 * draw(), 2.5 * draw(), 2.5 * draw()}, outside = 0, inside = -1;
        for (int k = 0; k < 3; ++k) {
            points[i][k] = pose.axes[0][k] * local[0] + pose.axes[1][k] * local[1] + pose.axes[2][k] * local[2];
            inward[i][k] = -points[i][k];
            outside = hypot(outside, fmax(fabs(local[k]) - 1, 0));
            inside = fmax(inside, fabs(local[k]) - 1);
        }
        expected[i] = (outside > 0 ? outside : inside) - 1;
        a[i] = (styk_body){cube, pose};
        b[i] = (styk_body){ball, STYK_AT(points[i][0], points[i][1], points[i][2])};
    }
    styk_gap gap, gaps[COUNT];
    styk_projection projections[COUNT];
    styk_ray_hit hit, hits[COUNT];
    bool is_hit, is_within, are_hit[COUNT];
    OK(styk_distance_batch(a, b, COUNT, NULL, gaps));
    OK(styk_intersects_batch(a, b, COUNT, are_hit));
    OK(styk_project_batch(a, points[0], COUNT, projections));
    OK(styk_raycast_batch(a, points[0], inward[0], COUNT, 0.5, hits));
    for (int i = 0; i < COUNT; ++i) {
        OK(styk_distance(&a[i], &b[i], NULL, &gap));
        NEAR(gap.distance, expected[i], 1e-9);
        CHECK(memcmp(&gap, &gaps[i], sizeof gap) == 0 && gap.part_a == STYK_NO_PART && gap.body == 0);
        CHECK(gap.lower <= gap.distance && gap.distance <= gap.upper);
        for (int k = 0; k < 3; ++k) NEAR(gap.point_a[k] + gap.distance * gap.normal[k], gap.point_b[k], 1e-9);
        OK(styk_intersects(&a[i], &b[i], &is_hit));
        OK(styk_within(&a[i], &b[i], 0.3, &is_within));
        CHECK(is_hit == (expected[i] <= 0) && are_hit[i] == is_hit && is_within == (expected[i] <= 0.3));
        NEAR(projections[i].distance, expected[i] + 1, 1e-9);
        CHECK(projections[i].is_inside == (expected[i] <= -1));
        OK(styk_raycast(a, points[i], inward[i], 0.5, &hit));
        CHECK(hit.time == hits[i].time && hit.is_hit == (hit.time <= 0.5));
    }
    OK(styk_distance_batch(NULL, NULL, 0, NULL, NULL));

    styk_body low = {cube, STYK_IDENTITY}, high = {cube, STYK_AT(0, 0, 5)};
    OK(styk_distance(&low, &high, &(styk_query_options){.max_distance = 1}, &gap));
    CHECK(gap.distance == INFINITY && gap.lower == 1);
    OK(styk_shape_mesh(CORNERS, 8, FACES, 12, STYK_MESH_SOLID, &low.shape));
    high.pose.position[2] = 1.75;
    OK(styk_distance(&low, &high, &(styk_query_options){.is_signed = true}, &gap));
    NEAR(gap.distance, -0.25, 1e-6);
    OK(styk_shape_free(low.shape));
}

static void contacts_and_sweeps(void) {
    styk_body low = {cube, STYK_IDENTITY}, high = {cube, STYK_AT(0.5, 0.5, 2.01)};
    styk_contact points[4];
    size_t count;
    OK(styk_contacts(&low, &high, NULL, points, 4, &count));
    CHECK(count == 0);
    OK(styk_contacts(&low, &high, &(styk_query_options){.max_distance = 0.1}, points, 4, &count));
    CHECK(count == 4);
    for (int i = 0; i < 4; ++i) {
        NEAR(points[i].distance, 0.01, 1e-9);
        CHECK(points[i].manifold == 0 && points[i].normal[2] == 1 && points[i].point_a[2] == 1);
    }

    styk_body shot = {ball, STYK_AT(-10, 0, 0)};
    styk_pose end = STYK_AT(10, 0, 0);
    styk_impact impact;
    OK(styk_sweep(&shot, &end, &low, &low.pose, NULL, &impact));
    CHECK(!impact.is_free && !impact.is_undecided && impact.time <= 0.4);
    NEAR(impact.time, 0.4, 1e-6);
    OK(styk_sweep(&shot, &end, &low, &low.pose, &(styk_sweep_options){.clearance = 2}, &impact));
    NEAR(impact.time, 0.3, 1e-6);
    OK(styk_sweep(&shot, &end, &low, &(styk_pose)STYK_AT(0, 100, 0), NULL, &impact));
    CHECK(impact.is_free && !impact.is_undecided && impact.time == 1);

    // A cube that turns clear of another, with too little work to prove it.
    styk_body turning = {cube, STYK_AT(2.42, 0, 0)};
    OK(styk_pose_from_rpy(turning.pose.position, (double[]){0, 0, 3}, &end));
    OK(styk_sweep(&turning, &end, &low, &low.pose, NULL, &impact));
    CHECK(impact.is_free);
    OK(styk_sweep(&turning, &end, &low, &low.pose, &(styk_sweep_options){.max_steps = 1}, &impact));
    CHECK(!impact.is_free && impact.is_undecided && impact.time < 1 && impact.distance < 0);
}

static void count_warning(const char* message, void* warnings) { *(int*)warnings += strstr(message, "has holes") != NULL; }

static void fields_with_holes(void) {
    int warnings = 0;
    styk_set_warning_handler(count_warning, &warnings);
    for (int missing = 0; missing < 2; ++missing) {
        styk_shape mesh, field;
        OK(styk_shape_mesh(CORNERS, 8, FACES, 12 - missing, STYK_MESH_SOLID, &mesh));
        OK(styk_field_new(mesh, 0.5, NULL, &field));
        CHECK(warnings == missing);
        OK(styk_shape_free(mesh));
        OK(styk_shape_free(field));
    }
    styk_set_warning_handler(NULL, NULL);
}

static void fields(const char* file) {
    styk_shape mesh, field, loaded;
    styk_lookup one, two[2];
    OK(styk_shape_mesh(CORNERS, 8, FACES, 12, STYK_MESH_SURFACE, &mesh));
    OK(styk_field_new(mesh, 0.05, NULL, &field));
    FAILS(styk_field_new(mesh, 1e-3, &(styk_field_options){.memory_limit = 4096}, &loaded), ARGUMENT, "");
    FAILS(styk_field_lookup(mesh, ZERO, &one), ARGUMENT, "no field");
    FAILS(styk_field_new(cube, 0.05, NULL, &loaded), ARGUMENT, "no mesh");
    OK(styk_shape_free(mesh));
    OK(styk_field_save(field, file));
    OK(styk_field_load(file, &loaded));
    OK(styk_field_lookup(field, (double[]){0, 0, 0.75}, &one));
    OK(styk_field_lookup_batch(loaded, (double[]){0, 0, 0.75, 3, 0, 0}, 2, two));
    CHECK(one.lower <= -0.25 && -0.25 <= one.upper && one.gradient[2] > 0.9 && two[0].value == one.value);
    NEAR(two[1].value, 2, 0.05);
    NEAR(top(loaded, 0, 0), 1, 0.05);
    OK(styk_shape_free(field));
    CHECK(remove(file) == 0);
}

static void scenes(void) {
    styk_scene scene, other;
    styk_body_id ids[3], found[3], stranger;
    styk_body_pair pairs[3];
    size_t count;
    OK(styk_scene_new(&scene));
    OK(styk_scene_new(&other));
    styk_body body = {{0}, STYK_IDENTITY}, probe = {ball, STYK_AT(0, 0, 5)};
    OK(styk_shape_ball(1, &body.shape));
    OK(styk_scene_insert(other, &body, &stranger));
    for (int i = 0; i < 3; ++i, body.pose.position[0] += 3) OK(styk_scene_insert(scene, &body, &ids[i]));
    OK(styk_shape_free(body.shape));
#define PAIRS(distance, expected) OK(styk_scene_pairs_within(scene, distance, pairs, 3, &count)); CHECK(count == expected)
    PAIRS(0, 0);
    PAIRS(1.5, 2);
    OK(styk_scene_set_pose(scene, ids[2], &(styk_pose)STYK_AT(4, 0, 0)));
    PAIRS(0, 1);
    CHECK(pairs[0].a == ids[1] && pairs[0].b == ids[2]);
    OK(styk_scene_set_ignored(scene, ids[1], ids[2], true));
    PAIRS(0, 0);
    OK(styk_scene_set_ignored(scene, ids[1], ids[2], false));
    styk_pose far[] = {STYK_AT(6, 0, 0), STYK_IDENTITY};
    FAILS(styk_scene_set_poses(scene, (styk_body_id[]){ids[2], stranger}, far, 2), ARGUMENT, "item 1");
    PAIRS(0, 1);
    OK(styk_scene_set_poses(scene, (styk_body_id[]){ids[2], ids[0]}, far, 2));
    PAIRS(0, 0);

    styk_gap gap;
    styk_ray_hit hit;
    styk_impact impact;
    OK(styk_scene_set_groups(scene, ids[0], 1, STYK_ALL_GROUPS));
    OK(styk_scene_nearest(scene, &probe, STYK_ALL_GROUPS, &gap));
    CHECK(gap.body == ids[0] && gap.distance == 3);
    OK(styk_scene_nearest(scene, &probe, 2, &gap));
    CHECK(gap.body == ids[1]);
    OK(styk_scene_nearest(scene, &probe, 0, &gap));
    CHECK(gap.body == 0 && gap.distance == INFINITY);
    OK(styk_scene_bodies_within(scene, &probe, 4, STYK_ALL_GROUPS, found, 3, &count));
    CHECK(count == 2 && found[0] == ids[0] && found[1] == ids[1]);
    OK(styk_scene_raycast(scene, (double[]){-5, 0, 0}, X, INFINITY, 2, &hit));
    CHECK(hit.is_hit && hit.body == ids[1] && hit.time == 7);
    OK(styk_scene_raycast(scene, probe.pose.position, UP, INFINITY, STYK_ALL_GROUPS, &hit));
    CHECK(!hit.is_hit && hit.time == INFINITY);
    OK(styk_scene_sweep(scene, &probe, &(styk_pose)STYK_AT(0, 0, -5), STYK_ALL_GROUPS, NULL, &impact));
    CHECK(!impact.is_free && impact.body == ids[0]);
    NEAR(impact.time, 0.3, 1e-6);

    // The place of a removed body is used again, and its number is not.
    OK(styk_scene_remove(scene, ids[0]));
    FAILS(styk_scene_remove(scene, ids[0]), ARGUMENT, "");
    OK(styk_scene_insert(scene, &probe, &found[0]));
    FAILS(styk_scene_set_pose(scene, ids[0], far), ARGUMENT, "removed");
    FAILS(styk_scene_remove(scene, stranger), ARGUMENT, "not of this scene");
    FAILS(styk_scene_remove(scene, 0), ARGUMENT, "");
    OK(styk_scene_free(scene));
    OK(styk_scene_free(other));
}

int main(int count, char** arguments) {
    char file[4096];
    CHECK(count > 0 && snprintf(file, sizeof file, "%s.field", arguments[0]) < (int)sizeof file);
    OK(styk_shape_ball(1, &ball));
    OK(styk_shape_cuboid(1, 1, 1, &cube));
    shapes();
    poses();
    distances();
    contacts_and_sweeps();
    fields(file);
    fields_with_holes();
    scenes();
    OK(styk_shape_free(ball));
    OK(styk_shape_free(cube));
}
