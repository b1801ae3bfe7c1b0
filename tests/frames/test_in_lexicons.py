import httpx2
import pyshacl
import pytest
from pyoxigraph import RdfFormat, Store

import lexicon
from lexicon.errors import InputError
from lexicon.resources.cache import shipped
from lexicon.views import stores

TERMS = "giacca di velluto\ncamicia di lino\ngonna di seta\nattacco dei vichinghi\nsgrunfio di pietra\n"


@pytest.fixture
def clothes(write, tmp_path):
    return lexicon.build(write("terms.txt", TERMS), tmp_path / "clothes", terms=True)


def framing(built, phrase):
    return built.lookup(phrase).select("frame", "role", "frame_confidence", "role_confidence").row(0)


def rows(built, query, **bindings):
    return list(built.query(query, **bindings).rows)


def test_a_role_links_to_premon_and_to_its_constituent(clothes):
    query = """SELECT ?frame ?role ?noun { sense:giacca-di-velluto-1 nl:frame ?frame ;
        nl:incorporatedRole ?role ; nl:roleFiller/decomp:correspondsTo/nl:lemma ?noun }"""
    premon = "http://premon.fbk.eu/resource/fn17-"
    assert rows(clothes, query) == [(f"{premon}clothing", f"{premon}clothing@material", "velluto")]
    shapes = str(shipped("ontology") / "shapes.ttl")
    conforms, _, report = pyshacl.validate(str(clothes.path / "lexicon.ttl"), shacl_graph=shapes)
    assert conforms, report


def test_the_stock_queries_list_nominals_fillers_and_constructions(clothes):
    assert [row[:2] for row in rows(clothes, "nominals-of-frame", frame="Attack")] == [
        ("attacco dei vichinghi", "Assailant")
    ]
    assert [row[1] for row in rows(clothes, "fillers-of-role", role="Material")] == [
        "lino",
        "seta",
        "velluto",
    ]
    found = rows(clothes, "constructions", min_nominals="1")
    counts = {label: count for label, count in found if "Clothing" in label}
    assert sum(counts.values()) == 3 and all(label.startswith("Clothing + di + ") for label in counts)
    assert {row[:2] for row in rows(clothes, "constructions-of-frame", frame="clothing")} == set(
        counts.items()
    )


def test_a_multiword_that_framenet_lists_is_no_candidate(write, tmp_path):
    terms = write("terms.txt", "car bomb\nfur coat\n")
    built = lexicon.build(terms, tmp_path / "english", terms=True, lang="en")
    built.correct("car bomb", frame="Improvised_explosive_device")
    assert built.entries()["set_term"].count() == 2
    assert [row[:2] for row in rows(built, "candidate-units")] == [("fur coat", "Clothing")]
    filler = "SELECT ?noun { sense:fur-coat-1 nl:roleFiller/decomp:correspondsTo/nl:lemma ?noun }"
    assert rows(built, filler) == [("fur",)]


def test_corrections_are_certain_and_leave_the_store_as_a_full_write_would(clothes, tmp_path):
    clothes.correct("giacca di velluto", frame="clothing", role="STYLE")
    clothes.correct("giacca di velluto", relation="CE")
    clothes.correct("attacco dei vichinghi", frame="None")
    clothes.correct("camicia di lino", role="none")
    clothes.correct("sgrunfio di pietra", frame="physical artworks")
    assert framing(clothes, "giacca di velluto") == ("Clothing", "Style", 1, 1)
    assert framing(clothes, "attacco dei vichinghi") == (None,) * 4
    assert framing(clothes, "camicia di lino")[:2] == ("Clothing", None)
    frame, role, sure, less_sure = framing(clothes, "sgrunfio di pietra")
    assert (frame, role, sure) == ("Physical_artworks", "Material", 1) and less_sure <= 1
    assert clothes.lookup("sgrunfio di pietra")["source"].item() == "predicted"

    clothes.export(tmp_path / "all.ttl")
    whole = Store()
    whole.load(path=tmp_path / "all.ttl", format=RdfFormat.TURTLE)
    assert set(stores.store_of(clothes.snapshot())) == set(whole)


def test_a_new_frame_drops_the_role_that_was_given_in_the_old(clothes):
    clothes.correct("gonna di seta", frame="Clothing", role="Wearer")
    clothes.correct("gonna di seta", frame="Accoutrements")
    assert framing(clothes, "gonna di seta")[:2] == ("Accoutrements", "Material")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"frame": "Clothin"}, "did you mean Clothing"),
        ({"frame": "Clothing", "role": "Victim"}, "not a role of Clothing: choose from Garment, Wearer"),
        ({"role": "Material"}, "needs its frame"),
        ({"frame": "none", "role": "Material"}, "needs its frame"),
    ],
)
def test_a_name_that_framenet_lacks_is_refused(own, values, message):
    with pytest.raises(InputError, match=message):
        own.correct("fumo degli incendi", **values)


def test_a_frames_page_has_its_nominals_by_role(clothes):
    with lexicon.serving(clothes) as url, httpx2.Client(base_url=url, trust_env=False) as client:
        assert 'href="/frame/Clothing"' in client.get("/frames").text
        page = client.get("/frame/Clothing").text
        assert "Material <small>3</small>" in page and "gonna di seta" in page and "vichinghi" not in page
        (column,) = client.get("/api/frames/attack").json()["columns"]
        assert (column["role"], column["total"]) == ("Assailant", 1)
        assert client.get("/frame/Nothing_like_it").status_code == 400
