import pytest

from tests.support import needs


@pytest.fixture(params=["atmega128", "native"])
def platform(request):
    if request.param == "atmega128":
        needs.avr()
    return request.param


@pytest.fixture
def on_avr(cli):
    """Runs a command for the ATmega128."""
    needs.avr()
    return lambda verb, *argv: cli(verb, "-p", "atmega128", *argv)
