"""Asking the person a yes-or-no question in their host's own dialog. The model sees neither question nor answer."""

import mcp.types as types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError

# With no field to fill in, a host that runs unattended may accept by itself.
_FORM = {"type": "object", "properties": {"yes": {"type": "boolean", "title": "Yes, do it"}}, "required": ["yes"]}
_NAME = "question"


async def ask(
    session: ServerSession, call: types.CallToolRequestParams, question: str, seal: str
) -> bool | types.InputRequiredResult:
    """Whether the person has said yes; or the result that has the host ask them and then repeat the call."""
    if not (session.client_capabilities and session.client_capabilities.elicitation):
        return False
    if call.input_responses is not None:
        return call.request_state == seal and _is_yes(call.input_responses.get(_NAME))
    if not session.can_send_request:
        asking = types.ElicitRequest(params=types.ElicitRequestFormParams(message=question, requested_schema=_FORM))
        return types.InputRequiredResult(input_requests={_NAME: asking}, request_state=seal)
    try:
        return _is_yes(await session.elicit_form(question, _FORM))
    except MCPError:
        return False


def _is_yes(answer: object) -> bool:
    return (
        isinstance(answer, types.ElicitResult)
        and answer.action == "accept"
        and (answer.content or {}).get("yes") is True
    )
