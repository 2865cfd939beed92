import random


def policy(obs, legal_actions):
    # Tries the vowels, then anything.
    # Which order would do better?
    for letter in "aeiou":
        if letter not in obs.guessed_letters:
            return letter
    return random.choice(legal_actions)
