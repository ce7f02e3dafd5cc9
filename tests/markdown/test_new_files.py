from memtool.markdown.new_files import with_header


def test_a_new_file_has_exactly_these_bytes():
    keys = {"title": "0042", "content": "no", "empty": "", "none": [], "asked": False, "handler": ["a", "11:15"]}
    header = '---\ntitle: "0042"\ncontent: "no"\nasked: false\nhandler: [a, "11:15"]\n---\n'
    assert with_header(keys, "\n {x} Grüße \r\n\n") == f"{header}\n {{x}} Grüße \r\n\n"
    assert with_header({}, "") == "---\n---\n"
