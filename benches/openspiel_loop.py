"""Random play in OpenSpiel's own C++ loop. Prints the moves a second of all seats, for the game named."""

import json
import sys
import time

import pyspiel

SECONDS = 1.0
# The states of a round are made before the clock starts, and counted after it stops.
EPISODES_PER_ROUND = 200


def moves_per_second(name: str) -> float:
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    moves, seconds = 0, 0.0
    while seconds < SECONDS:
        states = [game.new_initial_state() for _ in range(EPISODES_PER_ROUND)]
        start = time.perf_counter()
        for seed, state in enumerate(states, moves):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - start
        moves += sum(step.player >= 0 for state in states for step in state.full_history())
    return moves / seconds


if __name__ == "__main__":
    print(json.dumps(moves_per_second(sys.argv[1])))
