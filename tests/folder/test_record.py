"""A record behaves as the standard library's dataclass does."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from wargame.record import record


@pytest.fixture(params=[record, dataclass(frozen=True, kw_only=True)], ids=["record", "dataclass"])
def shapes(request):
    @request.param
    class Row:
        line: int = field(default=0, compare=False, repr=False)
        id: str

    @request.param
    class Unit(Row):
        tags: tuple = ()
        values: dict = field(default_factory=dict)

    return Row, Unit


def test_fields_take_their_defaults_and_keep_their_order(shapes):
    _, unit = shapes
    one, other = unit(tags=("hq",), id="a"), unit(id="b")
    assert list(vars(one).items()) == [("line", 0), ("id", "a"), ("tags", ("hq",)), ("values", {})]
    assert one.values is not other.values
    assert repr(replace(one, id="100%")).endswith("Unit(id='100%', tags=('hq',), values={})")


def test_records_are_equal_by_class_and_compared_fields(shapes):
    row, unit = shapes
    assert {row(id="a", line=1), row(id="a", line=2), row(id="b")} == {row(id="a"), row(id="b")}
    assert row(id="a") != unit(id="a") != unit(id="a", tags=("hq",))


def test_a_record_refuses_wrong_fields_and_changes(shapes):
    row, _ = shapes
    with pytest.raises(TypeError, match="'id'"):
        row()
    with pytest.raises(TypeError, match="'colour'"):
        row(id="a", colour="red")
    with pytest.raises(FrozenInstanceError):
        row(id="a").id = "b"
