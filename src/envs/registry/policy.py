import random


def policy(obs, legal_actions):
    # Plays at random. Can you do better?
    # print(obs) shows what there is to go on.
    return random.choice(legal_actions)
