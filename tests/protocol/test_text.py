import pytest

from protocol.errors import Malformed
from protocol.text import clean_name, inert, name_key


@pytest.mark.parametrize(
    "name", ["Zoë", "李小龍", "مريم", "Ольга", "देवी", "🐙", "👩\u200d🚀", "O'Neil 2nd", "[b]x"]
)
def test_names_may_be_in_any_script(name):
    assert clean_name(f"  {name} ") == name


@pytest.mark.parametrize("name", ["", "  ", "\u200d", "a\x1b[2J", "a\u202eb", "\udcff", "x" * 25])
def test_names_that_hide_or_act_are_refused(name):
    with pytest.raises(Malformed):
        clean_name(name)


def test_names_that_look_alike_collide():
    assert name_key("ＡＤＡ") == name_key("ada") == name_key("A\u200dda")
    assert clean_name("Zoe\u0308") == "Zoë"


def test_inert_text_keeps_no_control():
    assert inert("a\x1b[31m\r\nb\u202e\x9bc") == "a\ufffd[31m  b\ufffd\ufffdc"
