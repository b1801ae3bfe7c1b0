import pytest

from lexicon.errors import InputError
from lexicon.relations.inventories import inventory, inventory_files


def test_the_paper_has_five_relations_each_with_two_poles():
    found = inventory("celli-nissim")
    assert found.codes == ("CE", "IS", "LL", "OP", "RR")
    assert found.labels["OP"] == "owner-property"
    assert (found.trajectors["LL"], found.landmarks["LL"]) == ("what is located", "the place or time")


@pytest.mark.parametrize("name", inventory_files())
def test_each_relation_has_a_label_a_definition_and_an_iri_in_the_namespace(name):
    found = inventory(name)
    assert set(found.codes) == set(found.labels) == set(found.definitions)
    assert all(iri.startswith(found.namespace) for iri in found.iris.values())


def test_an_unknown_inventory_names_the_known_ones():
    with pytest.raises(InputError, match="celli-nissim"):
        inventory("../ontology")
