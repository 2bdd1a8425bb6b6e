import pytest

from bethemodel.agent import Agent, ScriptedUser, Workspace


@pytest.fixture(params=["chat", "responses"])
def wire(request):
    return request.param


@pytest.fixture(params=["native", "text"])
def protocol(request):
    return request.param


@pytest.fixture
def make(desk, wire):
    def build(files=None, **options):
        return Agent(desk.client(), **{"workspace": Workspace(files), "user": ScriptedUser(), "wire": wire} | options)

    return build
