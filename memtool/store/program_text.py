"""Pasted code and compiler messages that only look like a marker of privacy.

In JavaScript and TypeScript `#private` is a member's name, and `"private": true` is a line of most package.json files.
Anything short of the plain signs below still counts as a marker.
"""

import re

# Few notes need these patterns, so they are not compiled beforehand.
_TAG = r"#private(?![\w/-])"
_AS_SYNTAX = (
    rf"(?<=this\.){_TAG}|(?<=[\w)\]?]\.){_TAG}(?!\.?\s*$| [A-Z#])"  # this.#private
    rf"|{_TAG}(?=[?!]?: [\w.<>\[\]| ]{{1,80}}(?:;\s*(?:$|\}})| = )| = )"  # #private = 1
    rf"|{_TAG}(?=\((?:\)|\w+[,:)].*[{{;])| ?\{{|\.\w+\(| in \w+\))"  # #private()
    rf"|(?:^\W{{0,40}}|[{{;] ?|static |readonly ){_TAG}(?=;\s*(?:$|\}}|//|\w+[?]?[:(]))"  # #private;
)
_MESSAGE = (
    r"\bTS\d{4}\b|\bts\(\d{4}\)|[a-z]Error: |\.[cm]?[jt]sx?[:(]\d+[:,]\d+"
    r"|(?i:\b(?:type|property|field|identifier) ['\"‘][\w#{])"
    r"|\b[Tt]ype\b.{0,200}\b(?:properties|members) (?:from|of) "
)
# In quotation marks or amid the sentence. A tag that is put before or after the message is neither.
_WITHIN_A_MESSAGE = rf"""(?<=['"‘]){_TAG}|(?<=[\w,:] ){_TAG}(?=,? [a-z_])"""
_LAST_IN_A_LIST = rf"((?:properties|members) (?:from|of) .{{1,400}}: (?:[\w#$]+, )*){_TAG}"
_JSON_MEMBER = r'",[\s>]{1,80}"private": true|"private": true,[\s>]{1,80}"\w{1,64}": '


def without_false_markers(prose: str) -> str:
    """The prose, line for line, with what only looks like a marker replaced."""
    if "#private" in prose:
        prose = "\n".join(_without_members(line) if "#private" in line else line for line in prose.split("\n"))
    # Some editors take a JSON object at the very top for the header.
    if '"private": true' in prose and not prose.lstrip("-; \n").startswith(("{", '"')):
        prose = re.sub(_JSON_MEMBER, lambda member: member[0].replace('"private"', '""'), prose)
    return prose


def _without_members(line: str) -> str:
    # Text that is copied from a web page has no-break spaces.
    line = line.replace("\xa0", " ")
    if re.search(_MESSAGE, line):
        line = re.sub(_WITHIN_A_MESSAGE, "member", re.sub(_LAST_IN_A_LIST, r"\1member", line))
    return re.sub(_AS_SYNTAX, "member", line)
