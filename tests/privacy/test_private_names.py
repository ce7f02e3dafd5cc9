"""A public note that names a private one does not give that name to an agent. All text is invented."""

import pytest
from support import write

from memtool import Reader, Vault


@pytest.fixture
def agent(rough):
    for path in ("Wombat year.md", "memories/my-wombat-year.md", "a/Plans.md"):
        write(rough, path, f"---\nprivate: true\n---\nNobody else may read {len(path)} of this.\n")
    write(rough, "b/Plans.md", "Paint the fence.\n")
    return Vault(rough.path, reader=Reader("helper"))


@pytest.mark.parametrize(
    "text",
    [
        *("See [[Wombat year]].", "See [[wombat year#May|the wombat]].", "See [the wombat](Wombat%20year.md)."),
        *("---\ncites: [memories/my-wombat-year.md]\n---\nSee it.", "---\nfrom: Wombat year.md\n---\nSee it."),
    ],
)
def test_the_name_is_not_served(rough, agent, text):
    write(rough, "public.md", f"{text}\n")
    assert "wombat" not in str(agent.show("public.md")).lower()
    assert "wombat" in rough.show("public.md").content.lower()


def test_nor_is_it_in_a_hit_or_a_title(rough, agent):
    write(rough, "public.md", "The gate is in [[Wombat year]] too.\n")
    served = str([agent.recall("gate").hits, agent.manifest(), agent.wake()])
    assert "The gate" in served
    assert "wombat" not in served.lower()


def test_a_name_that_a_public_note_has_too_stays(rough, agent):
    write(rough, "public.md", "See [[Plans]], [[Elsewhere]] and README.md.\n")
    assert agent.show("public.md").text == "See [[Plans]], [[Elsewhere]] and README.md."
