// The C++ header: ownership, exceptions, and arguments in the standard containers.
#include <styk.hpp>

#include "check.h"

using styk::Pose;
using styk::Shape;

static void ownership() {
    auto ball = Shape::ball(1), moved = std::move(ball);
    styk::Body body = moved.at(Pose::at({3, 0, 0}));
    CHECK(styk::distance(moved, body).distance == 1);
    THROWS(styk::distance(ball, body), "null");
    moved = Shape::ball(2);
    THROWS(styk::intersects(moved, body), "freed");
    THROWS(Shape::ball(NAN), "radius");
}

static void shapes() {
    std::vector<std::array<float, 3>> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    std::vector<std::vector<long long>> faces{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    auto mesh = Shape::mesh(corners, faces, STYK_MESH_SOLID);
    const double below[] = {0.1, 0.1, -2};
    NEAR(styk::project(mesh, below).distance, 2, 1e-12);
    NEAR(styk::Field(mesh, 0.1).lookup_batch({{0.1, 0.1, -2}})[0].value, 2, 0.1);
    CHECK(styk::project_batch(Shape::hull(corners), {{0.1, 0.1, 0.1}, {1, 1, 1}})[0].is_inside);
    CHECK(styk::raycast_batch(Shape::voxels({{0, 0, -1}}, 1), {{0.5, 0.5, 2}}, {{0, 0, -1}})[0].time == 2);
    NEAR(styk::raycast(Shape::height_field({{0, 1, 2}, {0, 1, 2}}, 2, 7), {1, 3, 9}, {0, 0, -1}).time, 7.5, 1e-9);
    faces[3][0] += 1LL << 32;
    THROWS(Shape::mesh(corners, faces), "within range");
    THROWS(Shape::hull({{0, 0, 0}, {1, 1}}), "equally long");
    THROWS(Shape::hull({{0, 0}, {1, 1}, {2, 2}}), "three numbers");
    THROWS(Pose::at(std::vector<double>(4)), "three numbers");

    auto rod = Shape::cuboid({3, 0.1, 0.1}), ball = Shape::ball(1);
    auto turned = rod.at(Pose::from_quaternion_xyzw({0, 0, 0}, {0, 0, 1, 1})), north = ball.at(Pose::at({0, 3, 0}));
    CHECK(styk::intersects_batch({rod, turned}, {north, north}) == std::vector<bool>({false, true}));
    NEAR(styk::distance_batch({rod}, {north})[0].distance, 1.9, 1e-9);
    NEAR(styk::cast(north, Pose::at({0, -1, 0}), rod).time, 0.475, 1e-6);
    NEAR(styk::sweep(north, Pose::at({0, 1, 0}), rod, Pose::at({0, 2, 0})).time, 0.475, 1e-6);
    CHECK(styk::clash_bodies({{"rod", turned}, {"ball", north}}).failures() == 1);

    // More pairs than the first try has room for.
    styk::Scene scene;
    for (int i = 0; i < 30; ++i) scene.insert(ball);
    CHECK(scene.pairs_within().size() == 30 * 29 / 2 && scene.bodies_within(rod).size() == 30);
    THROWS(scene.pairs_within(-1), "distance");
}

// An answer with names would outlive a temporary checker.
#define NEEDS_A_LASTING_CHECKER(...) \
    { \
        auto ask = [](auto&& it) -> decltype(void(std::forward<decltype(it)>(it).__VA_ARGS__)) {}; \
        static_assert(std::is_invocable_v<decltype(ask), styk::Checker&> && !std::is_invocable_v<decltype(ask), styk::Checker>); \
    }

static void temporaries() {
    NEEDS_A_LASTING_CHECKER(variables())
    NEEDS_A_LASTING_CHECKER(colliding_pairs({1, 2}))
    NEEDS_A_LASTING_CHECKER(clearance({1, 2}))
    NEEDS_A_LASTING_CHECKER(distances({1, 2}, 1))
    NEEDS_A_LASTING_CHECKER(motion_distances({1, 2}, {3, 4}, 1, 1))
    NEEDS_A_LASTING_CHECKER(first_contact({1, 2}, {3, 4}))
    NEEDS_A_LASTING_CHECKER(check_path({{1, 2}, {3, 4}}))
    NEEDS_A_LASTING_CHECKER(check_trajectory({0, 1}, {{1, 2}, {3, 4}}))
}

static void robots() {
    styk::Checker checker(styk::Robot::load("examples/arm/arm.urdf", "examples/arm/arm.srdf"));
    for (int i = 0; i < 10; ++i) checker.add_obstacle(std::to_string(i), Shape::ball(0.01).at(Pose::at({1, 0, 0.1 * i})));
    std::vector<double> at{0.1, 0.2, 0.3, 0.4, 0.5, 0.03}, next = at, gradients;
    next[1] += 1e-4;
    auto pairs = checker.distances(at, styk::infinity, &gradients), after = checker.distances(next, styk::infinity);
    CHECK(pairs.size() > 100 && gradients.size() == 6 * pairs.size());
    for (size_t i = 0; i < pairs.size(); ++i) {
        if (isdigit(*pairs[i].between[1])) NEAR((after[i].distance - pairs[i].distance) / 1e-4, gradients[6 * i + 1], 0.03);
    }
    CHECK(checker.check_path(std::vector{at, next}).is_free && checker.check_trajectory({0, 1}, std::vector{at, next}).is_free);
    THROWS(checker.is_motion_free(at, {0, 0}), "differ in size");
    THROWS(checker.collides(std::vector<double>(40)), "40");
}

int main() {
    ownership();
    shapes();
    temporaries();
    robots();
}
