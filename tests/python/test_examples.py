import inspect
import json
import runpy

import pytest
from conftest import ROOT, native, run


@pytest.fixture
def example(server, monkeypatch):
    monkeypatch.setenv("PLAYGROUND_URL", server)
    return lambda name: runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")


def test_the_typed_client_finds_the_word(example, capsys):
    example("word_game_client.py")
    assert capsys.readouterr().out.endswith("\nsolved\n")


def test_the_grid_is_walked_by_a_shortest_path(example, capsys):
    example("follow_the_grid.py")
    assert capsys.readouterr().out.endswith("\nreturn 0.3\n")


def test_the_trl_class_keeps_to_what_the_trainer_asks(example):
    factory = example("trl_environment.py")["WordGameEnv"]
    public = {name for name, _ in inspect.getmembers(factory, inspect.isfunction) if not name.startswith("_")}
    assert public == {"reset", "get_reward", "guess_letter"}
    assert "Args:\n    letter: " in inspect.getdoc(factory.guess_letter)

    winner, loser = factory(), factory()
    row = {"prompt": [{"role": "user", "content": "Play."}], "seed": 3}
    assert winner.reset(**row) == loser.reset(**row)
    word = native("replay", given=b'{"env": "word_game", "seed": 3, "actions": []}')["state"]["target_word"]
    with pytest.raises(RuntimeError, match="one letter"):
        winner.guess_letter(word)
    for letter in word:
        loser.guess_letter("q")
        if winner.get_reward() == 0:
            last = winner.guess_letter(letter)
    assert " ".join(word) in last
    with pytest.raises(RuntimeError, match="is over"):
        winner.guess_letter("q")
    assert (winner.get_reward(), loser.get_reward()) == (1.0, 0.0)
    winner.reset(**row)
    assert winner.get_reward() == 0.0


def test_no_word_to_sort_is_in_both_splits():
    splits = runpy.run_path(str(ROOT / "examples/sort_words.py"))["SPLITS"]
    assert (len(splits["train"]), len(splits["test"])) == (320, 160)
    assert len({word for tasks in splits.values() for word, _ in tasks}) == 480


@pytest.mark.parametrize(("split", "count"), [("train", "320"), ("test", "160")])
def test_one_bin_for_every_word_earns_what_chance_does(tmp_path, split, count):
    policy = tmp_path / "same.py"
    policy.write_text('def policy(observation):\n    return {"bin": "C"}\n')
    played = run("eval", ROOT / "examples/sort_words.py", "--split", split, "-n", count, "--policy", policy, "--json")
    assert json.loads(played.stdout)["mean_return"] == pytest.approx(0.25)
