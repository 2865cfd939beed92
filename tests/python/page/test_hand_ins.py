"""A student's files, as src/ui/class/grading.rs loads them."""

import random

import pytest

CALL = [0, True, 5, {}, [7], None]
BASELINE = "class Baseline:\n    def select_action(self, obs): return 0\n"
SMART = """class Smart:
    def __init__(self, move=1): self.move = move
    def select_action(self, obs): return self.move
"""
FUNCTION = "def policy(obs): return 2\n"


def notebook(*cells):
    return "".join(f"# %%\n{cell}\n" for cell in cells)


def load(page, files, path="main.py", choice=None):
    files = files if isinstance(files, dict) else {path: files}
    return page.ask("load_policy", code=files[path], hand_in={"files": files, "path": path, "choice": choice})


def moves(page, files, path="main.py"):
    """What each policy plays, or why it cannot."""
    played = {}
    for name in load(page, files, path)["value"]["policies"]:
        load(page, files, path, name)
        reply = page.ask("choose", calls=[CALL])
        played[name] = reply["value"][0] if "value" in reply else reply["fault"]["message"]
    return played


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (BASELINE + "def mine(obs): return 2", {"Baseline": 0, "mine": 2}),
        (FUNCTION + BASELINE, {"policy": 2, "Baseline": 0}),
        (notebook(BASELINE, SMART, "policy = Baseline()"), {"policy = Baseline()": 0, "Smart": 1}),
        (notebook(BASELINE, FUNCTION, "policy = Baseline()"), {"policy = Baseline()": 0, "policy": 2}),
        (FUNCTION + BASELINE + "for policy in [policy, Baseline()]: pass", {"policy": 2, "Baseline": 0}),
        (SMART + "deep = Smart(move=3)", {"Smart": 1, "deep = Smart(move=3)": 3}),
        (SMART + "agent = Smart()\nagent.move = 4", {"agent = Smart()": 4}),
        (SMART.replace("move=1", "move") + "agent = Smart(5)", {"agent = Smart(5)": 5}),
        (FUNCTION + FUNCTION.replace("2", "3"), {"policy (line 1)": 2, "policy (line 2)": 3}),
        ("def make_policy(n): return lambda obs: n\npolicy = make_policy(6)", {"policy = make_policy(6)": 6}),
        ("def a_policy(x): return 1\ndef b(obs): return a_policy(obs) + 1", {"a_policy": 1, "b": 2}),
        ("def gap(obs): return 1\ndef mine(obs): return gap(obs)\ndef show(obs): print(mine(obs))", {"mine": 1}),
        (FUNCTION + "def evaluate_policy(chosen, episodes=9): return 0.5", {"policy": 2}),
        ("def act(x): return 8", {"act": 8}),
    ],
)
def test_every_policy_is_played_under_its_own_name(page, code, expected):
    assert moves(page, code) == expected


def test_a_policy_that_cannot_start_hides_no_other(page):
    played = moves(page, BASELINE + SMART.replace("move=1", "move"))
    assert played["Baseline"] == 0 and "missing 1 required" in played["Smart"]


def test_a_cell_that_fails_is_noted(page):
    contents = load(page, notebook(BASELINE, "def policy(obs)\n    return 1"))["value"]
    note = "Cell 2 stopped at line 6, and the rest went on: SyntaxError: expected ':'."
    assert contents == {"policies": ["Baseline"], "notes": [note]}
    assert load(page, notebook("def policy(obs)"))["fault"]["line"] == 2


def test_a_policy_has_its_helper_modules_and_its_data(page):
    files = {
        "new/main.py": "import lib.dice\nfrom maps import MapState, far\n"
        "def policy(obs): return [lib.dice.roll(obs), MapState.SIZE, far(obs), open('table.txt').read()]",
        "new/lib/dice.py": "import random\nfrom envs.any import AnyAction\n"
        "def roll(obs): return AnyAction(id=random.randint(0, 10**9))",
        "new/maps.py": "class MapState: SIZE = 3\ndef far(obs): return 4",
        "new/table.txt": "five",
        "maps.py": "raise SystemExit",
    }
    assert moves(page, files, "new/main.py") == {"policy": [{"id": random.Random(5).randint(0, 10**9)}, 3, 4, "five"]}
    assert moves(page, files, "new/maps.py") == moves(page, files, "new/lib/dice.py") == {}


def test_a_script_that_tries_a_policy_does_not_hide_it(page):
    files = {"policy.py": "def act(obs): return 1", "main.py": "from policy import act\nprint(act({}))"}
    assert [moves(page, files, path) for path in files] == [{"act": 1}, {}]


def test_a_fault_in_a_helper_names_its_file(page):
    fault = load(page, {"main.py": "import maps\n" + FUNCTION, "maps.py": "\n1 / 0"})["fault"]
    assert (fault["file"], fault["line"]) == ("maps.py", 2)
