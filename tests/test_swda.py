"""SwDA's layout and markup, on model-written rows."""

import hashlib
import json
import socket
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from lstm_da.corpus.acts import act_names
from lstm_da.corpus.download import fetch_swda
from lstm_da.corpus.sources import load_corpus
from lstm_da.corpus.swda import cluster, read_transcript
from lstm_da.errors import UserError
from lstm_da.files import DATA

ROWS = """act_tag,caller,text,pos
+,B,left over /,
sd,A,"{F Uh, } [ we, + we ] keep (( bees )) <laughter> --",x
b,B,# Uh-huh. # /
+,A,-- on the ro- roof. /  *[[a note > about / it]],
x,B,<<long pause>>.,
"qy^d@",A,You don't? {very faint} -/,
"""
SPLIT = json.loads((DATA / "swda" / "split.json").read_text())


def outline(conversation):
    return [[(" ".join(s.words), s.act) for s in turn.segments] for turn in conversation.turns]


def test_rows_become_turns():
    assert outline(read_transcript("c", ROWS, "c.csv")) == [
        [("uh we we keep bees on the ro- roof", "sd")],
        [("uh-huh", "b")],
        [("you don't", "qy")],
    ]


def test_continuations_can_stay_where_they_were_spoken():
    turns = outline(read_transcript("c", ROWS, "c.csv", join_continuations=False))
    assert turns[2] == [("on the ro- roof", "sd"), ("you don't", "qy")]


@pytest.mark.parametrize(
    "pair",
    "sd^e>sd qy^d>qy^d qy^d^t>qy nn^e>ng ny^e>na ^q^t>^q sd(^q)>sd aa,sv>aa b^m>b^m qr>qy fe>ba "
    "fx>sv co^t>oo_co_cc am>aap_am nd>arp_nd +@>+ sv;sd>sv %*>%".split(),
)
def test_tags_cluster(pair):
    tag, act = pair.split(">")
    assert cluster(tag) == act


def test_the_split_and_the_acts_are_the_papers():
    assert [len(numbers) for numbers in SPLIT.values()] == [1003, 112, 19]
    assert len({number for numbers in SPLIT.values() for number in numbers}) == 1134
    assert len(act_names()) == 42


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "swda.zip", "w") as file:
        for numbers in SPLIT.values():
            file.writestr(f"swda/sw00utt/sw_0001_{numbers[0]}.utt.csv", ROWS)
            file.writestr(f"__MACOSX/swda/sw00utt/._sw_0001_{numbers[0]}.utt.csv", b"\0\5\xff")
        file.writestr("swda/swda-metadata.csv", "no,transcript")
    return tmp_path / "swda.zip"


def test_the_zip_and_its_folder_read_alike(archive, tmp_path):
    with zipfile.ZipFile(archive) as file:
        file.extractall(tmp_path / "unzipped")
    corpus = load_corpus(archive)
    assert corpus == load_corpus(tmp_path / "unzipped")
    assert [part[0].name for part in corpus.splits.values()] == [str(n[0]) for n in SPLIT.values()]
    assert corpus.name == "part of SwDA"


def test_a_cut_off_zip_is_named(archive, refusal):
    archive.write_bytes(archive.read_bytes()[:300])
    assert "swda.zip: the zip is damaged" in refusal("corpus", archive)


@pytest.fixture
def served(archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=archive.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/swda.zip"
        server.shutdown()


def test_the_download_happens_once_and_names_the_licence(archive, served, tmp_path, capsys):
    content = archive.read_bytes()
    arguments = served, hashlib.sha256(content).hexdigest(), tmp_path / "cache"
    assert fetch_swda(*arguments).read_bytes() == content
    archive.unlink()
    assert fetch_swda(*arguments).read_bytes() == content
    assert "CC BY-NC-SA 3.0" in capsys.readouterr().err


def test_the_download_waits_out_a_stall(archive, served, tmp_path, monkeypatch):
    waits, settimeout = [], socket.socket.settimeout
    monkeypatch.setattr(
        socket.socket, "settimeout", lambda s, t: waits.append(t) or settimeout(s, t)
    )
    fetch_swda(served, hashlib.sha256(archive.read_bytes()).hexdigest(), tmp_path / "cache")
    assert max(filter(None, waits)) >= 60


def test_a_download_with_the_wrong_hash_is_not_kept(served, tmp_path):
    with pytest.raises(UserError, match="wrong checksum"):
        fetch_swda(served, "0" * 64, tmp_path / "cache")
    assert not list((tmp_path / "cache").iterdir())


def test_without_a_network_it_says_how_to_pass_a_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf, pytest.raises(UserError, match="--corpus path/to/swda"):
        deaf.bind(("127.0.0.1", 0))
        fetch_swda(f"http://127.0.0.1:{deaf.getsockname()[1]}/swda.zip", "0" * 64, tmp_path)
