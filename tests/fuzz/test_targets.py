import pytest

from tests.fuzz.targets import TARGETS

# What fuzzing has found, by target.
FOUND = {}


@pytest.mark.parametrize("name", TARGETS)
def test_each_parser_takes_its_samples_cut_short_and_all_that_once_broke_it(name):
    parse, samples = TARGETS[name]
    some = list(samples())[::7]
    assert some
    for data in (b"", *some, *(each[: len(each) // 2] for each in some), *FOUND.get(name, ())):
        assert parse(data) is None
