from html import escape

import pytest

import lexicon

FOOTBALL = """\
La squadra di calcio ha vinto il campionato dopo dieci anni.
I tifosi della squadra di calcio hanno riempito lo stadio.
Il campionato di calcio riprende domenica con la partita più attesa.
L'allenatore della nazionale di calcio ha convocato tre giovani giocatori.
La partita di calcio è finita in pareggio davanti a pochi tifosi.
Un torneo di calcio fra sei squadre si gioca nello stadio comunale.
Il presidente della federazione di calcio ha rinviato il campionato.
Da ragazzo giocava a calcio nella squadra del quartiere.
Il campo di calcio è stato chiuso prima della partita.
I mondiali di calcio portano in città tifosi e giocatori.
La società di calcio ha esonerato l'allenatore dopo la sconfitta.
Un giocatore di calcio ha segnato tre gol nella finale del torneo.
La nazionale di calcio gioca stasera la finale del campionato europeo.
Il calcio italiano ha perso tifosi e campioni in questa stagione.
L'arbitro ha sospeso la partita di calcio per la pioggia.
Il club di calcio ha comprato un attaccante per il torneo.
La scuola di calcio allena i giocatori della squadra giovanile.
Lo stadio del calcio ospita la finale della coppa."""
CALCIUM = """\
Il carbonato di calcio riduce l'assorbimento del ferro.
Ogni compressa contiene 500 mg di calcio e 20 mg di magnesio.
I livelli di calcio nel sangue vanno controllati durante la terapia.
La vitamina D favorisce l'assorbimento del calcio e del fosforo.
Una carenza di calcio e di vitamina D indebolisce le ossa.
Il medico ha prescritto sali di calcio e di magnesio al paziente.
La concentrazione di calcio nel siero aumenta con la dose.
I diuretici riducono l'escrezione di calcio nelle urine.
Il fosfato di calcio è un eccipiente della compressa.
Gli integratori di calcio e di ferro si assumono dopo i pasti.
Il cloruro di calcio si somministra in soluzione con sodio e potassio.
Un eccesso di calcio nel sangue può causare calcoli renali.
La dose giornaliera di calcio dipende dai livelli di vitamina D.
Il rene regola la concentrazione di calcio, sodio e potassio.
Gli antiacidi a base di calcio o di magnesio riducono l'assorbimento del farmaco.
Il paziente aveva bassi livelli di calcio e di potassio nel siero.
Una soluzione di calcio e glucosio contiene pochi mg di sodio.
Il carbonato di calcio è presente in ogni compressa del farmaco."""
# What a corpus may hold that a page would obey.
HOSTILE = "Una partita di calcio </script><script>window.hacked = 1</script> piace ai tifosi della squadra."


@pytest.fixture(scope="session")
def sources(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    for name, year, text in ("sport", 1990, f"{FOOTBALL}\n{HOSTILE}"), ("farmaci", 2010, CALCIUM):
        records = (f'<doc year="{year}"><p>{escape(line)}</p></doc>\n' for line in text.splitlines())
        (folder / f"{name}.xml").write_text(f"<corpus>{''.join(records)}</corpus>", encoding="utf-8")
    return [folder / "sport.xml", sample, folder / "farmaci.xml"]


@pytest.fixture(scope="session")
def mixed(sources, tmp_path_factory):
    """A lexicon in which calcio is football 19 times and calcium 18."""
    return lexicon.build(sources, tmp_path_factory.mktemp("mixed") / "lexicon", senses="calcio")


@pytest.fixture(scope="session")
def calcio(mixed):
    return mixed.senses("calcio")
