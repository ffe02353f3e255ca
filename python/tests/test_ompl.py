import runpy

import numpy as np
import pytest
from conftest import EXAMPLES, rod_checker
from ompl import base, util

from styk.ompl import MotionValidator, Space

util.setLogLevel(util.LOG_WARN)
util.RNG.setSeed(9)


def test_ompl_asks_the_validator_and_sees_a_wire_that_its_own_misses():
    space = Space(rod_checker())
    setup, ends = space.simple_setup(), [space.state([angle]) for angle in (0, 2.5)]
    setup.getSpaceInformation().setup()
    assert not setup.getSpaceInformation().checkMotion(*ends)
    assert not setup.getSpaceInformation().isValid(space.state([np.pi / 2]))
    sampling = base.SpaceInformation(space.state_space)
    sampling.setStateValidityChecker(lambda state: not space.checker.collides(space.configuration(state)))
    sampling.setup()
    assert sampling.checkMotion(*ends)


def test_the_example_goes_round_the_shelf():
    example = runpy.run_path(str(EXAMPLES / "plan_around_shelf.py"))
    checker, path = example["checker"], example["path"]
    assert (path[[0, -1]] == [example["start"], example["goal"]]).all()
    assert checker.collides(np.linspace(path[0], path[-1], 1000)).any()
    assert not checker.collides(np.linspace(path[:-1], path[1:], 200)).any()


def test_what_would_not_be_proven_is_refused(arm):
    with pytest.raises(ValueError, match="no variable 'thumb'"):
        Space(arm, fixed={"thumb": 0})
    with pytest.raises(ValueError, match="fixed variable"):
        Space(arm, fixed={"grip": 0.03}).state(np.zeros(6))
    with pytest.raises(ValueError, match="RealVectorStateSpace"):
        MotionValidator(base.SpaceInformation(base.SO2StateSpace()), Space(rod_checker()))


def test_limits_may_be_an_array_but_must_be_in_order_and_finite():
    checker = rod_checker()
    name = checker.variables[0].name
    assert Space(checker, limits={name: np.array([0, 1])}).state_space.getMaximumExtent() == 1
    for ends in (np.nan, 1), (1, 0), (0, 1, 2):
        with pytest.raises(ValueError, match="limits"):
            Space(checker, limits={name: ends})


def test_no_state_or_motion_is_valid_where_no_pair_is_tested():
    space = Space(rod_checker())
    space.checker.remove("wire")
    setup, state = space.simple_setup(), space.state([0])
    setup.getSpaceInformation().setup()
    with pytest.raises(ValueError, match="no pair"):
        setup.getSpaceInformation().isValid(state)
    with pytest.raises(ValueError, match="no pair"):
        setup.getSpaceInformation().checkMotion(state, state)
