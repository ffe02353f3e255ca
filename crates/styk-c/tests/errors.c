// Bad input is an error that names it, and leaves no output that reads as free or clear.
#include "check.h"

// Programs that were compiled with these sizes must keep working.
_Static_assert(sizeof(void*) != 8 || (sizeof(styk_body) == 112 && sizeof(styk_gap) == 136 && sizeof(styk_contact) == 112 &&
                   sizeof(styk_ray_hit) == 96 && sizeof(styk_projection) == 96 && sizeof(styk_impact) == 136 &&
                   sizeof(styk_lookup) == 64 && sizeof(styk_finding) == 104 && sizeof(styk_summary) == 64 &&
                   sizeof(styk_variable) == 80 && sizeof(styk_pair_distance) == 152 && sizeof(styk_outcome) == 152 &&
                   sizeof(styk_query_options) == 56 && sizeof(styk_sweep_options) == 64 && sizeof(styk_field_options) == 40 &&
                   sizeof(styk_clash_options) == 168 && sizeof(styk_robot_options) == 152),
               "a struct grows only into its reserved words");

static const double FAR[] = {9, 0, 0}, UP[] = {0, 0, 1};
static styk_body good = {{0}, STYK_AT(100, 0, 0)};
static styk_scene scene;

// Puts a bad body to every query that takes one. With a good one, each would say that all is clear.
static void refused_everywhere(const styk_body* bad, styk_status status, const char* text) {
#define REFUSED(call) CHECK((call) == status && strstr(styk_last_error(), text))
    size_t count;
    for (int side = 0; side < 2; ++side) {
        const styk_body *a = side ? &good : bad, *b = side ? bad : &good;
        bool yes[] = {false, false, false, false};
        styk_gap gaps[3] = {{.distance = 1}, {.distance = 1}, {.distance = 1}};
        styk_contact contact = {0};
        REFUSED(styk_intersects(a, b, &yes[0]));
        REFUSED(styk_within(a, b, 1, &yes[1]));
        REFUSED(styk_distance(a, b, NULL, gaps));
        REFUSED(styk_contacts(a, b, NULL, &contact, 1, &count));
        CHECK(yes[0] && yes[1] && gaps[0].distance < 0 && gaps[0].lower < 0 && count == 1 && contact.distance < 0);
        if (!bad) continue;
        styk_body apart = {good.shape, STYK_IDENTITY}, first[] = {apart, *a}, second[] = {good, *b};
        REFUSED(styk_intersects_batch(first, second, 2, &yes[2]));
        REFUSED(styk_distance_batch(first, second, 2, NULL, &gaps[1]));
        CHECK(strstr(styk_last_error(), "pair 1") && yes[2] && yes[3] && gaps[1].distance < 0 && gaps[2].distance < 0);
        styk_impact impact = {.is_free = true, .time = 1};
        REFUSED(styk_sweep(a, &a->pose, b, &b->pose, NULL, &impact));
        CHECK(!impact.is_free && impact.is_undecided && impact.time == 0);
    }
    styk_ray_hit hits[2] = {{0}};
    styk_projection projections[2] = {{0}};
    styk_gap gap = {0};
    styk_body_id id = 1;
    styk_shape shape = good.shape;
    REFUSED(styk_raycast(bad, FAR, UP, INFINITY, &hits[0]));
    REFUSED(styk_raycast_batch(bad, FAR, UP, 1, INFINITY, &hits[1]));
    REFUSED(styk_project(bad, FAR, &projections[0]));
    REFUSED(styk_project_batch(bad, FAR, 1, &projections[1]));
    CHECK(hits[0].is_hit && hits[1].is_hit && projections[0].is_inside && projections[1].is_inside);
    REFUSED(styk_scene_nearest(scene, bad, STYK_ALL_GROUPS, &gap));
    REFUSED(styk_scene_bodies_within(scene, bad, 0, STYK_ALL_GROUPS, &id, 1, &count));
    CHECK(gap.distance < 0 && count == 1);
    REFUSED(styk_scene_insert(scene, bad, &id));
    REFUSED(styk_shape_compound(bad, 1, &shape));
    CHECK(id == 0 && shape.id == 0);
}

static void handles(void) {
    styk_body bad = {{0}, STYK_IDENTITY};
    refused_everywhere(NULL, STYK_ERROR_ARGUMENT, "null");
    refused_everywhere(&bad, STYK_ERROR_HANDLE, "null");
    bad.shape.id = scene.id;
    refused_everywhere(&bad, STYK_ERROR_HANDLE, "of a scene, and not of a shape");
    FAILS(styk_shape_free(bad.shape), HANDLE, "of a scene");
    FAILS(styk_checker_free((styk_checker){good.shape.id}), HANDLE, "of a shape");
    FAILS(styk_shape_free((styk_shape){0}), HANDLE, "null");

    // More than fill the table's first block, and each in a place that an earlier one had.
    static styk_shape many[2][1500];
    for (int round = 0; round < 2; ++round) {
        for (size_t i = 0; i < LENGTH(*many); ++i) OK(styk_shape_ball(1, &many[round][i]));
        for (size_t i = 0; round && i < LENGTH(*many); ++i) FAILS(styk_shape_free(many[0][i]), HANDLE, "freed");
        bad.shape = many[0][7];
        if (round) refused_everywhere(&bad, STYK_ERROR_HANDLE, "freed");
        for (size_t i = 0; i < LENGTH(*many); ++i) OK(styk_shape_free(many[round][i]));
    }
    for (int bit = 0; bit < 64; ++bit) {
        bad.shape.id = good.shape.id ^ UINT64_C(1) << bit;
        refused_everywhere(&bad, STYK_ERROR_HANDLE, "");
    }
}

static void numbers(void) {
    styk_body bad = good;
    styk_pose turned;
    OK(styk_pose_from_rpy(FAR, (double[]){1, 2, 3}, &turned));
    const double values[] = {NAN, INFINITY, -1e300};
    for (int place = 0; place < 12 * 3; ++place) {
        int i = place % 12;
        bad.pose = place % 2 ? turned : good.pose;
        *(i < 9 ? &bad.pose.axes[i / 3][i % 3] : &bad.pose.position[i - 9]) = values[place / 12];
        refused_everywhere(&bad, STYK_ERROR_ARGUMENT, i < 9 ? "rotation" : "position");
    }
    // Round changes that cancel in a sum of the numbers' bits.
    const double skewed[][3][3] = {{{0.5, 0, 0}, {0, 1, 0}, {2, 0, 1}},
                                   {{0.25, 0, 0}, {0, 1, 0}, {-0.0, 0, 1}},
                                   {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1.0 / 256}}};
    for (size_t i = 0; i < LENGTH(skewed); ++i) {
        bad.pose = good.pose;
        memcpy(bad.pose.axes, skewed[i], sizeof bad.pose.axes);
        refused_everywhere(&bad, STYK_ERROR_ARGUMENT, "not a rigid motion");
    }
    bad.pose = turned;
    for (int k = 0; k < 3; ++k) bad.pose.axes[1][k] *= -1;
    refused_everywhere(&bad, STYK_ERROR_ARGUMENT, "mirrors");
    memset(&bad.pose, 0, sizeof bad.pose);
    refused_everywhere(&bad, STYK_ERROR_ARGUMENT, "scales");
    FAILS(styk_pose_from_quaternion(FAR, (double[]){0, 0, 0, 0}, &bad.pose), ARGUMENT, "quaternion");
    refused_everywhere(&bad, STYK_ERROR_ARGUMENT, "rotation");

    styk_shape shape;
    styk_gap gap;
    styk_ray_hit hit;
    styk_impact impact;
    bool yes;
    FAILS(styk_shape_ball(NAN, &shape), ARGUMENT, "radius");
    FAILS(styk_shape_hull(values, 1, &shape), ARGUMENT, "point");
    FAILS(styk_shape_hull(NULL, 1, &shape), ARGUMENT, "points: the pointer is null");
    FAILS(styk_shape_hull(FAR, SIZE_MAX, &shape), ARGUMENT, "too large");
    FAILS(styk_shape_height_field(FAR, SIZE_MAX / 2 + 2, 2, 1, 1, &shape), ARGUMENT, "too large");
    FAILS(styk_shape_mesh(FAR, 1, (uint32_t[]){0, 0, 1}, 1, STYK_MESH_SOLID, &shape), ARGUMENT, "triangle");
    FAILS(styk_shape_mesh(FAR, 1, (uint32_t[]){0, 0, 0}, 1, 7, &shape), ARGUMENT, "kind");
    FAILS(styk_shape_ball(1, NULL), ARGUMENT, "null");
    FAILS(styk_shape_load(NULL, STYK_MESH_SOLID, &shape), ARGUMENT, "path");
    FAILS(styk_shape_load("missing.obj", STYK_MESH_SOLID, &shape), FILE, "missing.obj");
    FAILS(styk_within(&good, &good, NAN, &yes), ARGUMENT, "distance");
    FAILS(styk_distance(&good, &good, NULL, NULL), ARGUMENT, "null");
    FAILS(styk_distance(&good, &good, &(styk_query_options){.accuracy = NAN}, &gap), ARGUMENT, "accuracy");
    FAILS(styk_distance(&good, &good, &(styk_query_options){.max_distance = NAN}, &gap), ARGUMENT, "max_distance");
    FAILS(styk_distance(&good, &good, &(styk_query_options){.reserved[3] = 1}, &gap), ARGUMENT, "newer");
    FAILS(styk_raycast(&good, FAR, UP, NAN, &hit), ARGUMENT, "max_time");
    FAILS(styk_raycast(&good, FAR, NULL, 1, &hit), ARGUMENT, "direction");
    FAILS(styk_sweep(&good, &good.pose, &good, &good.pose, &(styk_sweep_options){.clearance = NAN}, &impact), ARGUMENT, "clearance");
    FAILS(styk_sweep(&good, &good.pose, &good, &good.pose, &(styk_sweep_options){.tolerance = NAN}, &impact), ARGUMENT, "tolerance");
    FAILS(styk_sweep(&good, &good.pose, &good, &bad.pose, NULL, &impact), ARGUMENT, "b_end");
    FAILS(styk_sweep(&good, NULL, &good, &good.pose, NULL, &impact), ARGUMENT, "a_end");
}

static void lists(void) {
    styk_body_id id;
    styk_body_pair* pairs = malloc(2 * sizeof *pairs);
    size_t count = 0;
    for (int i = 0; i < 3; ++i) OK(styk_scene_insert(scene, &good, &id));
    FAILS(styk_scene_pairs_within(scene, 0, pairs, 2, &count), CAPACITY, "3 items");
    CHECK(styk_needed_capacity() == 3 && count == 1 && pairs[0].a == 0);
    FAILS(styk_scene_pairs_within(scene, 0, pairs, 0, &count), ARGUMENT, "capacity");
    CHECK(styk_needed_capacity() == 0 && count == 1);
    FAILS(styk_scene_pairs_within(scene, 0, NULL, 2, &count), ARGUMENT, "null");
    FAILS(styk_scene_pairs_within(scene, 0, pairs, 2, NULL), ARGUMENT, "null");
    FAILS(styk_scene_pairs_within(scene, NAN, pairs, 2, &count), ARGUMENT, "distance");
    free(pairs);
}

int main(void) {
    SAME(styk_last_error(), "");
    OK(styk_shape_ball(1, &good.shape));
    OK(styk_scene_new(&scene));
    handles();
    numbers();
    lists();
    OK(styk_scene_free(scene));
    FAILS(styk_scene_free(scene), HANDLE, "freed");
    OK(styk_shape_free(good.shape));
}
