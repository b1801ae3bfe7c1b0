"""Builds on a real Dask scheduler, with two worker processes on loopback."""

import os
import signal
import sys

import cloudpickle
import pytest
from distributed import Client, LocalCluster

import lexicon
from lexicon.building import entries, shards


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


def die_in_the_next_shard(marker):
    import lexicon.building.shards

    tag = lexicon.building.shards.tag_passages

    def fatal(*arguments, **options):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            return tag(*arguments, **options)
        return os.kill(os.getpid(), signal.SIGKILL)

    lexicon.building.shards.tag_passages = fatal


@pytest.mark.parametrize("kill", [False, True])
def test_the_turtle_is_the_same_on_a_cluster(cluster, built_leaflet, leaflet, tmp_path, monkeypatch, kill):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 100)
    monkeypatch.setattr(entries, "_PART_ROWS", 10)
    if kill:
        cloudpickle.register_pickle_by_value(sys.modules[__name__])
        with Client(cluster, set_as_default=False) as client:
            client.run(die_in_the_next_shard, tmp_path / "killed")
    again = lexicon.build(leaflet, tmp_path / "out", scheduler=cluster.scheduler_address, store=False)
    assert (tmp_path / "killed").exists() == kill
    assert (again.path / "lexicon.ttl").read_bytes() == (built_leaflet.path / "lexicon.ttl").read_bytes()
