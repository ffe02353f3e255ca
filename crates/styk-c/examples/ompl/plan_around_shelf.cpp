// Plans an arm's way from under a shelf of 2 mm to above it, with OMPL. Its argument is styk's examples/arm.
#include <iostream>
#include <styk_ompl.hpp>

int main(int count, char** arguments) try {
    std::string folder = count > 1 ? arguments[1] : "examples/arm";
    styk::Checker checker(styk::Robot::load(folder + "/arm.urdf", folder + "/arm.srdf"));
    checker.add_obstacle("shelf", styk::Shape::cuboid({0.14, 0.28, 0.001}).at(styk::Pose::at({0.64, 0, 0.45})));
    std::vector<double> start{0, 0.621, 1.613, -0.663, 0, 0.03}, goal{0, 0.42, 1.016, 0.135, 0, 0.03};

    ompl::msg::setLogLevel(ompl::msg::LOG_WARN);
    styk::ompl::Space space(checker, {{"grip", 0.03}});  // The gripper stays at 0.03.
    auto setup = space.simple_setup();
    setup->setStartAndGoalStates(space.state(start), space.state(goal));
    setup->solve(60.0);
    if (!setup->haveExactSolutionPath()) throw std::runtime_error("no path was found");
    setup->simplifySolution();
    auto path = space.waypoints(setup->getSolutionPath());

    bool is_free = checker.check_path(path).is_free;
    std::cout << std::boolalpha << "the straight motion is free: " << checker.is_motion_free(start, goal) << '\n'
              << "the path of " << path.size() << " waypoints is free: " << is_free << '\n';
    return !is_free;
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
}
