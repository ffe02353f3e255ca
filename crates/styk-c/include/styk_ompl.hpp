// A state checker and a motion validator for OMPL, which prove each motion free where OMPL's own samples it.
#ifndef STYK_OMPL_HPP
#define STYK_OMPL_HPP

#include <ompl/base/MotionValidator.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/StateValidityChecker.h>
#include <ompl/base/spaces/RealVectorStateSpace.h>
#include <ompl/geometric/SimpleSetup.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <typeinfo>

#include "styk.hpp"

namespace styk::ompl {

namespace ob = ::ompl::base;
namespace og = ::ompl::geometric;

// A checker's configurations as OMPL's states, which hold its variables in order, without those that are `fixed`.
// The bounds are the variables' ranges, unless `limits` has others.
//
// It shares the checker, so it sees later edits, and its queries throw once the checker is destroyed.
class Space {
public:
    explicit Space(const Checker& checker, const std::map<std::string, double>& fixed = {},
                   const std::map<std::string, std::pair<double, double>>& limits = {})
        : checker_(checker.handle()), space_(std::make_shared<ob::RealVectorStateSpace>()) {
        require_written_turns();
        auto variables = checker.variables();
        auto require_known = [&](const std::string& name) {
            bool is_known = std::any_of(variables.begin(), variables.end(), [&](auto& it) { return name == it.name; });
            detail::require(is_known, ("there is no variable " + name).c_str());
        };
        for (const auto& entry : fixed) require_known(entry.first);
        for (const auto& entry : limits) require_known(entry.first);
        for (const auto& variable : variables) {
            std::string name = variable.name;
            rest_.push_back(fixed.count(name) ? fixed.at(name) : 0);
            detail::require(std::isfinite(rest_.back()), (name + " is fixed at no finite value").c_str());
            if (fixed.count(name)) continue;
            auto [low, high] = limits.count(name) ? limits.at(name) : std::pair(variable.range[0], variable.range[1]);
            detail::require(std::isfinite(low) && std::isfinite(high) && low <= high,
                            (name + " needs finite limits, the lower first: give them in `limits`").c_str());
            free_.push_back(rest_.size() - 1);
            space_->addDimension(name, low, high);
        }
        detail::require(!free_.empty(), "every variable is fixed, so there is nothing to plan");
    }

    const std::shared_ptr<ob::RealVectorStateSpace>& state_space() const { return space_; }

    // The checker's configuration for a state.
    std::vector<double> configuration(const ob::State* state) const {
        auto values = rest_;
        for (size_t i = 0; i < free_.size(); ++i) values[free_[i]] = state->as<State>()->values[i];
        return values;
    }

    // A new state from a whole configuration, whose fixed variables must have their values.
    ob::ScopedState<> state(const Values& values) const {
        detail::require(values.size() == rest_.size(), "a configuration needs a value for each variable");
        ob::ScopedState<> state(space_);
        write(values.data(), state.get());
        auto kept = configuration(state.get());
        detail::require(std::equal(kept.begin(), kept.end(), values.data()),
                        "the configuration has a NaN, or gives a fixed variable another value");
        return state;
    }

    // The configurations of a path, as Checker::check_path takes them.
    std::vector<std::vector<double>> waypoints(const og::PathGeometric& path) const {
        std::vector<std::vector<double>> rows;
        for (unsigned i = 0; i < path.getStateCount(); ++i) rows.push_back(configuration(path.getState(i)));
        return rows;
    }

    // One that has a StateChecker and a MotionValidator.
    og::SimpleSetupPtr simple_setup() const;

private:
    friend class StateChecker;
    friend class MotionValidator;
    using State = ob::RealVectorStateSpace::StateType;

    void write(const double* configuration, ob::State* state) const {
        for (size_t i = 0; i < free_.size(); ++i) state->as<State>()->values[i] = configuration[free_[i]];
    }

    void require_written_turns() const {
        detail::require(detail::ask<styk_wrap>(styk_checker_wrap, checker_) != STYK_WRAP_SHORT,
                        "OMPL's motions never wrap, so the checker's wrap must not be STYK_WRAP_SHORT");
    }

    // In any other space, a subclass too, OMPL's motions might not be the straight lines that are proven.
    const Space& fitted(const ob::SpaceInformationPtr& information) const {
        const ob::StateSpace& theirs = *information->getStateSpace();
        detail::require(typeid(theirs) == typeid(ob::RealVectorStateSpace) && theirs.getDimension() == free_.size(),
                        "the states must be of a RealVectorStateSpace with a dimension for each variable that is not fixed");
        return *this;
    }

    styk_checker checker_;
    std::shared_ptr<ob::RealVectorStateSpace> space_;
    std::vector<double> rest_;
    std::vector<size_t> free_;
};

// A state is valid if it is proven free.
class StateChecker : public ob::StateValidityChecker {
public:
    StateChecker(const ob::SpaceInformationPtr& information, const Space& space)
        : StateValidityChecker(information), space_(space.fitted(information)) {
        specs_.clearanceComputationType = ob::StateValidityCheckerSpecs::EXACT;
    }

    using StateValidityChecker::clearance;
    using StateValidityChecker::isValid;

    bool isValid(const ob::State* state) const override {
        auto at = space_.configuration(state);
        return !detail::ask<bool>(styk_checker_collides, space_.checker_, at.data(), at.size());
    }

    // The signed distance of the nearest tested pair.
    double clearance(const ob::State* state) const override {
        auto at = space_.configuration(state);
        return detail::ask<styk_pair_distance>(styk_checker_clearance, space_.checker_, at.data(), at.size(), nullptr).distance;
    }

private:
    Space space_;
};

// A motion is valid if it is proven free, its ends included. One that is undecided is not.
class MotionValidator : public ob::MotionValidator {
public:
    MotionValidator(const ob::SpaceInformationPtr& information, const Space& space)
        : ob::MotionValidator(information), space_(space.fitted(information)) {}

    bool checkMotion(const ob::State* start, const ob::State* end) const override {
        space_.require_written_turns();
        return counted(is_free(space_.configuration(start), space_.configuration(end)));
    }

    // If it is not free, `last_valid` gets a state just short of the contact, and its time. Unless that is the
    // start, the motion up to it is proven free. It may be written over `start` or `end`.
    bool checkMotion(const ob::State* start, const ob::State* end, std::pair<ob::State*, double>& last_valid) const override {
        space_.require_written_turns();
        auto from = space_.configuration(start), to = space_.configuration(end), last = from;
        auto outcome = detail::ask<styk_outcome>(styk_checker_first_contact, space_.checker_, from.data(), to.data(), from.size());
        if (outcome.is_free) return counted(true);
        // A step of up to half a turn has no short way round that could be blocked.
        double half_turn = half_turn_time(from, to), limit = outcome.short_way ? std::min(1.0, half_turn) : outcome.time;
        // The contact itself is within the tolerance, so it is no valid state.
        std::vector<double> times{0.999 * limit, 0.99 * limit, 0.9 * limit, 0.5 * limit};
        if (half_turn < limit) times.push_back(0.999 * half_turn);
        std::sort(times.rbegin(), times.rend());
        last_valid.second = 0;
        for (double time : times) {
            auto tried = from;
            for (size_t i = 0; i < from.size(); ++i) tried[i] += time * (to[i] - from[i]);
            if (is_free(from, tried)) {
                last = tried;
                last_valid.second = time;
                break;
            }
        }
        if (last_valid.first) space_.write(last.data(), last_valid.first);
        return counted(false);
    }

private:
    bool is_free(const std::vector<double>& from, const std::vector<double>& to) const {
        return detail::ask<bool>(styk_checker_is_motion_free, space_.checker_, from.data(), to.data(), from.size());
    }

    static double half_turn_time(const std::vector<double>& from, const std::vector<double>& to) {
        double longest = 0;
        for (size_t i = 0; i < from.size(); ++i) longest = std::max(longest, std::abs(to[i] - from[i]));
        return std::acos(-1.0) / longest;
    }

    bool counted(bool is_valid) const {
        std::lock_guard<std::mutex> lock(counting_);
        ++(is_valid ? valid_ : invalid_);
        return is_valid;
    }

    Space space_;
    mutable std::mutex counting_;
};

inline og::SimpleSetupPtr Space::simple_setup() const {
    auto setup = std::make_shared<og::SimpleSetup>(space_);
    const auto& information = setup->getSpaceInformation();
    information->setStateValidityChecker(std::make_shared<StateChecker>(information, *this));
    information->setMotionValidator(std::make_shared<MotionValidator>(information, *this));
    return setup;
}

}  // namespace styk::ompl

#endif
