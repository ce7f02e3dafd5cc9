"""Pasted code and compiler messages that only look like a marker of privacy.

In JavaScript and TypeScript `#private` is a member's name, and `"private": true` is a line of most package.json files.
Anything short of the plain signs below still counts as a marker.
"""

import re

_TAG = r"#private(?![\w/-])"
_AS_SYNTAX = re.compile(
    rf"(?<=this\.){_TAG}|(?<=[\w)\]?]\.){_TAG}(?!\.?\s*$| [A-Z#])"  # this.#private
    rf"|{_TAG}(?=[?!]?: [\w.<>\[\]| ]{{1,80}}(?:;\s*(?:$|\}})| = )| = )"  # #private = 1
    rf"|{_TAG}(?=\((?:\)|\w+[,:)].*[{{;])| ?\{{|\.\w+\(| in \w+\))"  # #private()
    rf"|(?:^\W{{0,40}}|[{{;] ?|static |readonly ){_TAG}(?=;\s*(?:$|\}}|//|\w+[?]?[:(]))"  # #private;
)
_MESSAGE = re.compile(
    r"\bTS\d{4}\b|\bts\(\d{4}\)|[a-z]Error: |\.[cm]?[jt]sx?[:(]\d+[:,]\d+"
    r"|(?i:\b(?:type|property|field|identifier) ['\"‘][\w#{])"
    r"|\b[Tt]ype\b.{0,200}\b(?:properties|members) (?:from|of) "
)
# In a list, in quotation marks or amid the sentence. A tag that is put before or after the message is none of these.
_WITHIN_A_MESSAGE = re.compile(rf"""(?:(?<=[,:] )|(?<=['"‘.#])){_TAG}|(?<=\w ){_TAG}(?=,| [a-z])""")
_JSON_MEMBER = re.compile(r'",[\s>]{1,80}"private": true|"private": true,[\s>]{1,80}"\w{1,64}": ')


def without_false_markers(prose: str) -> str:
    """Line for line."""
    if "#private" in prose:
        prose = "\n".join(_without_members(line) if "#private" in line else line for line in prose.split("\n"))
    # Some editors take a JSON object at the very top for the header.
    if '"private": true' in prose and not prose.lstrip("-; \n").startswith(("{", '"')):
        prose = _JSON_MEMBER.sub(lambda member: member[0].replace('"private"', '""'), prose)
    return prose


def _without_members(line: str) -> str:
    # Text that is copied from a web page has no-break spaces.
    line = line.replace("\xa0", " ")
    if _MESSAGE.search(line):
        line = _WITHIN_A_MESSAGE.sub("member", line)
    return _AS_SYNTAX.sub("member", line)
