// What needs Eigen or OMPL. check-install runs it.
#include <ompl/base/spaces/SO2StateSpace.h>

#include <Eigen/Geometry>
#include <styk_ompl.hpp>

#include "../check.h"

using styk::Pose;
using styk::Shape;
namespace ob = ompl::base;

static void eigen(const styk::Checker& checker) {
    Eigen::Quaterniond turn(Eigen::AngleAxisd(1, Eigen::Vector3d(1, 2, 3).normalized()));
    Eigen::Isometry3d place = Eigen::Translation3d(4, 5, 6) * turn;
    Eigen::Vector3d point(1, 2, 3);
    auto dot = Shape::hull(point.transpose());
    for (const Pose& pose : {Pose(place), Pose(place.matrix()), Pose(Eigen::AffineCompact3d(place)), Pose(place.cast<float>()),
                             Pose::from_quaternion(place.translation(), turn)}) {
        NEAR((Eigen::Vector3d(styk::project(dot.at(pose), Eigen::Vector3d::Zero()).point) - place * point).norm(), 0, 1e-5);
    }
    CHECK(styk::within(dot.at(place), Shape::ball(0).at(Pose::at(place * point)), 1e-9));
    THROWS(dot.at(Eigen::Affine3d(Eigen::Scaling(2.0))), "scales");
    THROWS(dot.at(place.matrix().transpose()), "0 0 0 1");
    THROWS(dot.at(Eigen::MatrixXd::Identity(3, 3)), "4 x 4");

    // By columns, so that a row is not contiguous.
    Eigen::MatrixXd vertices(3, 3), path(2, 6);
    vertices << 0, 0, 1, 2, 0, 1, 0, 2, 1;
    CHECK(styk::raycast(Shape::mesh(vertices, Eigen::RowVector3i(0, 1, 2)), {0.5, 0.5, 0}, Eigen::Vector3d::UnitZ()).time == 1);
    path << 0, 0.621, 1.613, -0.663, 0, 0.03, 0, 0.42, 1.016, 0.135, 0, 0.03;
    double time = checker.first_contact({0, 0.621, 1.613, -0.663, 0, 0.03}, {0, 0.42, 1.016, 0.135, 0, 0.03}).time;
    CHECK(time < 1 && checker.first_contact(path.row(0), path.row(1)).time == time && checker.check_path(path).time == time);
}

static void planning(styk::Checker& checker) {
    styk::ompl::Space space(checker, {{"grip", 0.03}});
    auto information = space.simple_setup()->getSpaceInformation();
    information->setup();
    CHECK(space.state_space()->getBounds().high[4] == acos(-1));
    auto start = space.state({0, 0.621, 1.613, -0.663, 0, 0.03}), goal = space.state({0, 0.42, 1.016, 0.135, 0, 0.03});
    CHECK(information->isValid(start.get()) && information->getStateValidityChecker()->clearance(start.get()) > 0);

    // Against dense samples, from seeded states. The last valid state is written over the end, as some planners ask.
    ompl::RNG random(1);
    int blocked = 0;
    for (int round = 0; round < 60; ++round) {
        auto end = goal, between = goal;
        for (int i = 0; i < 5; ++i) end[i] = start[i] + random.uniformReal(-1, 1);
        auto last = end;
        std::pair<ob::State*, double> last_valid{last.get(), -1};
        bool is_valid = information->checkMotion(start.get(), last.get(), last_valid);
        CHECK(is_valid == information->checkMotion(start.get(), end.get()));
        auto is_valid_at = [&](double time) {
            space.state_space()->interpolate(start.get(), end.get(), time, between.get());
            return information->isValid(between.get());
        };
        double time = is_valid ? 1 : last_valid.second;
        for (int step = 0; step <= 100; ++step) CHECK(is_valid_at(time * step / 100));
        NEAR(between.distance(last), 0, 1e-12);
        if (is_valid) {
            CHECK(last_valid.second == -1);
            continue;
        }
        ++blocked;
        bool is_blocked_soon = false;
        for (int step = 0; step <= 100; ++step) is_blocked_soon |= !is_valid_at(time * (1 + 2e-4 * step));
        CHECK(is_blocked_soon && information->checkMotion(start.get(), last.get()));
    }
    CHECK(10 < blocked && blocked < 50 && information->getMotionValidator()->getCheckedMotionCount() > 120);

    std::pair<ob::State*, double> only_time{nullptr, 0};
    checker.set_max_steps(1);
    CHECK(!information->checkMotion(start.get(), goal.get(), only_time) && only_time.second < 1);
    THROWS(space.state({0, 0, 0, 0, 0, 0}), "fixed");
    THROWS(styk::ompl::Space(checker, {{"gripper", 0}}), "no variable gripper");
    THROWS(styk::ompl::Space(checker, {}, {{"roll", {1, 0}}}), "roll");
    auto circle = std::make_shared<ob::SpaceInformation>(std::make_shared<ob::SO2StateSpace>());
    THROWS(styk::ompl::MotionValidator(circle, space), "RealVectorStateSpace");
    checker.set_wrap(STYK_WRAP_SHORT);
    THROWS(information->checkMotion(start.get(), goal.get()), "never wrap");
}

// A ball on a continuous joint goes from -3 to 3. One obstacle is at 2.5, and one on the short way round.
static void long_turns() {
    styk_robot_options options{};
    options.is_text = true;
    styk::Checker checker(styk::Robot::load(
        "<robot name='r'><link name='base'/><link name='ball'><collision><origin xyz='1 0 0'/>"
        "<geometry><sphere radius='0.05'/></geometry></collision></link>"
        "<joint name='turn' type='continuous'><parent link='base'/><child link='ball'/><axis xyz='0 0 1'/></joint></robot>",
        "", options));
    checker.add_obstacle("ahead", Shape::ball(0).at(Pose::at({cos(2.5), sin(2.5), 0})));
    checker.add_obstacle("behind", Shape::ball(0).at(Pose::at({-1, 0, 0})));
    styk::ompl::Space space(checker);
    auto information = space.simple_setup()->getSpaceInformation();
    auto last_angle = [&] {
        std::pair<ob::State*, double> last_valid{nullptr, 0};
        CHECK(!information->checkMotion(space.state({-3.0}).get(), space.state({3.0}).get(), last_valid));
        return 6 * last_valid.second - 3;
    };
    NEAR(last_angle(), acos(-1) - 3, 0.01);
    checker.set_wrap(STYK_WRAP_NEVER);
    NEAR(last_angle(), 2.45, 0.01);
}

int main() {
    styk::Checker checker(styk::Robot::load("examples/arm/arm.urdf", "examples/arm/arm.srdf"));
    checker.add_obstacle("shelf", Shape::cuboid({0.14, 0.28, 0.001}).at(Pose::at({0.64, 0, 0.45})));
    eigen(checker);
    planning(checker);
    long_turns();
}
