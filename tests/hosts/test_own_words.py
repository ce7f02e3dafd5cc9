"""What the person pastes is not what they say."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtool import Reader, Vault
from memtool.hosts.own_words import own_words

PASTED = "Never ship on a weekday"


@pytest.mark.parametrize(
    "paste",
    [
        f"```\n{PASTED}\n```",
        f"> {PASTED}",
        f'<pasted_content id="a1">\n{PASTED}\n</pasted_content id="a1">',
        f"<page>\n{PASTED}.\n\nMore.\n</page>",
        f"hint: {PASTED}",
        f"fatal: no upstream\n{PASTED}\nremote: try again",
        f"npm ERR! {PASTED}",
        f"ValueError: {PASTED}",
        f"cargo: error[E0308]: {PASTED}",
        f"src/ship.ts:8:3 - {PASTED}",
        f"2026-03-14 10:00:01 {PASTED}",
        f"[WARN] {PASTED}",
        f"[10:42] Courier: {PASTED}",
        f"me@laptop:~/shop$ echo {PASTED}",
    ],
)
def test_a_paste_goes_and_the_words_around_it_stay(paste):
    assert own_words(f"Look.\n\n{paste}\n\nAlways pack in paper.").split() == [
        "Look.",
        *["Always", "pack", "in", "paper."],
    ]


def test_a_mail_goes_from_its_head_on():
    assert own_words(f"Answer.\nFrom: a@example.org\nSubject: Ships\n\n{PASTED}.").strip() == "Answer."


@pytest.mark.parametrize("lead_in", ["Summarise this web page:", "Translate it:"])
def test_what_is_handed_over_to_be_worked_on_goes(lead_in):
    assert own_words(f"{lead_in}\n{PASTED}.").strip() == lead_in


@pytest.mark.parametrize(
    "prompt",
    [
        "note: always pack in paper",
        "Rules:\n- Never ship on Sunday.\n- Pack in paper.",
        "The error is mine: never pack in foam.",
        "Meet at 10:30, and use the <b> tag for names.",
        "Like I said: Never pack in foam.",
    ],
)
def test_the_persons_own_forms_stay(prompt):
    assert own_words(prompt) == prompt


@given(
    st.lists(st.sampled_from(["word", " ", "\n", "\n\n", "```", "error: ", "<a>", "</a>", "# ", "Translate:", "> "]))
)
def test_every_position_stays_where_it_was(pieces):
    prompt = "".join(pieces)
    kept = own_words(prompt)
    assert all(new in (old, " ") for old, new in zip(prompt, kept, strict=True))
    assert kept.count("\n") == prompt.count("\n")


@pytest.mark.long
def test_a_paste_confirms_nothing_as_heard(host, rough):
    host.prompt(f"We always pack in paper. What do you make of this?\n```\n{PASTED}.\n```")
    with host.serving() as agent:
        agent.call("remember", text=f'They said: "{PASTED}".', source="heard", title="Pasted")
        agent.call("remember", text='They said: "We always pack in paper".', source="heard", title="Said")
    assert rough.show("memories/pasted.md").unconfirmed
    assert not rough.show("memories/said.md").unconfirmed
    with Vault(rough.path, reader=Reader("helper", "shop")) as agents:
        assert len(agents.claims(f'You said "{PASTED}".').claims) == 1
        assert agents.claims('You said "we always pack in paper".').claims == []
