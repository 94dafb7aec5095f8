import errno

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gleanery.errors import GleaneryError, InputError
from gleanery.textfile import read_text, replacing, write_text
from gleanery.yamlfile import Inline, parse_yaml, to_yaml
from gleanery.yamlfile.comments import comments_in

TEXTS = st.text(max_size=12) | st.lists(st.sampled_from([*" \n'\"\\#:,-?[]{}<~/.1a", "null", "---"])).map("".join)


@settings(deadline=None, database=None, derandomize=True)
@given(TEXTS.filter(lambda text: len(text) < 40))
def test_any_text_survives_in_any_place(text):
    data = {"a": {text: text}, "b": [text, "/"], "c": Inline({text: [text]}), "d": [{text: [text]}]}
    written = to_yaml(data)
    assert parse_yaml(written, "f").plain() == data
    assert comments_in(written) == []


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "r.yaml"
    write_text(path, "old")
    with pytest.raises(GleaneryError, match="cannot be written: No space left"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (read_text(path), list(tmp_path.iterdir())) == ("old", [path])


def test_a_link_and_its_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_binary_file_is_refused(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04\0\0\xff")
    with pytest.raises(InputError, match="not a text file"):
        read_text(path)
