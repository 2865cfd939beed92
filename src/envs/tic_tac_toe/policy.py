import random


def policy(obs):
    # Takes the centre, then any cell. Entries 9
    # to 17 of obs.info_state are O's cells, and
    # 18 to 26 are X's. Can you win or block?
    if 4 in obs.legal_actions:
        return 4
    return random.choice(obs.legal_actions)
